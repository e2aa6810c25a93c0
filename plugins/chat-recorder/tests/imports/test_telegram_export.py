"""Telegram Desktop's export, and what holds for every import."""

import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from importing import BOT_ID, chat, exported, result_json, run_import, said_in
from rendered import Page
from support import HEARD, MORNING, add_voice, everything_in, message, png

from hermes_recorder.imports import json_stream
from hermes_recorder.imports.bundles import Refused
from hermes_recorder.messages import Chat
from hermes_recorder.vault import Vault
from hermes_recorder.vault.forgotten import Forgotten, Rule, name_mark

BEN, BOT = ("Ben", 43), ("Hermes", BOT_ID)
DAY = 24 * 60


@pytest.fixture
def export(tmp_path):
    return lambda *messages, **about: result_json(tmp_path / "export", chat(*messages, **about))


def live(number, text, minute, **changes):
    return message(number, text, time=MORNING + timedelta(minutes=minute), **{"sender_id": "42"} | changes)


def texts(root):
    return [each.text for each in said_in(root)]


def test_formatting_forwards_topics_replies_and_files(root, export):
    path = export(
        {"id": 1, "type": "service", "action": "topic_created", "title": "Roof", "date_unixtime": "1"},
        exported(2, ["🎉 ", {"type": "strikethrough", "text": "6pm"}, " 7pm"], reply_to_message_id=1),
        exported(3, "I will pay.", forwarded_from="Ines"),
        exported(4, "see", DAY, BEN, reply_to_message_id=2, photo="photos/a b.png"),
        exported(
            5, "", DAY, file="(File not included. Change data exporting settings.)", media_type="video_file"
        ),
        exported(6, "", DAY, poll={"question": "When?", "answers": [{"text": "Now"}]}),
    )
    (path.parent / "photos").mkdir()
    (path.parent / "photos/a b.png").write_bytes(png(1))
    summary = run_import(path.parent, root)
    struck, forward, photo, video, poll = said_in(root)
    folder = root / "telegram/Family-Chat"
    assert "🎉 ~~6pm~~ 7pm" in struck.section.text
    assert (forward.text, forward.fields["forwarded_from"]) == ("I will pay.", "Ines")
    assert (photo.sender, photo.fields["topic"], (folder / photo.file).read_bytes()) == (
        "Ben",
        "Roof",
        png(1),
    )
    assert Page(photo.section.text).links == [f"2026-03-14.md#%5E{struck.block_id}"]
    assert (video.kind, video.remark, poll.text) == (
        "video",
        "(not copied: the file is missing)",
        "Poll: When?\n- Now",
    )
    assert (summary.messages, summary.files, +summary.skipped) == (5, 1, {"service messages": 1})


@pytest.mark.parametrize("bot_type", ["group", "1on1"])
@pytest.mark.parametrize(
    ("kind", "number", "shift"), [("private_supergroup", 200, 0), ("private_group", 100200, 1)]
)
def test_past_and_live_messages_stand_in_order_and_once(root, record, export, bot_type, kind, number, shift):
    """In a small group the export's ids are not the bot's, and may be those of other messages."""
    record(live(2 + shift, "ok", 2), live(4 + shift, "at five", 4), bot_type=bot_type)
    record(live(4 + shift, "at six", 30, change="edited"), bot_type=bot_type)
    [note] = root.rglob("*.md")
    sections_before = [each.section.text for each in said_in(root)]
    past = [
        exported(1, "ok"),
        exported(2, "ok"),
        exported(3, "between"),
        exported(4, "at six"),
        exported(5, "later", 40),
    ]
    path = export(*past, kind=kind, number=number)
    assert run_import(path, root, settings={"bot_type": bot_type}).skipped["already in the vault"] == 2
    assert texts(root) == ["ok", "ok", "between", "at five", "at six", "later"]
    assert all(text in note.read_text() for text in sections_before)
    before = everything_in(root)
    assert (
        run_import(path, root, settings={"bot_type": bot_type, "timezone": "Pacific/Honolulu"}).messages == 0
    )
    assert everything_in(root) == before
    record(live(9, "and on", 50), bot_type=bot_type)
    assert texts(root)[-2:] == ["later", "and on"]


def test_what_the_original_plugin_recorded_is_not_doubled(root, export):
    shutil.copytree(Path(__file__).parents[1] / "old-vault/group", root)
    run_import(
        export(exported(100, "Hello", -5), exported(101, "Who is cooking on Saturday?", 0)),
        root,
        settings={"timezone": "Europe/Berlin"},
    )
    assert texts(root / "telegram/Family-Chat")[:3] == [
        "Hello",
        "Who is cooking on Saturday?",
        "Jonas, going by last week's list.",
    ]


