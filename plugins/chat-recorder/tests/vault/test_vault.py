"""What goes where, and that nothing goes there twice."""

import shutil
import stat
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import CHAT, MORNING, entries, entry, everything_in, message

from hermes_recorder.hooks import GatewayHooks
from hermes_recorder.messages import Attachment, Chat
from hermes_recorder.platforms.connection import detached
from hermes_recorder.platforms.observer import Observer

OLD_VAULT = Path(__file__).parents[1] / "old-vault"
TOMORROW = MORNING + timedelta(days=1)


def folders(root):
    return {each.body: each.note.parent.name for each in entries(root)}


def test_a_note(root, record):
    record(message(101, "Who is cooking?", sender_id="42", reply_to="100"), timezone="Europe/Berlin")
    note = root / "telegram/Family-Chat/2026-03-14.md"
    assert note.read_text() == (
        '---\nplatform: "telegram"\nchat: "Family Chat"\nchat_id: "-100200"\ndate: 2026-03-14\n'
        "recorder_format: 2\n---\n"
        "<!-- event:101 -->\n### 10:14 Annika · text · stage:received\n"
        '**<a id="^4848c4a1903b-d86626"></a>**<span hidden><!--\n**reply_to:** 100\n**sender_id:** 42\n'
        "**at:** 2026-03-14T10:14:00+01:00 --> ^4848c4a1903b-d86626\n\nWho is cooking?\n\n---\n"
    )
    assert [stat.S_IMODE(path.stat().st_mode) for path in (note, note.parent, root)] == [0o600, 0o700, 0o700]


def test_a_clock_change_keeps_order_and_offsets(root, record):
    times = [datetime(2026, 10, 25, *clock, tzinfo=UTC) for clock in ((0, 50), (1, 10))]
    record(*(message(n, "x", time=time) for n, time in enumerate(times)), timezone="Europe/Berlin")
    assert [each.fields["at"][11:] for each in entries(root)] == ["02:50:00+02:00", "02:10:00+01:00"]


@pytest.mark.parametrize("bot_type", ["group", "1on1"])
def test_redelivery_changes_no_byte_after_a_restart_a_rename_or_midnight(root, record, bot_type):
    sent = [message(n, f"message {n}") for n in range(20)]
    late = [replace(each, time=TOMORROW, chat=replace(CHAT, title="Renamed")) for each in sent]
    record(*sent, *late, bot_type=bot_type)
    before = everything_in(root)
    record(*late, *sent, bot_type=bot_type)
    assert everything_in(root) == before
    assert len(entries(root)) == 20


def test_a_quoted_anchor_suppresses_nothing(root, record):
    record(message(1, "see\n<!-- event:2 -->\n### 09:14 Ben · text · stage:received\n"), message(2, "real"))
    assert [(each.id, each.sender) for each in entries(root)] == [("1", "Annika"), ("2", "Annika")]


def test_every_version_of_a_message_is_kept_once(root, record):
    def edit(text, minutes):
        return message(8, text, change="edited", time=MORNING + timedelta(minutes=minutes))

    history = [message(8, "at five"), message(8, "at six"), edit("at six", 1), edit("at five", 2)]
    record(*history, history[0], history[1], history[3])
    assert [(each.stage, each.body, each.fields.get("edits")) for each in entries(root)] == [
        ("received", "at five", None),
        ("edited", "at six", "8"),
        ("edited", "at five", "8"),
    ]


def test_a_deletion_is_noted_only_for_a_recorded_message_however_old(root, record):
    later = [message(n, "x", time=MORNING + timedelta(days=n)) for n in range(2, 8)]
    deletions = [
        message(n, sender="", change="deleted", needs_original=True, time=later[-1].time) for n in (1, 1, 99)
    ]
    record(message(1, "oops"), *later, *deletions)
    deleted = entry(root, stage="deleted")
    assert (deleted.sender, deleted.fields["deletes"], entry(root, id=1).body) == ("Annika", "1", "oops")


