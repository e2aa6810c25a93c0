"""Hermes's hooks: masking codes, a sign of life at the terminal or Desktop, and the weekly offer."""

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import PLUGIN_ID
from ._shared.hermes.caller import Caller, current_caller, is_unattended
from ._shared.hermes.host import data_dir, is_isolated
from ._shared.privacy.markers import conceal
from ._shared.settings.parsers import SettingsError
from .settings import new_source
from .storage import signs

if TYPE_CHECKING:
    from .storage.profile import Profile

_SURFACES = {
    "cli": "the terminal",
    "tui": "the terminal",
    "desktop": "Desktop",
    "gui": "Desktop",
    "local": "the terminal",
    "acp": "an editor",
}
_SECONDS_BETWEEN_LOOKS = 3600
_OFFERS = {"week": "this week's page", "year": "their year in review"}
_OF_A_WITNESS = (
    "[From the psychopomp plugin] This person is a witness for this Hermes's owner. Mention that only if "
    "they bring it up, or say that something has happened to the owner. Then be gentle, and say that you can "
    "neither send nor stop anything. After weeks of silence a separate message brings them a code, and only "
    "the exact replies that it offers count. After that they can send BOOK, STATUS or STOP, on its own."
)
_OF_A_MOURNER = (
    "[From the psychopomp plugin] A witness has said that this Hermes's owner has died, so whoever writes "
    "from their account may be someone who is grieving. Be gentle, and never speak as the owner. If it is "
    "the owner, /psychopomp watch calls everything off."
)


def mask_codes(event: Any, **_: Any) -> dict[str, str] | None:
    """The door sees a message first, except under isolation or on an adapter that no plugin is given."""
    text = event.text or ""
    return {"action": "rewrite", "text": masked} if (masked := conceal(text)) != text else None


class Turns:
    def __init__(self) -> None:
        self._next_look: dict[str, float] = {}
        self._has_warned, self._settings = False, new_source()

    def before(
        self,
        platform: str = "",
        user_message: object = "",
        conversation_history: Sequence[Mapping[str, Any]] = (),
        **_: Any,
    ) -> dict[str, str] | None:
        if is_isolated() and not self._has_warned:
            self._has_warned = True
            logging.getLogger(__name__).warning("Under `plugins.isolation: host`, psychopomp keeps no watch.")
        caller = current_caller(platform)
        # The database is opened once an hour for each speaker, and not on an ordinary turn.
        now = time.monotonic()
        is_time_to_look = now >= self._next_look.get(caller.identity, now)
        if not (caller.is_private and (is_time_to_look or caller.origin == "local")):
            return None
        if _is_automatic(user_message, conversation_history):
            return None
        if caller.origin == "local":
            if platform not in _SURFACES:
                return None
            signs.leave(data_dir(PLUGIN_ID), f"a conversation in {_SURFACES[platform]}")
        if not is_time_to_look:
            return None
        self._next_look = {who: until for who, until in self._next_look.items() if until > now}
        self._next_look[caller.identity] = now + _SECONDS_BETWEEN_LOOKS
        with suppress(SettingsError):
            self._settings.current()  # It names stray keys in the log, once.
        context = _look(caller)
        return {"context": context} if context else None


def _is_automatic(message: object, history: Sequence[Mapping[str, Any]]) -> bool:
    """Hermes opens every turn that it starts itself with a bracket: loops, heartbeats, goals, results."""
    return bool(
        is_unattended()
        or (isinstance(message, str) and message.lstrip().startswith("["))
        or (history and history[-1].get("display_kind"))
    )


def _look(caller: Caller) -> str | None:
    from .host import HermesProfile, require_owner
    from .model import pages as book
    from .model.refusal import Damaged, Refusal
    from .model.state import DAY
    from .watch.machine import PASSED

    try:
        profile = HermesProfile.active()
        if caller.origin == "chat" and (briefing := _briefing(profile, caller)):
            return briefing
        require_owner(profile, caller)
        with profile.writing() as (watch, records):
            if fault := profile.keys.fault(watch.waiting):
                return _warning(fault)
            if watch.state.phase in PASSED:
                return _OF_A_MOURNER
            if not (profile.settings.weekly_page and watch.is_at_ease):
                return None
            if not book.has_passed(DAY, watch.state.offered_at, watch.now):
                return None
            if not (kind := book.due(records.written(), watch.now)):
                return None
            watch.state.offered_at = watch.now
    except Refusal as refusal:
        return _warning(str(refusal)) if isinstance(refusal, Damaged) and caller.origin == "local" else None
    return (
        "[From the psychopomp plugin] A page of this person's Book is due. First help with what they asked. "
        f"Then, if the moment suits, offer in one warm sentence to look back together and write "
        f"{_OFFERS[kind]}. If they say yes, read the skill psychopomp:weekly-page. If not, let it go."
    )


def _briefing(profile: "Profile", caller: Caller) -> str | None:
    """A witness whom Hermes admits also talks to the model, which must promise them nothing."""
    from .storage.roster import known_people
    from .watch.people import witness_of

    return _OF_A_WITNESS if witness_of(known_people(profile.store), caller) else None


def _warning(fault: str) -> str:
    return f"[From the psychopomp plugin] Pass this warning on: {fault}"
