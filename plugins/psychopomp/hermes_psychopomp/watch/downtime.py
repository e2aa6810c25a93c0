"""A spell in which a platform's messages were lost. Nobody's silence during it proves anything."""

from ..model.state import platform_of
from .machine import Watch

MOST_RESTARTS = 3
"""A machine that is turned off every night must not keep the letters for ever."""


def may_have_missed(watch: Watch, platform: str) -> None:
    """An answer to a check-in or a witness's STOP may be gone, so the wait for it begins again."""
    state = watch.state
    chats = [*state.chats, *(w.chat for w in watch.witnesses if w.chat and state.phase != "checking_in")]
    is_waiting = state.phase in ("checking_in", "asking", "grace")
    if (
        is_waiting
        and any(platform_of(chat.address) == platform for chat in chats)
        and state.restarts < MOST_RESTARTS
    ):
        state.restarts += 1
        state.step_began, state.just_heard = state.silence, True
        watch.note(f"Messages on {platform.title()} may have been missed, so the wait began again.")
