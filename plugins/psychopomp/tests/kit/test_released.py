"""The data, the backup, the kit and the cards in golden/1.1.0 were written by 1c23470, and never change."""

import os
import shutil
from pathlib import Path

import pytest
from kit_reader import code_on, readable
from samples import voice
from world import LETTER, PAGE, START, World

from hermes_psychopomp.actions import backup
from hermes_psychopomp.model.state import DAY

GOLDEN = Path(__file__).parents[1] / "golden/1.1.0"
KIT = GOLDEN / "kit/Words-from-Ada-79FQ.html"
CODES = [code_on(card) for card in sorted(GOLDEN.glob("kit/Card-*"))]


@pytest.mark.parametrize("way", ["its folder", pytest.param("its backup", marks=pytest.mark.slow)])
def test_everything_opens_and_the_same_cards_open_a_newer_kit_under_the_name_that_they_give(tmp_path, way):
    (data := tmp_path / "data").mkdir()
    (folder := tmp_path / "kit").mkdir()
    world = World(data, owner_name="Ada King")
    world.calendar = START + DAY
    if way == "its folder":
        shutil.copytree(GOLDEN / "data", data, dirs_exist_ok=True)
        shutil.copy(GOLDEN / "keys.txt", data / ".env")
    else:
        backup.import_file(world.service, GOLDEN / "backup.json", lambda: "correct horse")
    assert b"the piano" in readable(KIT, CODES[:2])
    assert "your kit of 15 January 2027" in world.service.still_held("Zoë")
    assert world.service.status().kit.without_a_card == ("Zoë",)

    os.utime(shutil.copy(KIT, folder), (0, 0))
    shutil.copy(KIT, folder / "Words-from-Ada-King-79FQ.html")
    made = world.service.make_kit(folder)
    assert list(folder.glob("Words-*")) == [made.path] == [folder / KIT.name]
    family = readable(made.path, CODES[1:])
    assert PAGE.encode() in family and LETTER.encode() in family and b"JFIF" in family
    assert b"the piano" not in family and b"the doctor" not in family
    own = readable(made.path, CODES[1:], code_on(made.own_card_paths["Zoë"]))
    assert b"the piano" in own and voice() in own
    assert "your kit of 15 January 2027" in world.service.still_held("Zoë")
    assert len(world.service.pages()) == 3
