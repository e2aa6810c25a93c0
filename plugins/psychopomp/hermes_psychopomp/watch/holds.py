"""A witness holding the passage, and the codes that let it go on. Time alone lifts no hold."""

from math import ceil

from . import wording
from .allowance import fingerprint
from .machine import DAYS_TO_OBJECT, Watch
from .state import DAY, Witness


def hold(watch: Watch, witness: Witness, text: str, *, is_explicit: bool) -> bool:
    """True if the hold is new. Writing again is objecting again, unless it is an auto-responder's echo."""
    state, mark = watch.state, fingerprint(text)
    known = next((hold for hold in state.holds if hold.by == witness.id), None)
    if not known:
        watch.hold(witness.id, witness.name).mark = mark
    elif is_explicit or mark != known.mark:
        known.since, known.mark = state.uptime, mark
    return not known


def lift(watch: Watch, witness: Witness) -> str:
    """The witness has sent their own code, from their own chat. Returns the answer."""
    state = watch.state
    others = [hold for hold in state.holds if hold.by != witness.id]
    state.holds = [hold for hold in others if state.uptime - hold.since < DAYS_TO_OBJECT * DAY]
    watch.drop(lambda parcel: parcel.kind == "held" and parcel.about == witness.id)
    if state.holds:
        days = ceil(DAYS_TO_OBJECT - (state.uptime - max(hold.since for hold in state.holds)) / DAY)
        for holder in (known for known in watch.witnesses if watch.is_held_by(known)):
            watch.tell(holder, "held", wording.pressed(holder.name, watch.owner, witness.name, days))
        return wording.too_soon(witness.name, watch.holders, days)
    if others and state.phase == "grace":
        # Whoever was overruled gets the grace hours anew.
        state.step_began, state.just_heard = state.silence, True
    watch.drop(lambda parcel: parcel.kind == "held")
    watch.note(f"{witness.name}'s code let the passage go on.")
    hours = watch.hours_left
    watch.tell_owner("confirmed", wording.confirmed_to_owner(witness.name, hours))
    for other in watch.witnesses:
        if other is not witness:
            watch.tell(other, "confirmed", wording.going_on(other.name, watch.owner, witness.name, hours))
    watch.advance()
    return wording.lifted(witness.name, hours)
