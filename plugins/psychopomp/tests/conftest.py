from pathlib import Path

import pytest
from world import LEO, NOOR, World, scratch_folder

from hermes_psychopomp.delivery import scheduler
from hermes_psychopomp.model.state import DAY


@pytest.fixture
def long_laps(monkeypatch):
    """Let one tick count a day, so that a month takes thirty ticks."""
    monkeypatch.setattr(scheduler, "LONGEST_LAP", DAY)


@pytest.fixture
def fresh(long_laps):
    with scratch_folder() as folder:
        yield World(Path(folder), weekly_page=False, grace_hours=0)


@pytest.fixture
def world(fresh):
    return fresh.set_up()


@pytest.fixture
def asked(world):
    world.wait(days=39)
    return world


@pytest.fixture
def both_asked(world):
    world.add_witness("Noor", NOOR)
    world.wait(days=39)
    return world


@pytest.fixture
def carried(both_asked):
    both_asked.says(LEO, both_asked.code())
    return both_asked
