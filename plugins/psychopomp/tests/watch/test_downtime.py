"""A platform that keeps nothing for a gateway that is down."""

import asyncio
from functools import partial

import pytest
from world import ADA, LEO

from hermes_psychopomp.model.state import HOUR
from hermes_psychopomp.platforms.hearing import Hearing
from hermes_psychopomp.storage import unheard
from hermes_psychopomp.watch.downtime import may_have_missed


def test_the_grace_hours_begin_again_three_times_and_then_leave_time_to_repeat_a_stop(asked):
    def hours_left_after(hours, platform):
        with asked.profile.writing() as (watch, _):
            for seconds in (0, hours * HOUR):
                watch.pass_time(seconds, listening=True)
        asked.keeper.hear_later(partial(may_have_missed, platform=platform))
        asked.keeper.step()
        with asked.profile.reading() as (watch, _):
            return watch.hours_left

    asked.configure(grace_hours=24)
    with asked.profile.writing() as (watch, _):
        watch.confirm(watch.witnesses[0])
    assert hours_left_after(1, "irc") == 23
    assert [hours_left_after(22, "telegram") for _ in range(4)] == [24, 24, 24, 3]
    asked_again = [sent.address for sent in asked.post.sent if "send it again" in sent.text]
    assert asked_again == [ADA.identity, LEO.identity] * 4


@pytest.mark.parametrize("restarts", [False, True])
def test_a_stop_that_the_disk_refused_still_holds(world, restarts):
    async def on_a_full_disk(_):
        raise OSError("No space left on device")

    world.configure(grace_hours=24)
    world.wait(days=39)
    world.says(LEO, code := world.code())
    world.wait(hours=23)
    asyncio.run(Hearing(world.keeper, on_a_full_disk).hear(LEO, "STOP", lambda: False, lambda: None))
    if restarts:
        world.restart()
    world.wait(days=2)
    assert not world.carried() and not unheard.left_in(world.folder)
    assert bool(world.texts(LEO, "please send it again")) == restarts
    world.says(LEO, code)
    world.restart()
    world.wait(days=2)
    assert world.carried()
