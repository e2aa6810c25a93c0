"""A witness holding the passage, and the codes that let it go on. Time alone lifts no hold."""

from math import ceil

from .. import wording
from ..model.state import DAY, Witness
from ..wording import DAYS_TO_OBJECT
from .allowance import fingerprint
from .machine import Watch

_PEACE = 7 * DAY


def hold(watch: Watch, witness: Witness, text: str, *, is_explicit: bool) -> bool:
    """True if the hold is new. Writing again is objecting again, unless it is an auto-responder's echo."""
    state, mark = watch.state, fingerprint(text)
    known = next((hold for hold in state.holds if hold.by == witness.id), None)
    witness.was_overruled &= not is_explicit
    if not known:
        watch.hold(witness.id, witness.name).mark = mark
    elif is_explicit or mark != known.mark:
        known.since, known.mark = state.uptime, mark
        known.is_pressed &= not is_explicit
    return not known


def lift(watch: Watch, witness: Witness) -> str:
    """The witness has sent their own code, from their own chat. Returns the answer."""
    state, t = watch.state, watch.to(witness)
    holders = [known for known in watch.witnesses if known is not witness and watch.is_held_by(known)]
    state.holds = [
        h for h in state.holds if h.by != witness.id and state.uptime - h.since < DAYS_TO_OBJECT * DAY
    ]
    watch.drop(lambda parcel: parcel.kind == "held" and parcel.about == witness.id)
    if state.holds:
        days = ceil(DAYS_TO_OBJECT - (state.uptime - max(hold.since for hold in state.holds)) / DAY)
        _press(watch, witness, days)
        return wording.too_soon(t, watch.holders_for(t), days)
    if state.phase == "grace" and not all(holder.was_overruled for holder in holders):
        # Whoever is overruled gets the grace hours anew, but once: an auto-responder would hold for ever.
        state.step_began, state.just_heard = state.silence, True
    for holder in holders:
        holder.was_overruled = True
    watch.drop(lambda parcel: parcel.kind == "held")
    watch.note(f"{witness.name}'s code let the passage go on.")
    watch.announce(witness, wording.going_on_to_owner, wording.going_on)
    return wording.thanks(t, watch.hours_to_tell)


def _press(watch: Watch, by: Witness, days: int) -> None:
    """Tell each holder once, and then leave them in peace: an auto-responder objects to every message."""
    for hold in watch.state.holds:
        for holder in (witness for witness in watch.witnesses if witness.id == hold.by):
            holder.next_request = max(holder.next_request, watch.state.uptime + _PEACE)
            if not hold.is_pressed:
                watch.tell(holder, "held", wording.pressed(watch.to(holder), by.name, days))
        hold.is_pressed = True
