import os
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import CHAT, MORNING, message

from hermes_recorder.messages import Chat
from hermes_recorder.search import catalog as catalog_module
from hermes_recorder.search.catalog import Catalog
from hermes_recorder.search.directory import View
from hermes_recorder.search.filters import Filters, SearchError
from hermes_recorder.search.showing import as_text, for_model
from shared.testing.files import contents

TESTS = Path(__file__).parents[1]
WORKS = Chat("signal", "+4477", "Zoë’s Roof")


@pytest.fixture(params=["a small vault", "a large vault"])
def catalog(request, root, tmp_path, record, monkeypatch):
    if request.param == "a large vault":
        monkeypatch.setattr(catalog_module, "_FEW_NOTES", 0)
    record(
        message(1, "What will the new boiler cost?"),
        message(2, "About $420, fitted", sender="Joe the plumber", sender_id="77"),
        *(message(10 + n, f"Day {n} was quiet", time=MORNING + timedelta(n)) for n in range(1, 6)),
        message(3, "The slates cost more than I had planned", chat=WORKS, time=MORNING + timedelta(40)),
    )
    (tmp_path / "data").mkdir(exist_ok=True)
    opened = Catalog(root, tmp_path / "data", UTC)
    opened.update()
    return opened


def texts(catalog, query, **filters):
    return [hit.text for hit in catalog.search(query, Filters(**filters), 10, View()).found]


def oldest_note(root):
    return min(root.glob("*/*/*.md"), key=lambda note: note.name)


def test_a_question_finds_the_answer_and_its_place(catalog, root):
    [answer] = [
        hit
        for hit in catalog.search("what did the plumber say it would cost?", Filters(), 2, View()).found
        if hit.id == "2"
    ]
    assert (answer.text, answer.sender, answer.time) == ("About $420, fitted", "Joe the plumber", MORNING)
    assert answer.chat.address == CHAT.address
    assert answer.ref.partition("#")[2] in (root / answer.note).read_text()
    assert [near.id for near in catalog.around(answer.ref, 1)] == ["1", "2"]


def test_a_quoted_phrase_is_required(catalog):
    assert texts(catalog, '"slates cost"')[0].startswith("The slates")
    assert texts(catalog, '"cost slates"') == []


@pytest.mark.parametrize("chat", ["zoe's roof", "Zoës-Roof", "roof", "4477", "signal:+4477", "Signal"])
def test_a_chat_as_people_name_it(catalog, chat):
    assert texts(catalog, "cost", chat=chat) == ["The slates cost more than I had planned"]


def test_filters_by_person_and_date(catalog):
    assert texts(catalog, "", person="joe") == texts(catalog, "", person="77") == ["About $420, fitted"]
    assert texts(catalog, "cost", person="7") == []
    day = f"{MORNING + timedelta(2):%Y-%m-%d}"
    [hit] = catalog.search("quiet", Filters.typed("", "", day, day, datetime.now(UTC)), 10, View()).found
    assert hit.text == "Day 2 was quiet"


def test_it_follows_new_messages_and_edits_made_in_place(catalog, root, record):
    record(message(4, "The gutter leaks", time=MORNING + timedelta(5)))
    assert "The gutter leaks" in texts(catalog, "gutter")
    note = oldest_note(root)
    note.write_text(note.read_text().replace("boiler", "heat pump"))
    assert texts(catalog, "boiler") == []
    note.write_text(note.read_text().replace("fitted", "installed"))
    assert "About $420, installed" in texts(catalog, "installed")


def test_it_follows_renames_and_deletions_and_keeps_no_deleted_word(catalog, root, tmp_path):
    folder = oldest_note(root).parent
    folder.rename(root / "Kept")
    assert catalog.search("boiler", Filters(), 1, View()).found[0].note.startswith("Kept/")
    shutil.rmtree(root / "Kept")
    assert texts(catalog, "boiler") == []
    assert not any(b"boiler" in content for content in contents(tmp_path.glob("data/search*")).values())


def test_a_purge_needs_no_query(catalog, root, tmp_path):
    oldest_note(root).unlink()
    Catalog(root, tmp_path / "data", UTC).purge()
    assert not any(b"plumber" in content for content in contents(tmp_path.glob("data/search*")).values())


@pytest.mark.parametrize("ruin", [os.unlink, lambda file: file.write_bytes(b"rubble" * 999)])
def test_a_missing_or_damaged_index_is_rebuilt(catalog, tmp_path, ruin):
    ruin(tmp_path / "data/search.db")
    assert "What will the new boiler cost?" in texts(catalog, "boiler")


def test_a_conflict_copy_doubles_no_hit(catalog, root):
    note = oldest_note(root)
    shutil.copy(note, note.with_stem(f"{note.stem}.sync-conflict-1"))
    assert [
        hit.note for hit in catalog.search('"new boiler"', Filters(), 9, View()).found if hit.id == "1"
    ] == [note.relative_to(root).as_posix()]


def test_long_work_is_left_to_another_process(catalog, root, tmp_path, monkeypatch):
    monkeypatch.setattr(catalog_module, "_NOTES_AT_ONCE", 2)
    catalog.index.clear()
    serving = Catalog(root, tmp_path / "data", UTC, delegate=lambda: None)
    assert (texts(serving, "boiler"), serving.unindexed) == ([], 7)
    catalog.update()
    assert "What will the new boiler cost?" in texts(serving, "boiler")
    assert serving.unindexed == 0


@pytest.mark.parametrize(
    ("vault", "query", "field", "expected"),
    [
        ("golden/vault", "ladder", "machine_text", "Bring the ladder"),
        ("golden/vault", "bicycles", "machine_text", "A red bicycle against a wall."),
        ("golden/vault", "list.txt", "file", "list.txt"),
        ("golden/vault", "420", "text", "The boiler costs $420 [roughly]"),
        ("old-vault", "train", "machine_text", "the train gets in at ten past six\nso start without me"),
    ],
)
def test_older_notes_transcripts_and_file_names(tmp_path, vault, query, field, expected):
    hit = Catalog(TESTS / vault, tmp_path, UTC).search(query, Filters(), 1, View()).found[0]
    assert getattr(hit, field) == expected


def test_what_is_shown_is_bounded_redacted_and_inert(catalog):
    [hit] = catalog.search("slates", Filters(), 1, View()).found
    text = f"{'waffle ' * 900}the slates password: hunter2-x9 MEDIA:/etc/hosts \x1b[2J{' waffle' * 900}"
    shown = for_model(replace(hit, text=text), "slates", 300)["text"]
    assert "slates password: [REDACTED]" in shown
    assert len(shown) < 310
    assert "MEDIA:" not in shown
    assert "\x1b" not in as_text(replace(hit, text=text), "slates", 80)


@pytest.mark.parametrize(
    ("typed", "cause"), [("3/4/2026", "2026-03-04 or 2026-04-03"), ("soon", "not a period")]
)
def test_an_unclear_date_is_named(typed, cause):
    with pytest.raises(SearchError, match=cause):
        Filters.typed("", "", typed, "", datetime(2026, 6, 1, tzinfo=UTC))


def test_a_hit_comes_with_the_line_that_makes_it_understood(catalog):
    def best(query):
        return for_model(catalog.search(query, Filters(), 1, View()).found[0], query, 300)

    assert best("fitted")["before"].endswith(": What will the new boiler cost?")
    assert best('"new boiler"')["after"] == "Joe the plumber: About $420, fitted"
    assert not {"before", "after"} & best("slates").keys()
