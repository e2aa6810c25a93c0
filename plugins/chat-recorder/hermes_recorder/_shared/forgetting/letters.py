# Generated from shared/runtime/forgetting/letters.py by `nox -s vendor`. Do not edit.
"""A letter that was drafted in a chat is kept nowhere else once it is sealed."""

import time

from ..hermes.caller import Caller
from ..hermes.peers import offers
from . import history
from .keepers import TOPIC
from .sought import Copies

_DRAFTING_SECONDS, _COPYING_SECONDS = 6 * 3600, 30 * 24 * 3600


def forget_drafts(letter: str, caller: Caller) -> list[str]:
    """Nobody is asked, so only the caller's own chat is searched, and only its last hours for other wordings.

    Returns the copies that are out of reach.
    """
    chat, now = history.chat_of(caller), time.time()
    drafts = Copies([letter], chat, now - _DRAFTING_SECONDS, drafts=True)
    remaining: list[str] = []
    for sought in (drafts, Copies([letter], chat, now - _COPYING_SECONDS)):
        history.erase(sought)
        for keeper in (offer.value.open_keeper() for offer in offers(TOPIC)):
            if keys := [trace.key for trace in keeper.find(sought) if not trace.author]:
                remaining += keeper.forget(sought, keys)
    return list(dict.fromkeys(remaining + history.compact(drafts)))
