"""``forget`` leaves no byte, and nothing brings one back."""

import errno
import shutil
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
from support import CHAT, MORNING, entries, entry, everything_in, ids, message

from hermes_recorder._shared.settings.parsers import SettingsError
from hermes_recorder.forgetting import removal, shell
from hermes_recorder.forgetting.plan import Wish
from hermes_recorder.imports import importer
from hermes_recorder.imports.model import Hints
from hermes_recorder.imports.sources import opened
from hermes_recorder.messages import Attachment, Chat, now
from hermes_recorder.people import links
from hermes_recorder.search.catalog import Catalog
from hermes_recorder.search.directory import View
from hermes_recorder.search.filters import Filters
from hermes_recorder.settings import Settings
from hermes_recorder.text import commonmark
from hermes_recorder.vault import Vault, forgotten

BEN = {"sender": "Ben Okafor", "sender_id": "43"}
WITH_BEN = Chat("telegram", "43", "Ben Okafor", is_direct=True)
CLUB = Chat("whatsapp", "1203@g.us", "Mum’s Club")
NEXT_MONTH = MORNING + timedelta(30)


async def content():
    return b"zebra file"


HISTORY = [
    message(1, "Annika starts", sender_id="42"),
    message(2, "zebra one", **BEN),
    message(3, "I agree", sender_id="42", reply_to="2", quote="zebra", reply_sender="Ben Okafor"),
    message(2, "zebra edited", change="edited", time=NEXT_MONTH, **BEN),
    message(4, kind="file", attachment=Attachment("zebra.pdf", content), **BEN),
    message(5, "zebra forwarded", sender_id="42", forwarded_from="Ben Okafor"),
    message(6, "zebra in private", chat=WITH_BEN, **BEN),
    message(7, "about your zebra", chat=WITH_BEN, kind="reply", reply_to="6"),
    message(8, "quince jam", chat=CLUB, sender="Oma", sender_id="4915100@s.whatsapp.net"),
    message(9, "Annika again", sender_id="42", time=NEXT_MONTH),
]


@pytest.fixture
def vault(root, data, record, open_intake):
    intake = open_intake()
    for each in HISTORY:
        intake.add(each)
    entry(root, id=9)
    entry(root, id=4)
    assert Catalog(root, data, UTC).search("zebra", Filters(), 10, View()).found
    return Vault(root, data=data)


def forget(vault, chat="", person="", before="", *, is_confirmed=True):
    is_chat = partial(Settings().is_named_by, chat) if chat else None
    wish = Wish(is_chat, person, shell.start_of(before, UTC) if before else None)
    return shell.forget(
        vault, wish, Catalog(vault.root, vault.data, UTC), ["telegram:42"], is_confirmed=is_confirmed
    )


def all_that_is_kept(vault):
    journals = (vault.journals.of(note).read() for note in vault.journals.notes())
    return (everything_in(vault.root) + everything_in(vault.data) + str(list(journals))).lower()


@pytest.mark.parametrize("person", ["ben okafor", "telegram:43", "43"])
def test_a_person_goes_with_their_edits_files_forwards_and_quotations(root, vault, record, person):
    note = entry(root, id=1).note
    note.with_name("2026-03-14.sync-conflict-1.md").write_text(note.read_text())
    note.with_name(f".{note.name}.1234.tmp").write_text(note.read_text())
    assert forget(vault, person=person) == 0
    for _ in range(2):
        kept = all_that_is_kept(vault)
        assert [word for word in ("zebra", "okafor") if word in kept] == []
        assert [each.body for each in entries(root)] == [
            "Annika starts",
            "I agree",
            "Annika again",
            "quince jam",
        ]
        record(*HISTORY)


def test_a_later_edit_or_quotation_brings_nothing_back_and_a_new_message_is_recorded(root, vault, record):
    forget(vault, person="Ben Okafor")
    later = {"time": now() + timedelta(seconds=2)}
    record(
        message(2, "zebra once more", change="edited", **BEN | later),
        message(10, "as you said", reply_to="2", quote="zebra one", **later),
        message(11, "a new start", **BEN | later),
    )
    assert "zebra" not in all_that_is_kept(vault)
    assert {"10", "11"} <= set(ids(root))


@pytest.mark.parametrize("chat", ["mum's club", "whatsapp:1203@g.us", "Mum-s-Club"])
def test_a_chat_goes_and_an_export_that_knows_only_its_title_cannot_bring_it_back(root, vault, record, chat):
    assert forget(vault, chat=chat) == 0
    record(*HISTORY)
    export = root.with_name("WhatsApp Chat with Mum's Club.txt")
    export.write_text("14/03/2026, 09:14 - Granny: quince jam\n")
    with opened(export, Hints(zone=UTC)) as source:
        summary = importer.run(source, vault, Settings(timezone="UTC"), lambda *_: None)
    assert summary.skipped["forgotten earlier"] == 1
    assert [word for word in ("quince", "mum", "4915100") if word in all_that_is_kept(vault)] == []
    assert entry(root, id=2).body == "zebra one"


def test_an_export_may_give_a_forgotten_person_as_a_phone_number(vault):
    assert forget(vault, person="+49 151 00") == 0
    assert vault.forgotten().covers(message(1, chat=Chat("whatsapp", "export:2"), sender="+49 15100"))


def test_two_chats_of_one_title_must_be_told_apart(root, vault, record, capsys):
    twin = Chat("telegram", "-777", CHAT.title)
    record(message(20, "the twin's", chat=twin))
    assert forget(vault, chat=CHAT.title) == 1
    assert "telegram:-100200, telegram:-777" in capsys.readouterr().out
    assert forget(vault, chat="-100200") == 0
    record(message(21, "the twin's backlog", chat=twin))
    assert sorted(ids(root)) == ["20", "21", "6", "7", "8"]