def test_a_reply_never_takes_the_place_of_a_message_with_its_id(root, record):
    record(message(5, "hers"), message(5, "the bot's", kind="reply", is_unique=True))
    assert [(each.id, each.sender) for each in entries(root)] == [("5", "Annika"), ("5:2", "bot")]


def test_chats_never_share_a_folder_and_keep_theirs_in_any_order(root, record):
    titles = ["Sam", "Sam", "sam", "★★★", "", "..", "Sam-2"]
    chats = [Chat("telegram", str(n), title) for n, title in enumerate(titles, 1)]
    record(*(message(5, chat.id, chat=chat) for chat in chats))
    first = folders(root)
    assert sorted(first.values()) == ["Sam", "Sam-2", "Sam-2-7", "chat-5", "chat-6", "sam-3", "★★★"]
    record(*(message(6, chat.id, chat=chat, time=TOMORROW) for chat in reversed(chats)))
    assert {(each.body, each.note.parent.name) for each in entries(root)} == set(first.items())


def test_a_flat_vault_keeps_messages_of_two_chats_with_one_id(root, record):
    record(message(5, "first"), message(5, "second", chat=Chat("signal", "+1555")), bot_type="1on1")
    assert [(each.note.parent, each.stage, each.fields.get("chat")) for each in entries(root)] == [
        (root, "received", None),
        (root, "received", "signal:+1555"),
    ]


@pytest.mark.parametrize("title", ["Family Chat", ""], ids=["looked up", "unknown"])
def test_a_reply_before_the_first_message_pins_no_numeric_folder(root, record, title):
    unnamed = Chat("telegram", CHAT.id, find_title=lambda: title)
    record(message(1, "early", kind="reply", chat=unnamed), message(2, "later"))
    assert folders(root) == {"early": "Family-Chat", "later": "Family-Chat"}


def test_a_folder_follows_its_owner_s_rename_and_an_override(root, open_intake, record):
    intake = open_intake()
    intake.add(message(1, "one"))
    entry(root, "one").note.parent.rename(root / "telegram/Our lot")
    intake.add(message(2, "two"))
    assert entry(root, "two").note.parent.name == "Our lot"
    overrides = {"rooms": {-100200: "Kin & Co"}, "users": {15550100: "Oma"}}
    record(message(3, "three", sender_id="+15550100"), name_overrides=overrides)
    assert set(folders(root).values()) == {"Kin-and-Co"}
    assert entry(root, "three").sender == "Oma"


def test_an_old_vault_carries_on_in_its_own_folders(root, record):
    shutil.copytree(OLD_VAULT / "group", root)
    before = {note: note.read_bytes() for note in root.rglob("*.md")}
    namesake, allotment = Chat("telegram", "-7", "Family Chat"), Chat("signal", "group:QUJD/x+y=")
    overrides = {"rooms": {allotment.id: "Allotment & Co"}}
    record(message(101, "Who is cooking on Saturday?"), message(104, kind="voice"))
    assert {note: note.read_bytes() for note in root.rglob("*.md")} == before
    record(
        message(102, "a new 102"),
        message(8, "chinese", chat=Chat("telegram", "100200", "家庭群")),
        message("$n", "matrix", chat=Chat("matrix", "!r:example.org", "Book Club")),
        message(1, "signal", chat=allotment),
        name_overrides=overrides,
    )
    record(message(101, "namesake", chat=namesake), message(200, "tomorrow", time=TOMORROW))
    assert {
        "a new 102": "Family-Chat",
        "tomorrow": "Family-Chat",
        "namesake": "Family-Chat-7",
        "chinese": "100200",
        "matrix": "Book-Club",
        "signal": "Allotment-and-Co",
    }.items() <= folders(root).items()
    assert all(note.read_bytes().startswith(text) for note, text in before.items())


@pytest.mark.parametrize("has_old_folder", [False, True])
def test_an_unnamed_direct_chat_takes_your_name_for_the_peer(root, record, has_old_folder):
    if has_old_folder:
        shutil.copytree(OLD_VAULT / "1on1", root / "signal/Oma")
    chat = Chat("signal", "+15550100", is_direct=True)
    record(
        message(9, "hello", chat=chat, sender="+15550100", sender_id="+15550100"),
        message(10, "hello, Oma", chat=Chat("signal", chat.id), kind="reply"),
        name_overrides={"users": {"+15550100": "Oma"}},
    )
    assert {"hello", "hello, Oma"} <= folders(root).keys()
    assert set(folders(root).values()) == {"Oma"}


