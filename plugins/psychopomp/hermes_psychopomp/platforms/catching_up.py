"""Finding what the owner and the witnesses wrote in their own chats while no gateway was listening."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf

from .._shared.hermes.caller import identity
from .._shared.hermes.failures import describe
from ..host import HermesProfile
from ..model.refusal import Refusal
from ..model.state import Chat, platform_of
from ..watch.machine import CALM
from ..watch.people import respelled
from .hearing import InProfile
from .sighting import Sighting

_CLOCKS_MAY_DIFFER = 300


async def missed_messages(
    platform: str, read: Callable[[str], Awaitable[list[Sighting]]], in_profile: InProfile, last_awake: float
) -> list[Sighting]:
    """Oldest first, and the owner's before anyone's code. ``last_awake``: when a gateway last kept watch."""
    found: list[Sighting] = []
    for chat, heard_at in await in_profile(_chats_that_matter):
        if platform_of(chat.address) != platform:
            continue
        try:
            history = sorted(await read(chat.address.partition(":")[2]), key=lambda sighting: sighting.at)
        except Exception as error:
            logging.getLogger(__name__).warning(
                "psychopomp could not read a chat's history: %s", describe(error)
            )
            continue
        found += [
            sighting
            for sighting in history
            if identity(platform, sighting.user_id) == respelled(chat.identity)
            and _is_new(sighting.at or inf, heard_at, last_awake)
        ]
    return found


def is_counted_already(sent_at: float, last_awake: float) -> bool:
    """Whether the owner has given a sign of life since then. In doubt, the message counts."""
    with suppress(Refusal, OSError):
        if (profile := HermesProfile.active()).store.exists:
            with profile.reading() as (watch, _):
                sign = watch.state.last_sign
            return sign is not None and not _is_new(sent_at, sign.at, last_awake)
    return False


def _is_new(sent_at: float, heard_at: float, last_awake: float) -> bool:
    """The last message that we heard may bear a later time than the one at which we heard it."""
    return sent_at > heard_at + (_CLOCKS_MAY_DIFFER if sent_at < last_awake else 1)


def _chats_that_matter() -> list[tuple[Chat, float]]:
    """Each with the time at which we last heard from there."""
    if not (profile := HermesProfile.active()).store.exists:
        return []
    with profile.reading() as (watch, _):
        state = watch.state
    if state.phase == "resting":
        return []
    owners = [(chat, state.last_sign.at if state.last_sign else 0) for chat in state.chats]
    witnesses = [(w.chat, w.chat.heard_at) for w in watch.witnesses if w.chat and state.phase not in CALM]
    return owners + witnesses
