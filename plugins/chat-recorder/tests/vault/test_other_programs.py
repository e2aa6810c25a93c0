"""Editors, formatters and sync tools neither lose nor double a message."""

import re
import shutil

import pytest
from support import CHAT, HEARD, add_voice, entries, everything_in, ids, message

from hermes_recorder.messages import Chat
from hermes_recorder.vault import Vault, conflicts


@pytest.fixture
def start(root, data):
    """Each call is another run of the gateway."""

    def started(**options):
        vault = Vault(root, data=data, **options)
        vault.recover()
        return vault

    return started


def add(vault, *numbers, **changes):
    places = [vault.add(message(n, f"words {n}.", **changes), stage="received") for n in numbers]
    return places[-1] and places[-1].note


def said(note):
    return [int(number) for number in re.findall(r"words (\d+)\.", note.read_text())]


@pytest.mark.parametrize("is_noticed_at_once", [True, False])
def test_one_stale_buffer_saved_again_and_again(start, is_noticed_at_once):
    vault = start()
    note = add(vault, 1, 2)
    buffer = note.read_text() + "\nmy own line\n"
    for number in (3, 4, 5):
        add(vault, number)
        note.write_text(buffer)
        if is_noticed_at_once:
            vault.settle()
    for _ in range(2):
        note.write_text(buffer)
        vault.settle()
        assert said(note) == [1, 2, 3, 4, 5]
    assert note.read_text().startswith(buffer)


def test_a_stale_save_while_the_gateway_is_stopped(start):
    vault = start()
    note = add(vault, 1)
    place = add_voice(vault, 2)
    buffer = note.read_text()
    vault.complete(place, HEARD)
    add(vault, 3)
    note.write_text(buffer)
    start()
    assert [each.body for each in entries(vault.root)] == ["words 1.", "> heard", "words 3."]


def test_a_message_between_an_editor_s_renaming_and_its_writing(start):
    vault = start()
    note = add(vault, 1, 2)
    buffer = note.rename(note.with_suffix(".md~")).read_text()
    vault.settle()
    add(vault, 3)
    note.write_text(buffer)
    vault.settle()
    assert said(note) == [1, 2, 3]


def test_a_message_between_an_editor_s_emptying_and_its_writing(start):
    vault = start()
    note = add(vault, 1, 2)
    buffer = note.read_text()
    with note.open("w") as editor:
        vault.settle()
        add(vault, 3)
        editor.write(buffer)
    vault.settle()
    assert said(note) == [1, 2, 3]


@pytest.mark.parametrize(
    "formatted",
    [
        lambda text: re.sub(r"(?m)^(### .*)$", r"\n\1\n", text),
        lambda text: re.sub(r"(?m)^(<!-- event.*|### .*)$", r"\1\n", text).replace("\n\n---", "\n\n***"),
        lambda text: text.replace("\n", "  \r\n").replace("---  ", "---"),
    ],
    ids=["blank lines", "other rules", "line ends"],
)
def test_a_formatter_doubles_nothing(start, formatted):
    vault = start()
    note = add(vault, 1, 2, 3)
    note.write_bytes(formatted(note.read_text()).encode())
    vault.settle()
    add(vault, 3, 4)
    add(start(), 2, 5)
    assert said(note) == [1, 2, 3, 4, 5]


def test_what_is_deleted_on_purpose_stays_deleted_and_leaves_the_journal(start):
    vault = start()
    note = add(vault, 1, 2, 3)
    note.write_text(re.sub(r"(?s)<!-- event:2 .*?\n---\n", "", note.read_text()))
    vault.settle()
    assert said(note) == [1, 3]

    def delete_the_newest():
        note.write_text(note.read_text().partition("<!-- event:3")[0])
        vault.settle()

    delete_the_newest()
    assert said(note) == [1, 3]
    assert "To delete what follows, keep this line" in note.read_text()
    delete_the_newest()
    start()
    assert said(note) == [1]
    assert len(vault.journals.of(note).read()) == 1


@pytest.mark.parametrize(
    "name",
    [
        "2026-03-14.sync-conflict-20260314-091500-ABCDEFG.md",
        "2026-03-14 (Ada's conflicted copy 2026-03-14).md",
        "2026-03-14 2.md",
    ],
)
def test_a_conflict_copy_s_messages_return_to_the_note(root, data, start, name):
    vault = start()
    note = add(vault, 1)
    theirs = note.read_text() + "\nfrom my phone\n"
    add(vault, 2)
    copy = note.rename(note.with_name(name))
    note.write_text(theirs)
    shutil.rmtree(data)  # The copy may be older than the journal.
    assert len(Vault(root).only_in_copy(*next(conflicts.copies_in(root)))) == 1
    start()
    start()
    assert said(note) == [1, 2]
    assert note.read_text().startswith(theirs)
    assert said(copy) == [1, 2]


def test_a_flat_vault_leaves_the_user_s_own_daily_note_alone(root, start):
    root.mkdir()
    (own := root / "2026-03-14.md").write_text("# Saturday\n\nDear diary\n")
    for number, chat in enumerate([CHAT, Chat("telegram", "99", "Leo"), CHAT]):
        add(start(is_flat=True), number, chat=chat)
    assert own.read_text() == "# Saturday\n\nDear diary\n"
    assert sorted(ids(root)) == ["0", "1", "2"]


def test_the_journal_is_private_lies_outside_the_vault_and_expires(root, data, start, monkeypatch):
    vault = start()
    add(vault, 1)
    [journal] = data.rglob("*.journal")
    assert journal.stat().st_mode & 0o077 == 0
    assert "journal" not in everything_in(root).replace(str(root), "")
    monkeypatch.setattr("hermes_recorder.vault.journal.KEPT_SECONDS", -1)
    vault.journals.expire()
    assert list((data / "journal").iterdir()) == []