@pytest.mark.parametrize("bot_id", [BOT_ID, ""], ids=["by its token", "by a shared message"])
def test_in_a_whole_account_only_the_chat_with_the_bot_joins_a_live_private_chat(
    root, record, tmp_path, bot_id
):
    for person, number in (("Annika", "42"), ("Ben", "43")):
        record(
            live(1, f"{person} to the bot", 1, chat=Chat("telegram", number, person, True), sender_id=number)
        )
    with_bot = chat(
        exported(70, "Annika to the bot", 1),
        exported(71, "Hello.", 1, BOT),
        kind="bot_chat",
        number=777,
        name="Hermes",
    )
    with_ben = chat(exported(72, "between us", 1, BEN), kind="personal_chat", number=43, name="Ben")
    account = {
        "about": "…",
        "chats": {"about": "…", "list": [with_bot, with_ben]},
        "left_chats": {"list": [chat(exported(1, "old"))]},
    }
    run_import(result_json(tmp_path / "export", account), root, bots={"telegram": bot_id})
    assert {folder.name: texts(folder) for folder in root.glob("telegram/*")} == {
        "Annika": ["Annika to the bot", "Hello."],
        "Ben": ["Ben to the bot"],
        "Ben-personal-43": ["between us"],
        "Family-Chat": ["old"],
    }


def test_a_word_said_to_both_does_not_make_a_friend_s_chat_the_bot_s(root, record, tmp_path):
    with_the_bot = Chat("telegram", "42", "Annika", is_direct=True)
    record(
        *(
            message(n, text, chat=with_the_bot, sender_id="42", time=MORNING + timedelta(minutes=n))
            for n, text in enumerate(("weather?", "thanks", "and tomorrow?"), 1)
        )
    )
    said = exported(0, "Lunch?", sender=BEN), exported(2, "thanks"), exported(9, "Bye", sender=BEN)
    run_import(result_json(tmp_path / "ben", chat(*said, name="Ben", kind="personal_chat", number=43)), root)
    assert texts(root / "telegram/Ben") == ["Lunch?", "thanks", "Bye"]


def test_confidential_things_stay_out(root, export):
    path = export(
        exported(1, "/psychopomp seal Leo " + "PRIVATE " * 400),
        exported(2, "PRIVATE, the rest of it", 1),
        exported(3, "Sealed: PRIVATE", 1, BOT),
        exported(4, "/recall what did I read"),
        exported(5, "PRIVATE screen", 4, BOT),
        exported(6, ["PSY-", {"type": "bold", "text": "123456"}]),
        exported(7, "Thank you.", 6, BOT),
        exported(8, "A PRIVATE letter", DAY, BOT),
        kind="bot_chat",
        number=777,
    )
    summary = run_import(path, root)
    assert not [secret for secret in ("PRIVATE", "123456") if secret in everything_in(root)]
    assert (texts(root)[-1], sum(summary.skipped.values())) == ("Thank you.", 1)
    assert run_import(path, root, keeps_unprompted=True).messages == 1


@pytest.mark.parametrize(
    "settings", [{"exclude_chats": "family chat"}, {"exclude_chats": [-100200]}, {"platforms": "matrix"}]
)
def test_an_excluded_chat_leaves_no_trace(root, export, settings):
    assert sum(run_import(export(exported(1, "x")), root, settings=settings).skipped.values()) == 1
    assert not root.exists()


def test_what_was_forgotten_does_not_come_back(root, export):
    Forgotten().save(root.parent, [Rule(MORNING.timestamp() + 1e6, people=(name_mark("Ben"),))], [])
    run_import(export(exported(1, "his", sender=BEN), exported(2, "hers", reply_to_message_id=1)), root)
    assert texts(root) == ["hers"]
    assert "Ben" not in everything_in(root)


def test_a_running_recorder_carries_on_in_a_note_that_an_import_has_rewritten(root, export):
    running = Vault(root, data=root.parent)
    pending = add_voice(running, 2, "two", time=MORNING + timedelta(minutes=2))
    run_import(export(exported(1, "one"), exported(3, "three")), root)
    running.complete(pending, HEARD)
    for again in (live(3, "three", 3), live(4, "four", 4)):
        running.add(again, stage="received")
    running.settle()
    assert [(each.text, each.words) for each in said_in(root)] == [
        *(("one", ""), ("two", "heard"), ("three", ""), ("four", ""))
    ]


