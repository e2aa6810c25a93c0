"""What changed behind the watch's back: its settings, or its data being put back from a copy."""

from dataclasses import asdict

from .. import wording
from ..model.state import DAY, Waits
from .machine import CALM, Watch


def adopt_waits(watch: Watch) -> None:
    """A longer wait applies at once, and a shorter one from the next count."""
    state, waits = watch.state, Waits(watch.silence_days, watch.grace_hours)
    for name, before in asdict(state.waits_set or waits).items():
        if (after := getattr(waits, name)) < before:
            watch.note(f"`{name}` was shortened from {before} to {after}.")
            watch.tell_owner("notice", wording.wait_shortened(name, before, after), name)
    is_under_way = state.phase not in CALM or state.silence >= DAY
    if is_under_way and (kept := state.waits_kept):
        watch.silence_days = max(watch.silence_days, kept.silence_days)
        watch.grace_hours = max(watch.grace_hours, kept.grace_hours)
    state.waits_set, state.waits_kept = waits, Waits(watch.silence_days, watch.grace_hours)


def start_as_a_copy(watch: Watch) -> None:
    """It may be out of date, or have a twin. It goes on all the same, since a moved server must deliver."""
    state = watch.state
    if state.phase == "carried" and not state.dated:
        return
    state.is_copy = True
    watch.note("The data was found to be a copy, so the count began afresh.")
    watch.stand_down(wording.counting_afresh)
    letters = [f"to {envelope.to} ({envelope.id})" for envelope in watch.waiting]
    watch.tell_owner("notice", wording.found_a_copy(letters), "copy")
