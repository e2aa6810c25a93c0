"""Slack, Discord, Signal, Meta and mail, and what is none of them."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta
from email.message import EmailMessage

import pytest
from importing import run_import, said_in
from support import MORNING, everything_in, message, png

from hermes_recorder.imports.bundles import Refused
from hermes_recorder.messages import Chat

AT = int(MORNING.timestamp())


@pytest.fixture(params=["folder", "zip"])
def bundle(request, tmp_path):
    def written(files):
        with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as packed:
            for name, content in files.items():
                packed.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
        if request.param == "zip":
            return path
        with zipfile.ZipFile(path) as packed:
            packed.extractall(tmp_path / "export")
        return tmp_path / "export"

    return written


def imported_twice(path, root, **hints):
    summary, before = run_import(path, root, **hints), everything_in(root)
    run_import(path, root, **hints)
    assert everything_in(root) == before
    return summary


def test_slack(root, record, bundle):
    first, second = f"{AT}.000100", f"{AT + 60}.000200"
    record(message(first, "Tea, @ben?", chat=Chat("slack", "C1", "garden"), sender_id="U1"))
    day = [
        {"subtype": "channel_join", "user": "U2", "text": "joined", "ts": f"{AT - 9}.0"},
        {"user": "U1", "text": "Tea, <@U2>?", "ts": first, "reactions": [{"name": "tea", "count": 2}]},
        {
            "user": "U2",
            "text": "*Yes* <@U1>",
            "ts": second,
            "thread_ts": first,
            "files": [{"id": "F", "name": "a.png"}, {"name": "b.pdf"}],
        },
        {"text": "no time"},
    ]
    files = {
        "users.json": [{"id": "U1", "name": "ada"}, {"id": "U2", "profile": {"real_name": "ben"}}],
        "channels.json": [{"id": "C1", "name": "garden"}],
        "garden/2026-03-14.json": day,
        "garden/2026-03-15.json": '[{"cut',
        "__uploads/F/a.png": png(1),
    }
    summary = imported_twice(bundle(files), root)
    live, reply, further = said_in(root / "slack/garden")
    assert (live.fields["reactions"], reply.sender, reply.text, reply.fields["reply_to"]) == (
        "🍵 2",
        "ben",
        "Yes @ada",
        first,
    )
    assert (further.id, further.fields["album"], summary.messages, summary.files) == (
        f"{second}:2",
        second,
        1,
        1,
    )
    assert +summary.skipped == {"service messages": 1, "unreadable": 2}


def test_discord(root, record, bundle):
    def file(channel, *messages):
        author = {"id": "5", "name": "ben", "nickname": "Ben"}
        usual = {"type": "Default", "timestamp": MORNING.isoformat(), "author": author}
        return {
            "guild": {"name": "Home"},
            "channel": channel,
            "messages": [usual | each for each in messages],
        }

    record(message(1, "Tea?", chat=Chat("discord", "9", "Home / #garden"), sender_id="5"))
    reply = {"id": "2", "type": "Reply", "content": "||Yes||", "reference": {"messageId": "1"}}
    reply |= {"attachments": [{"url": "media\\a%20b.png", "fileName": "a b.png"}]}
    reply |= {"reactions": [{"emoji": {"id": "", "name": "👍"}, "count": 3}]}
    thread = {
        "id": "8",
        "type": "GuildPublicThread",
        "categoryId": "9",
        "category": "garden",
        "name": "Roses",
    }
    files = {
        "a.json": file(
            {"id": "9", "name": "garden"}, {"id": "1", "content": "Tea?"}, reply, {"id": "3", "type": "Call"}
        ),
        "b.json": file(thread, {"id": "4", "content": "Cut them"}),
        "media/a b.png": png(1),
    }
    assert imported_twice(path := bundle(files), root).files == 1
    _, answer, in_thread = said_in(root / "discord/Home-garden")
    assert (answer.fields["reply_to"], answer.fields["reactions"], in_thread.fields["topic"]) == (
        "1",
        "👍 3",
        "Roses",
    )
    assert "spoiler" in answer.section.text
    assert run_import(path, root.with_name("other"), settings={"exclude_chats": "Roses"}).messages == 2


def test_signal_as_markdown_and_then_as_json(root, bundle):
    markdown = (
        "[2026-03-14 09:14:05] Oma: Tea\nat six?  \n(- Me: 👍, Ben: 👍 -)\n"
        "[2026-03-14 09:14:30] Me: \n\n> Tea\n> at six?\n\nYes  ![a b.png](./media/a%20b.png)  \n"
        "[2026-03-14 09:15:00] Oma: Incoming call  \n"
    )
    summary = imported_twice(bundle({"Oma/chat.md": markdown, "Oma/media/a b.png": png(1)}), root)
    asked, answer = said_in(root / "signal/Oma")
    assert (asked.text, asked.fields["reactions"], summary.files) == ("Tea\nat six?", "👍 2", 1)
    assert (answer.text, answer.fields["reply_to"], answer.kind) == ("Yes", asked.id, "image")
    said = {"date": "2026-03-14T09:14:05.120000", "sender": "Oma", "body": "Tea\nat seven?  ", "quote": ""}
    later = said | {"date": "2026-03-15T08:00:00", "body": "Morning"}
    summary = run_import(
        bundle({"Oma/data.json": f"{json.dumps(said)}\n{json.dumps(later)}\n", "Oma/chat.md": markdown}), root
    )
    assert (summary.messages, summary.updated, summary.gone) == (1, {"edited": 1}, 1)


@pytest.mark.parametrize("platform", ["instagram", "messenger"])
def test_meta(root, bundle, platform):
    def garbled(text):
        return text.encode().decode("latin-1")

    def file(*messages):
        said = [
            {"sender_name": garbled("Inés"), "timestamp_ms": (AT + n) * 1000} | each for n, each in messages
        ]
        return {
            "participants": [],
            "messages": said,
            "title": garbled("Inés"),
            "thread_path": "inbox/ines_77",
        }

    folder = f"your_{platform.replace('messenger', 'facebook')}_activity/messages/inbox/ines_77"
    photo = {
        "photos": [{"uri": f"{folder}/photos/1.png"}],
        "reactions": [{"reaction": garbled("❤"), "actor": "Ben"}],
    }
    files = {
        f"{folder}/message_1.json": file((3, {"is_unsent": True}), (2, photo)),
        f"{folder}/message_2.json": file(
            (1, {"content": garbled("Olá"), "share": {"link": "https://a.invalid"}})
        ),
        f"{folder}/photos/1.png": png(1),
    }
    assert imported_twice(bundle(files), root).files == 1
    assert [
        (each.sender, each.text, each.fields.get("reactions")) for each in said_in(root / platform / "Inés")
    ] == [
        *(
            ("Inés", "Olá\nhttps://a.invalid", None),
            ("Inés", "", "❤ 1"),
            ("Inés", "This message was deleted", None),
        )
    ]


def mail(number, sender, to, text, subtype="plain", file=None, **headers):
    made = EmailMessage()
    usual = {
        "From": sender,
        "To": to,
        "Date": MORNING + timedelta(minutes=number),
        "Message_ID": f"<{number}@x>",
    }
    for name, value in (usual | headers).items():
        made[name.replace("_", "-")] = value
    made.set_content(text, subtype)
    if file:
        made.add_attachment(file, "image", "png", filename="tür.png")
    return (
        b"From 1@xxx Sat Mar 14 09:14:00 +0000 2026\n"
        + made.as_bytes().replace(b"\nFrom ", b"\n>From ")
        + b"\n"
    )


def test_mail(root, record, bundle):
    ada, ben, bot = "Ada <ada@x.invalid>", "Bén <ben@x.invalid>", "bot@x.invalid"
    record(
        message("<4@x>", "Bins?", chat=Chat("email", "ada@x.invalid", "Ada", True), sender_id="ada@x.invalid")
    )
    mails = (
        mail(1, ben, ada, "Tea?\nFrom six on", Subject="Tée", Delivered_To="ada@x.invalid", file=png(1)),
        mail(2, ada, f"{ben}, leo@x.invalid", "<p><b>Yes</b></p>", "html", In_Reply_To="<1@x>"),
        mail(3, "shop@x.invalid", ada, "Sale", List_Unsubscribe="<mailto:a@x.invalid>"),
        mail(4, ada, bot, "Bins?"),
        mail(900, bot, ada, "A PRIVATE letter", Message_ID="<hermes-1@x>"),
        mail(901, ada, bot, "Thanks\n\n> A PRIVATE letter", In_Reply_To="<hermes-1@x>"),
        mail(902, ada, bot, "PRIVATE", Subject="/psychopomp seal Leo", file=b"PRIVATE"),
    )
    path = bundle({"Takeout/Mail/All mail.mbox": b"".join(mails), "Takeout/archive_browser.html": "<html>"})
    summary = imported_twice(path, root, bots={"email": bot})
    asked, answer = said_in(root / "email/Bén")
    assert (asked.fields["subject"], asked.text, asked.file_name) == ("Tée", "Tea?\nFrom six on", "tür.png")
    assert (root / "email/Bén" / asked.file).read_bytes() == png(1)
    assert (answer.fields["reply_to"], answer.fields["cc"], "**Yes**" in answer.section.text) == (
        "<1@x>",
        "leo@x.invalid",
        True,
    )
    assert (summary.messages, len(said_in(root / "email/Ada"))) == (4, 3)
    assert "PRIVATE" not in everything_in(root)
    assert run_import(path, root, bots={"email": bot}, keeps_bulk=True).chats == {"shop@x.invalid": 1}


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.json", b'{"room_name": "x", "messages": [{"type": "m.room.message"}]}', "Element's export"),
        ("a.json", b'{"messages": [{"role": "user"}]}', "JSON of an unknown kind"),
        ("a.json", b'[{"type": "message", "ts": "1.0"}]', "Give the whole zip"),
        ("messages.html", b"<!DOCTYPE html>", "in the format JSON"),
        ("a.tgz", b"\x1f\x8b\x08", "Unpack it"),
        ("msgstore.db.crypt15", b"\x00\x81", "Export chat"),
        ("a.txt", b"", "empty"),
        ("a.txt", "14/03/2026, 09:14 - Oma: Schön".encode("latin-1"), "not UTF-8"),
        ("a.zip", b"PK\3\4 cut", "cannot be unpacked"),
    ],
)
def test_any_other_format_is_named(root, tmp_path, name, content, named):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refused, match=named):
        run_import(tmp_path / name, root)


FILES = {
    "chat.txt": "14/03/2026, 09:14 - Oma: Tée\nat six\n14/03/2026, 09:15 - Ben: a.png (file attached) \n",
    "chat.md": "[2026-03-14 09:14:05] Oma: Tée\nat six  \n"
    "[2026-03-14 09:15:05] Ben: ![a.png](./media/a.png)  \n",
    "data.jsonl": '{"body": "Tée\\nat six", "sender": "Oma", "date": "2026-03-14T09:14:05"}\n'
    '{"attachments": [{"name": "a.png", "path": "a"}], "body": "", "sender": "Ben", "date": "2026-03-15"}\n',
    "a.json": '{"guild": {},\n"messages": [{"id": 1, "type": "NewKind", "content": "Tée\\nat six",\n'
    '"timestamp": "2026-03-14T09:14Z", "author": {"id": 1}, "reactions": [{"emoji": {"name": "x"}}]},\n'
    '{"id": 2, "type": "20", "timestamp": "2026-03-14T09:15Z", "author": {"id": 1},\n'
    '"attachments": [{"url": "a", "fileName": "a.png"}]}]}',
}


@pytest.mark.parametrize("name", FILES)
def test_line_ends_and_byte_order_marks_change_nothing(tmp_path, name):
    for number, (mark, end, encoding) in enumerate(
        [("", "\n", "utf-8"), ("", "\r", "utf-8"), ("\ufeff", "\r\n", "utf-8-sig"), ("", "\r\n", "utf-16")]
    ):
        (path := tmp_path / name).write_bytes((mark + FILES[name].replace("\n", end)).encode(encoding))
        run_import(path, root := tmp_path / str(number) / "vault", title="Oma")
        assert [(each.text, each.file_name) for each in said_in(root)] == [("Tée\nat six", ""), ("", "a.png")]


def test_a_mailbox_that_an_editor_made_utf_16_is_not_taken_for_empty(root, tmp_path):
    (path := tmp_path / "a.mbox").write_text("From a Sat Mar 14 09:14:00 2026\nFrom: a@b\n\nHi\n", "utf-16")
    with pytest.raises(Refused, match="Save it as UTF-8"):
        run_import(path, root)


def test_the_only_reply_of_a_slack_thread_is_noted_as_deleted(root, bundle):
    said = [{"user": "U1", "text": f"line {n}", "ts": f"{AT + 60 * n}.1"} for n in range(3)]
    said[1]["thread_ts"] = said[0]["ts"]
    for day in (said[::2], said):
        summary = run_import(bundle({"channels.json": [{"id": "C1"}], "C1/2026-03-14.json": day}), root)
    assert (summary.gone, said_in(root)[2].fields["deletes"]) == (1, said[1]["ts"])


def test_an_imessage_database_is_named(root, tmp_path):
    with closing(sqlite3.connect(tmp_path / "chat.db")) as database:
        database.execute("CREATE TABLE chat_message_join (chat_id)")
    with pytest.raises(Refused, match="iMessage's database"):
        run_import(tmp_path / "chat.db", root)