def test_a_dry_run_counts_and_writes_nothing(root, record, export):
    path = export(exported(1, "one"), exported(2, "two"))
    assert run_import(path, root, is_dry_run=True).messages == 2
    assert not root.exists()
    record(live(1, "one", 1))
    before = everything_in(root)
    assert run_import(path, root, is_dry_run=True).messages == 1
    assert everything_in(root) == before


def test_an_interrupted_import_ends_as_an_unbroken_one(root, tmp_path, export):
    def interrupt(done, total):
        if total and done > 1:
            raise KeyboardInterrupt

    path = export(*(exported(n, f"day {n}", n * DAY, reply_to_message_id=n - 1) for n in range(1, 6)))
    with pytest.raises(KeyboardInterrupt):
        run_import(path, root, progress=interrupt)
    (root / "telegram/Family-Chat/.2026-03-17.md.0a0a0a0a.tmp").write_text("half")
    assert run_import(path, root).messages == 3
    run_import(path, tmp_path / "whole")
    files = [{p.name: p.read_bytes() for p in each.glob("*/*/*")} for each in (root, tmp_path / "whole")]
    assert files[0] == files[1]


@pytest.mark.parametrize("chunk", [1, 7])
def test_the_json_may_be_cut_anywhere_and_have_its_keys_in_any_order(root, tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    path = tmp_path / "result.json"
    path.write_text("\ufeff" + json.dumps(chat(exported(2, "b"), exported(1, "a")), sort_keys=True))
    run_import(path, root)
    assert texts(root / "telegram/Family-Chat") == ["a", "b"]
    assert 'chat_id: "-100200"' in everything_in(root)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (json.dumps(chat(exported(1, "x"), exported(2, "y")))[:-30], "cut short"),
        (json.dumps(chat(exported(1, "x"), exported(2, file="../../.env"))), "leaves its folder"),
        ('{"hello": 1}', "holds no chats"),
        (json.dumps(chat(exported(1, "x" * 9 * 2**20))), "larger than 4 MB"),
        ('{"messages": [' + "[" * 100_000, "nested over 100"),
        ('{"messages": [' + "[" * 150 + "]" * 150 + "]}", "nested over 100"),
        ('{"chats": ' * 100_000, "nested over 100"),
        ('{"messages": [' + "{}," * 2000, "cannot be read, which is most"),
        ('{"contacts": [' + "{}," * 600_000, "500,000 values"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_refused_before_anything_is_written(root, tmp_path, content, reason):
    (tmp_path / "result.json").write_text(content)
    with pytest.raises(Refused, match=reason):
        run_import(tmp_path / "result.json", root)
    assert not root.exists()


def test_a_link_out_of_the_export_is_not_followed(root, tmp_path, export):
    path = export(exported(1, file="a.txt"))
    (tmp_path / "mine").write_text("PRIVATE")
    (path.parent / "a.txt").symlink_to(tmp_path / "mine")
    assert run_import(path, root).files == 0


def test_every_kind_keeps_its_words_and_an_odd_entry_stops_no_other(root, export):
    rich = [{"type": "table", "rows": [{"cells": [{"text": {"type": "plain", "text": "manure"}}]}]}]
    path = export(
        {"id": 1, "type": "unsupported"},
        exported(2, rich_message={"blocks": rich}),
        exported(3, todo_list={"title": "Shed", "answers": [{"text": "Oil", "id": 1}]}),
        exported(4, hologram={"parts": [{"caption": "Gate\u2028code\x0bchanged"}]}),
        exported(5, inline_bot_buttons=[[{"type": "url", "text": "Menu", "data": "https://a.invalid"}]]),
        exported(6, "a\\x41", reactions=[{"type": "emoji", "emoji": "👍", "count": 2}]),
        exported(7, "too late", date_unixtime="99999999999"),
    )
    as_once_written = (
        path.read_bytes().replace("\u2028".encode(), b"\\u2028\x80\xa8").replace(b"\\u000b", b"\\x0B")
    )
    path.write_bytes(as_once_written)
    summary = run_import(path, root)
    assert [text.strip() for text in texts(root)] == [
        *("manure", "Checklist: Shed\n☐ Oil", "Gate\ncode\nchanged", "[Menu] https://a.invalid", "a\\x41")
    ]
    assert "**Reactions: 👍 2**" in everything_in(root)
    assert summary.named["unreadable"] == [
        *("message 1 of Family Chat: it has no date", "message 7: its time is impossible")
    ]
