"""A spell in which a platform's messages were lost. Nobody's silence during it proves anything."""

from .. import wording
from ..model.state import HOUR, platform_of
from .machine import Watch

MOST_RESTARTS = 3
"""A machine that is turned off every night must not keep the letters for ever."""
HOURS_TO_REPEAT = 3


def may_have_missed(watch: Watch, platform: str) -> None:
    """An answer to a check-in or a witness's STOP may be gone. So ask for it again, and wait again."""
    state, is_grace = watch.state, watch.state.phase == "grace"
    chats = [chat for chat in state.chats if platform_of(chat.address) == platform]
    witnesses = [
        w for w in watch.witnesses if w.worried and w.chat and platform_of(w.chat.address) == platform
    ]
    if not (chats or witnesses) or not (is_grace or state.phase in ("checking_in", "asking")):
        return
    if state.restarts < MOST_RESTARTS:
        state.restarts, state.step_began = state.restarts + 1, state.silence
    elif is_grace:
        spent = max(watch.grace_hours - HOURS_TO_REPEAT, 0) * HOUR
        state.step_began = max(state.step_began, state.silence - spent)
    else:
        return
    state.just_heard = True
    watch.note(f"Messages on {platform.title()} may have been missed, so the wait was extended.")
    for chat in chats:
        watch.queue("notice", chat.address, wording.may_have_missed(watch.to()), "downtime")
    for witness in witnesses:
        watch.tell(witness, "notice", wording.may_have_missed(watch.to(witness)))