@pytest.mark.parametrize("before", ["2026-03-15", "April 2026", "1 Apr 2026"])
def test_early_days_go_with_their_later_edits(root, vault, record, before):
    assert forget(vault, before=before) == 0
    record(*HISTORY)
    assert ids(root) == ["9"]
    assert "zebra" not in all_that_is_kept(vault)


def test_a_date_in_the_future_does_not_stop_the_recording(root, vault, record):
    forget(vault, before="2999")
    record(message(30, "new", time=now() + timedelta(seconds=2)))
    assert ids(root) == ["30"]


def test_a_date_that_could_be_two_is_refused():
    with pytest.raises(SettingsError, match="could be 2026-03-04 or 2026-04-03"):
        shell.start_of("03/04/2026", UTC)
    assert shell.start_of("2026", UTC) == datetime(2026, 1, 1, tzinfo=UTC)


def test_it_shows_what_would_go_and_removes_nothing_without_a_yes(root, vault, monkeypatch, capsys):
    before = everything_in(root)
    monkeypatch.setattr("builtins.input", lambda _: "")
    assert forget(vault, person="Ben Okafor", is_confirmed=False) == 1
    shown = capsys.readouterr().out
    assert "This removes 5 messages from 2026-03-14 to 2026-03-14, with 1 file" in shown
    assert "Hermes's own history" in shown
    assert forget(vault, person="Ben") == 1
    assert everything_in(root) == before


def test_notes_that_were_deleted_by_hand_leave_the_index_and_the_journal(root, vault):
    entry(root, id=8).note.unlink()
    assert forget(vault, chat=CLUB.title) == 1
    assert "quince" not in all_that_is_kept(vault)


def test_a_damaged_list_of_what_was_forgotten_lets_nothing_old_back(root, data, vault, record):
    forget(vault, person="Ben Okafor")
    (data / "forgotten.json").write_text("{")
    record(*HISTORY, message(12, "new", time=now() + timedelta(seconds=2)))
    assert "zebra" not in all_that_is_kept(vault)
    assert "12" in ids(root)


@pytest.mark.parametrize(
    "copy",
    [
        "old/{}.md",
        "{}-DESKTOP-AB12CD.md",
        "{} copy.md",
        "../../.trash/{}.md",
        "../../.stversions/a/{}~2026.md",
        "{}.md.bak",
    ],
)
def test_a_note_is_reached_wherever_it_has_been_moved_or_copied(root, vault, copy):
    note = entry(root, id=1).note
    (moved := note.parent / copy.format(note.stem)).parent.mkdir(parents=True, exist_ok=True)
    (shutil.move if copy.startswith("old") else shutil.copy)(note, moved)
    assert forget(vault, person="Ben Okafor") == 0
    assert "zebra" not in all_that_is_kept(vault)
    assert "Annika starts" in moved.read_text()


def test_other_peoples_words_stay_and_what_remains_of_the_person_is_listed(root, vault, record, capsys):
    annika, said = {"sender_id": "42", "formatting": commonmark.read}, "the zebra has left the zoo"
    export = Chat("signal", "+44770090", "Ben Okafor")
    record(
        message(20, said, **BEN),
        message(21, "> The tenant pays for heating\n\nMy lease says so", reply_to="20", **annika),
        message(22, f"> {said}\n\nReally?", **annika),
        message(23, f"Listen: {said}!", **annika),
        message(24, "zebra alias", forwarded_from="Benny", forwarded_from_id="43", **annika),
        message(25, "Contact: Ben Okafor +44 7700 90", **annika),
        message(26, "a namesake writes", chat=export, sender="Ben", sender_id="+44770090"),
    )
    assert forget(vault, person="Ben Okafor") == 0
    bodies = {each.id: each.body for each in entries(root)}
    assert "The tenant pays" in bodies["21"]
    assert (bodies["22"], {"20", "24", "25"} & bodies.keys()) == ("Really?", set())
    shown = capsys.readouterr().out
    assert "1 message in which others repeat their words, in telegram/Family-Chat/2026-03-14.md" in shown
    assert "Ben (signal:+44770090), who may be the same person" in shown
    assert "26" in bodies


def test_it_follows_links_and_never_a_namesake_on_another_platform(root, data, vault, record):
    record(
        message(
            20,
            "zebra on Signal",
            chat=Chat("signal", "g1", "Roof"),
            sender="Ben Okafor",
            sender_id="+4477009",
        )
    )
    assert forget(vault, person="Ben Okafor") == 1
    links.link(data, ["telegram:43", "signal:+4477009"])
    assert forget(vault, person="43") == 0
    assert [word for word in ("zebra", "4477009") if word in all_that_is_kept(vault)] == []


def test_old_days_make_room_on_a_full_disk(root, vault, monkeypatch):
    oldest = entry(root, id=1).note

    def on_a_full_disk(write, path, content):
        if oldest.exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    for module in (removal, forgotten):
        monkeypatch.setattr(module, "write_atomically", partial(on_a_full_disk, module.write_atomically))
    assert forget(vault, before="2026-03-15") == 0
    assert ids(root) == ["9"]
    assert vault.forgotten().covers(HISTORY[0])
    assert "zebra" not in all_that_is_kept(vault)


def test_the_list_that_an_earlier_release_wrote_still_holds():
    earlier = forgotten.Forgotten.read(Path(__file__).parents[1] / "golden/1.1.0/data")
    assert earlier.rules
    assert not earlier.is_damaged
