"""Following a reply through its edits, so that the vault gets its final text once."""

import asyncio
import re
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace

from .._shared.settings.config import config_value
from ..messages import Message, now

_REPLIES_FOLLOWED = 256
_ABANDONED_SECONDS = 600


@dataclass
class _Reply:
    message: Message
    turn: object
    recorded: str | None = None


class Streams:
    """Edits of any other message are ignored: it is a status line, or it was confidential."""

    def __init__(self, add: Callable[[Message], None]) -> None:
        self._add = add
        self._replies: OrderedDict[tuple[str, str], _Reply] = OrderedDict()
        self._lock = threading.RLock()  # A plugin is unloaded from another thread.

    def sent(self, message: Message, turn: object, *, is_preview: bool) -> None:
        with self._lock:
            for key, earlier in list(self._replies.items()):
                if earlier.turn is turn and key[0] == message.chat.address and earlier.recorded is None:
                    # Hermes sometimes sends the whole reply afresh, and then deletes the preview.
                    if not is_preview and message.text.startswith(earlier.message.text.rstrip("`\n ")):
                        del self._replies[key]
                    else:
                        self._record(earlier)
            reply = _Reply(message, turn)
            self._follow(message.id, reply)
            if is_preview:
                reply.message = replace(message, text=_without_cursor(message.text))
                asyncio.get_running_loop().call_later(
                    _ABANDONED_SECONDS, self._abandon, message.chat.address, message.id
                )
            else:
                self._record(reply)

    def edited(self, address: str, message_id: str, text: str, new_id: str, *, is_final: bool) -> None:
        with self._lock:
            if reply := self._replies.get((address, message_id)):
                reply.message = replace(reply.message, text=text if is_final else _without_cursor(text))
                self._follow(new_id or message_id, reply)
                if is_final:
                    self._record(reply)

    def deleted(self, address: str, message_id: str) -> None:
        with self._lock:
            self._replies.pop((address, message_id), None)

    def finish(self, turn: object = None) -> None:
        """Record the replies of a turn, or of all turns, as they stand. Not every stream has a last edit."""
        with self._lock:
            for reply in self._replies.values():
                if turn is None or reply.turn is turn:
                    self._record(reply)

    def take_unfinished(self, platform: str) -> list[tuple[Message, object]]:
        """Stop following the previews on a platform. Returns each, under its latest id, with its turn."""
        with self._lock:
            taken = {}
            for key, reply in list(self._replies.items()):
                if reply.recorded is None and reply.message.chat.platform == platform:
                    taken[id(reply)] = replace(self._replies.pop(key).message, id=key[1]), reply.turn
            return list(taken.values())

    def _abandon(self, address: str, message_id: str) -> None:
        with self._lock:
            if reply := self._replies.get((address, message_id)):
                self._record(reply)

    def _follow(self, message_id: str, reply: _Reply) -> None:
        key = reply.message.chat.address, message_id
        self._replies[key] = reply
        self._replies.move_to_end(key)
        if len(self._replies) > _REPLIES_FOLLOWED:
            self._record(self._replies.popitem(last=False)[1])

    def _record(self, reply: _Reply) -> None:
        message = reply.message
        if reply.recorded is None:
            self._add(message)
        elif reply.recorded != message.text:
            self._add(replace(message, time=now(), change="edited", is_unique=False))
        reply.recorded = message.text


def _without_cursor(text: str) -> str:
    cursor = str(config_value("streaming", "cursor") or "▉").strip()
    return re.sub(rf" ?{re.escape(cursor)}(?=[\s`]*\Z)", "", text)
