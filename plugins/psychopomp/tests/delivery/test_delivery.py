"""The outbox, the key, and damage."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from world import ADA, LEO, LETTER, MIA, PAGE, Crash, files_holding

from hermes_psychopomp.delivery.sender import SendFailed, first_piece
from hermes_psychopomp.model.refusal import Damaged, Refusal
from hermes_psychopomp.storage import store


def confirm(world):
    world.wait(days=39)
    world.says(LEO, world.code())


def test_the_owner_is_told_first_and_then_each_thing_goes_to_its_place(world):
    confirm(world)
    texts = [sent.text for sent in world.post.sent]
    assert texts.index(world.texts(ADA, "Leo has confirmed")[0]) < texts.index(world.carried()[0].text)
    assert [(sent.address, sent.file) for sent in world.carried()] == [
        (LEO.identity, "The-Book-of-Ada.html"),
        (MIA, ""),
        (LEO.identity, ""),
    ]
    assert world.texts(MIA)[-1] == LETTER


def test_a_letters_words_are_in_no_file_or_view_before_or_after(world, caplog):
    rehearsal = world.service.rehearse()
    views = repr([world.service.status(), rehearsal, world.service.confirm_rehearsal(rehearsal.code)])
    confirm(world)
    assert not files_holding(world.folder, "quince")
    assert "quince" not in views + caplog.text
    assert {path.stat().st_mode & 0o077 for path in world.folder.iterdir()} == {0}


def test_a_withdrawn_letter_leaves_nothing_behind(world):
    with world.profile.reading() as (watch, records):
        sealed = records.sealed(watch.waiting[0].id)
    assert files_holding(world.folder, sealed)
    world.service.withdraw("mia")
    assert not files_holding(world.folder, sealed)
    confirm(world)
    assert not world.texts(MIA)


@given(st.text(" \n。a😀", min_size=1, max_size=60), st.integers(2, 20))
def test_a_piece_is_a_beginning_that_fits(text, longest):
    piece = first_piece(text, longest)
    assert text.startswith(piece) and 0 < len(piece) <= longest


def test_a_long_letter_arrives_whole_and_once_through_failures(world):
    words = [f"word{number}" for number in range(5000)]
    world.service.seal("Kit", " ".join(words), channel="signal:kit")
    world.post.after_send = lambda sent: world.post.blocked.update({sent.address} & {"signal:kit"})
    confirm(world)
    while world.state.phase != "carried":
        world.post.blocked.clear()
        world.tick(60)
    assert " ".join(world.texts("signal:kit")[1:]).split() == words


def test_the_book_is_retried_for_as_long_as_it_takes(asked):
    asked.post.blocked.add(LEO.identity)
    asked.says(LEO, asked.code())
    asked.wait(days=100)
    assert "I could not send the Book (blocked)" in " ".join(asked.service.status().warnings)
    asked.post.blocked.clear()
    asked.wait(hours=1)
    assert len(asked.carried()) == 3


@pytest.mark.parametrize("fault", ["without_files", "failing_uploads"])
def test_a_channel_that_drops_files_gets_the_book_as_text(world, fault):
    getattr(world.post, fault).add(LEO.identity)
    confirm(world)
    world.wait(hours=1, stride=300)
    [book] = world.texts(LEO, PAGE)
    assert book.startswith("The lighthouse")


def test_a_page_that_is_kept_back_is_not_carried(world):
    world.service.edit_page(world.service.pages()[0].id, kept_back=True)
    confirm(world)
    assert world.texts(LEO, "there is no Book") and not world.texts(LEO, PAGE)
    report = world.says(LEO, "STATUS")
    assert "• Ada left no pages" in report and "Book was sent" not in report
    assert "there is no Book" in world.says(LEO, "BOOK")


def test_a_failing_letter_goes_to_the_witness_after_a_day_and_not_before(world):
    world.post.blocked.add(MIA)
    confirm(world)
    world.wait(hours=23, stride=3600)
    assert not world.texts(LEO, LETTER)
    world.wait(hours=2, stride=3600)
    world.post.blocked.clear()
    world.wait(days=1)
    assert (world.texts(LEO, LETTER), world.texts(MIA)) == ([LETTER], [])
    assert world.service.status().envelopes[0].route == "It was handed to Leo."


def test_a_letter_for_nobody_else_never_goes_to_the_witness(world):
    world.service.seal("Kit", "For Kit alone.", channel="signal:kit", fallback=False)
    world.post.blocked.add("signal:kit")
    confirm(world)
    world.wait(days=20)
    assert len(world.texts(LEO, "left a letter for Kit")) == 1
    world.post.blocked.clear()
    world.wait(hours=1)
    assert [sent.address for sent in world.post.sent if "Kit alone" in sent.text] == ["signal:kit"]


@pytest.mark.parametrize("fault", [Crash(), SendFailed("timed out", may_have_arrived=True), RuntimeError()])
def test_a_send_of_unknown_outcome_is_repeated_once_and_recorded(world, fault):
    faults = [fault]

    def fail_once(sent):
        if sent.text == LETTER and faults:
            raise faults.pop()

    world.post.after_send = fail_once
    try:
        confirm(world)
    except Crash:
        world.restart()
    world.wait(hours=1)
    assert world.texts(MIA, LETTER) == [LETTER, LETTER]
    [record] = [event.text for event in world.state.journal if "twice" in event.text]
    assert "the letter to Mia" in record


def test_a_disk_that_fills_after_a_send_causes_no_repeat(world, monkeypatch):
    def refuse(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as disk:
        world.post.after_send = lambda sent: (
            sent.text == LETTER and disk.setattr(store, "write_atomically", refuse)
        )
        confirm(world)
        world.tick()
    world.tick()
    assert (world.texts(MIA, LETTER), world.state.phase) == ([LETTER], "carried")


def test_the_owners_return_stops_what_has_not_gone_and_says_what_has(world):
    world.post.after_send = lambda sent: sent.text == LETTER and world.owner_speaks()
    confirm(world)
    world.service.seal("Kit", "A new letter.", channel="signal:kit")
    world.wait(days=5)
    assert not world.texts(LEO, "the boat") and not world.texts("signal:kit")
    assert world.texts(ADA, "letter to Mia was already on its way")
    confirm(world)
    assert world.texts(MIA, LETTER) == [LETTER]


@pytest.mark.parametrize(("content", "word"), [(None, "IS MISSING"), (b"OTHER=1\n", "HAS CHANGED")])
def test_a_lost_key_is_loud_is_not_replaced_and_loses_nothing(world, content, word):
    key_file = world.folder / ".env"
    key = key_file.read_bytes()
    key_file.write_bytes(content) if content else key_file.unlink()
    assert word in world.service.seal("Kit", "Sealed blind.", channel="signal:kit").warnings[0]
    assert word in world.service.status().warnings[0]
    with pytest.raises(Refusal, match=word):
        world.service.watch()
    confirm(world)
    world.wait(days=8)
    assert world.texts(ADA, word) and world.texts(LEO, "wrong with my own files")
    assert (key_file.read_bytes() if key_file.exists() else None) == content
    key_file.write_bytes(b"\xef\xbb\xbf" + key.replace(b"\n", b"\r\n"))
    world.wait(hours=1)
    assert world.texts(MIA, LETTER) and world.texts("signal:kit", "Sealed blind.")


def test_a_letter_does_not_open_for_another_address(world):
    with world.profile.writing() as (watch, _):
        watch.waiting[0].address = "signal:eve"
    confirm(world)
    assert not world.texts("signal:eve")
    assert world.texts(ADA, "The letter to Mia is damaged")


def change_a_word(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_text('{"phase": "delivered"}'),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: change_a_word(path, b'"silence":3', b'"silence":9'),
        lambda path: change_a_word(path, b"lighthouse", b"lightHouse"),
        lambda path: path.unlink(),
    ],
)
def test_damage_stops_the_watch_loudly_and_is_kept(asked, damage, caplog):
    path = asked.profile.store.path
    damage(path)
    left = path.read_bytes() if path.exists() else None
    asked.post.sent.clear()
    asked.restart()
    asked.wait(days=14)
    with pytest.raises(Damaged, match="THE WATCH HAS STOPPED"):
        asked.service.status()
    assert len(asked.texts(ADA)) == len(asked.texts(ADA, "THE WATCH HAS STOPPED")) == 15
    assert len(asked.texts(LEO)) == len(asked.texts(LEO, "wrong with my own files")) == 1
    assert caplog.text.count("is not working") == 1
    assert (path.read_bytes() if path.exists() else None) == left


def test_a_damaged_letter_is_found_early_and_does_not_spoil_the_spare_copy(world):
    with world.profile.reading() as (watch, records):
        sealed = records.sealed(watch.waiting[0].id).encode()
    change_a_word(world.profile.store.path, sealed, sealed.swapcase())
    for use in (world.service.status, lambda: world.service.write_page("Another", "Words.")):
        with pytest.raises(Damaged):
            use()
    assert sealed in world.profile.store.spare.read_bytes()


def test_a_newer_format_is_refused_and_is_not_damage(world):
    with closing(sqlite3.connect(world.profile.store.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(Refusal, match="newer psychopomp"):
        world.service.status()