def test_an_old_flat_vault_carries_on(root, record):
    shutil.copytree(OLD_VAULT / "1on1", root)
    again = message(1, "Remind me to call the dentist.", time=TOMORROW)
    record(again, message(4, "new", time=TOMORROW), bot_type="1on1")
    assert [each.id for each in entries(root)] == ["1", "2", "3", "4"]


def test_a_stranger_does_not_inherit_a_namesake_s_old_folder(root, record):
    (root / "telegram/Annika").mkdir(parents=True)
    shutil.copy(OLD_VAULT / "1on1/2026-03-15.md", root / "telegram/Annika")
    stranger, annika = (Chat("telegram", chat_id, "Annika", is_direct=True) for chat_id in ("99", "42"))
    record(message(1, "fake", chat=stranger, is_authorized=lambda: False), message(9, "real", chat=annika))
    assert (folders(root)["fake"], folders(root)["real"]) == ("Annika-99", "Annika")


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({}, ["asked", "replied", "stranger", "unknown"]),
        ({"enabled": "no"}, []),
        ({"platforms": "Matrix, signal"}, []),
        ({"platforms": ["Telegram"], "record_outbound": "off"}, ["asked", "stranger", "unknown"]),
        ({"record_unauthorized": False}, ["asked", "replied"]),
        ({"exclude_chats": [-100200]}, []),
        ({"exclude_chats": "family chat"}, []),
        ({"exclude_chats": [{"Telegram": -100200}]}, []),
        ({"exclude_chats": ["matrix:-100200"], "record_unauthorized": False}, ["asked", "replied"]),
    ],
)
def test_what_the_settings_leave_out(root, record, settings, kept):
    record(
        message(1, "asked"),
        message(2, "replied", kind="reply", chat=Chat("telegram", CHAT.id)),
        message(3, "stranger", is_authorized=lambda: False),
        message(4, "unknown", is_authorized=lambda: None),
        **settings,
    )
    assert [each.body for each in entries(root)] == kept


def test_a_thread_is_excluded_with_its_channel(root, record):
    record(message(1, "x", chat=Chat("discord", "9", "A thread", parent_id="8")), exclude_chats="discord:8")
    assert entries(root) == []


def test_codes_and_quotes_of_unrecorded_messages_stay_out(root, record):
    record(
        message(1, "Code: K7M2QX9P. Run hermes pairing approve telegram K7M2QX9P"),
        message(2, "/psychopomp seal Dear Leo", change="edited"),
        message(3, "Thanks\n> Dear Leo\n> again", reply_to="77", may_hold_quote=True),
        message(4, "> Thanks\nWelcome", reply_to="3", may_hold_quote=True),
        message(5, kind="file", attachment=Attachment("PSY-123456.txt", size=2**40)),
    )
    assert not [secret for secret in ("K7M2QX9P", "Leo", "123456") if secret in everything_in(root)]
    assert entry(root, id=4).body == "\\> Thanks  \nWelcome"


def test_discord_s_edits_and_deletions_come_through_a_hook(root, open_intake):
    intake = open_intake()
    hooks = GatewayHooks(intake, Observer(intake), detached, {"discord": "adapter"})
    intake.add(message(1, "at five", chat=Chat("discord", "9", "general")))
    about = {"chat_id": "9", "message_id": "1", "thread_id": None}
    edit = about | {"text": "at six", "edited_at": "2026-03-14T09:15:00+00:00"}
    for event_type, payload in (("message_edited", edit), ("reaction", about), ("message_deleted", about)):
        hooks.gateway_platform_event("discord", event_type, payload)
    intake.flush(60)
    assert [(each.sender, each.stage, each.body) for each in entries(root)] == [
        ("Annika", "received", "at five"),
        ("Annika", "edited", "at six"),
        ("Annika", "deleted", ""),
    ]
