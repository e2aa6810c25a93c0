"""Which day it is, for a dated letter. The machine's calendar is believed only as far as time was seen to
pass. A leap, such as a spell of downtime, is believed once it has lasted, and is announced if it matters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import wording
from ..model.pages import spelled
from ..model.state import DAY, HOUR, Leap

if TYPE_CHECKING:
    from .machine import Watch

_LONGEST_DOUBT = wording.DAYS_TO_OBJECT * DAY


def believed(watch: Watch) -> float:
    state = watch.state
    if state.calendar is not None:
        return state.calendar
    return state.journal[-1].at if state.journal else watch.now


def follow(watch: Watch, seconds: float) -> None:
    state = watch.state
    state.calendar = believed(watch) + seconds
    ahead, leap = watch.now - state.calendar, state.leap
    if abs(ahead) > HOUR:
        # Nightly downtime adds to a leap. One that has more than doubled is a new leap.
        if not leap or abs(ahead - leap.seconds) > max(abs(leap.seconds), DAY):
            leap = state.leap = Leap(ahead, state.uptime)
        lasted = state.uptime - leap.since
        if ahead > DAY and lasted >= HOUR and not leap.is_announced and _announce(watch):
            leap.is_announced, leap.since = True, state.uptime
            return
        if lasted < min(abs(ahead), _LONGEST_DOUBT):
            return
    state.calendar, state.leap = watch.now, None


def _announce(watch: Watch) -> bool:
    """Whether the leap passes a letter's day."""
    today = watch.day_of(watch.now)
    if not (passed := [e for e in watch.waiting if e.day and watch.today < e.day <= today]):
        return False
    watch.tell_owner("notice", wording.calendar_doubted(spelled(today)), "calendar")
    if any(envelope.id in watch.state.dated for envelope in passed):
        days = min(int((watch.now - believed(watch)) // DAY), wording.DAYS_TO_OBJECT)
        for witness in watch.witnesses:
            watch.tell(witness, "notice", wording.calendar_leapt(watch.to(witness), today, days))
    return True
