"""What 7651993 stored opens whole. The files in golden/ were written by that commit, and never change."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from world import LEO, LETTER, MIA, PAGE, START, World

from hermes_psychopomp.actions import backup
from hermes_psychopomp.model.refusal import Damaged
from hermes_psychopomp.model.state import DAY, HOUR
from hermes_psychopomp.storage.records import STATE

GOLDEN = Path(__file__).with_name("golden")
PHASES = ("resting", "watching", "checking_in", "asking", "grace", "carrying", "carried")
LEOS_CODE = "PSY-631155"
LETTERS = {
    "Mia": LETTER,
    "Sam": "Sam, you were right about the boat.",
    "Zoë": "Ma chérie,\n\n  the piano is yours. 🎹",
}
PAGES = [
    ("The lighthouse", PAGE, False),
    ("For me alone", "What I never told the doctor.", True),
    ("Poème", "Rain on the roof\n    and on the shed\n\nThen sun ☀", False),
]


def released(folder, phase):
    shutil.copy(GOLDEN / f"{phase}.db", folder / "psychopomp.db")
    shutil.copy(GOLDEN / "keys.txt", folder / ".env")
    world = World(folder, weekly_page=False, grace_hours=24)
    world.calendar = START + 60 * DAY
    return world


def assert_is_whole(world):
    assert sorted((page.title, page.text, page.kept_back) for page in world.service.pages()) == sorted(PAGES)
    with world.profile.reading() as (watch, records):
        records.check()
        assert [draft.title for draft in records.pages(drafts=True)] == ["Thaw"]
        assert (records.years(), len(records.pages(year=2027))) == ([2027], 3)
        assert [witness.name for witness in watch.witnesses] == ["Leo", "Noor"]
        keys = world.profile.keys
        assert {e.to: keys.open(e, records.sealed(e.id)) for e in watch.state.envelopes} == LETTERS


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("phase", PHASES)
def test_a_released_database_keeps_every_page_letter_and_field_of_the_watch(tmp_path, phase):
    world = released(tmp_path, phase)
    with closing(sqlite3.connect(world.profile.store.path)) as db:
        stored = json.loads(db.execute("SELECT body FROM watch").fetchone()[0])
    assert_is_whole(world)
    assert stored["phase"] == phase and holds(STATE.dump_python(world.state, mode="json"), stored)


@pytest.mark.parametrize("phase", ["asking", "grace", "carrying"])
def test_a_passage_that_was_under_way_delivers_the_released_letters(tmp_path, long_laps, phase):
    world = released(tmp_path, phase)
    if phase == "asking":
        world.says(LEO, LEOS_CODE)
    world.wait(hours=26, stride=13 * HOUR)
    assert len(world.texts(MIA, LETTER)) == 1 and world.state.phase == "carried"
    assert not any("the doctor" in sent.text for sent in world.post.sent)


@pytest.mark.parametrize("name", ["backup.json", "spare.json"])
def test_a_released_backup_or_spare_copy_imports(tmp_path, name):
    world = World(tmp_path)
    if name == "spare.json":
        shutil.copy(GOLDEN / "keys.txt", tmp_path / ".env")
    backup.import_file(world.service, GOLDEN / name, lambda: "correct horse")
    assert_is_whole(world)


def test_a_damaged_released_database_is_not_migrated(tmp_path):
    path = released(tmp_path, "watching").profile.store.path
    path.write_bytes(damaged := path.read_bytes().replace(b"lighthouse", b"nighthouse"))
    with pytest.raises(Damaged):
        World(tmp_path).service.pages()
    assert path.read_bytes() == damaged
