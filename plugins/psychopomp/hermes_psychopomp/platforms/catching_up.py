"""Finding what the owner and the witnesses wrote in their own chats while nobody was listening."""

import asyncio
import logging
from contextlib import suppress
from math import inf

from tenacity import AsyncRetrying, stop_after_attempt, wait_fixed

from .._shared.hermes.caller import identity
from .._shared.hermes.failures import describe
from .._shared.platforms.base import Activity, Platform
from ..host import HermesProfile
from ..model.refusal import Refusal
from ..model.state import Chat, platform_of
from ..watch.machine import CALM
from ..watch.people import respelled
from .hearing import InProfile

_CLOCKS_MAY_DIFFER = 300
_SECONDS_TO_READ = 75
"""Less than the time for which the watch waits."""


async def missed_messages(
    platform: Platform, in_profile: InProfile, last_awake: float
) -> tuple[list[Activity], bool]:
    """Oldest first, and the owner's before anyone's code. Also whether every chat could be read.

    ``last_awake`` is when a gateway last kept watch.
    """

    async def read(chat: Chat, heard_at: float) -> list[Activity] | None:
        retrying = AsyncRetrying(stop=stop_after_attempt(3), wait=wait_fixed(3), reraise=True)
        try:
            async with asyncio.timeout(_SECONDS_TO_READ):
                found: list[Activity] = await retrying(
                    platform.unheard, chat.address.partition(":")[2], heard_at
                )
        except Exception as error:
            logging.getLogger(__name__).warning(
                "psychopomp could not read a chat's history: %s", describe(error)
            )
            return None
        return [
            each
            for each in found
            if identity(platform.name, each.sender_id) == respelled(chat.identity)
            and _is_new(each.at or inf, heard_at, last_awake)
        ]

    chats = [
        each for each in await in_profile(_chats_that_matter) if platform_of(each[0].address) == platform.name
    ]
    histories = await asyncio.gather(*(read(*each) for each in chats))
    return [each for history in histories for each in history or ()], None not in histories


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
