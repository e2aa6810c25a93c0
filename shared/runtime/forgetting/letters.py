"""A letter that was drafted in a chat is kept nowhere else once it is sealed."""

import time
from collections.abc import Callable

from ..hermes.caller import Caller
from ..hermes.peers import open_keepers, peers
from . import history
from .sought import Copies

_DRAFTING_SECONDS, _COPYING_SECONDS = 6 * 3600, 30 * 24 * 3600


def forget_drafts(letter: str, is_owner: Callable[[Caller], bool]) -> list[str]:
    """Nobody is asked, so only the owner's private chats are searched. Returns what is out of reach.

    Other wordings go only from the last hours of a chat that holds one of the letter's own sentences.
    """
    now, remaining = time.time(), list[str]()
    keepers = open_keepers(peers()).values()

    def erase(sought: Copies) -> bool:
        is_found = history.erase(sought)
        for keeper in keepers:
            if keys := [trace.key for trace in keeper.find(sought) if not trace.author]:
                remaining.extend(keeper.forget(sought, keys))
                is_found = True
        return is_found

    for chat in history.private_chats(is_owner):
        if erase(Copies([letter], chat, now - _COPYING_SECONDS)):
            erase(drafts := Copies([letter], chat, now - _DRAFTING_SECONDS, drafts=True))
            remaining += [*history.OUT_OF_REACH, *history.compact(drafts)]
    return list(dict.fromkeys(remaining))
