"""A platform that keeps nothing for a gateway that is down."""

from functools import partial

from world import ADA, LEO

from hermes_psychopomp.model.state import HOUR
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
