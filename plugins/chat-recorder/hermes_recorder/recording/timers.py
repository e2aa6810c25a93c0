"""Which chats make their messages disappear, and since when. Few messages say so themselves."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel

from .._shared.storage.files import write_atomically
from ..messages import Chat, Message
from .saved import read_or_set_aside

Ask: TypeAlias = Callable[[str], bool | None]
"""Whether the chat with this id has a timer now. None means that the platform did not answer."""
_Changes: TypeAlias = list[tuple[float, bool]]
"""When the timer was turned on or off, oldest first."""

_ASK_AGAIN_SECONDS = 60
_CHANGES_KEPT = 20


class _Saved(BaseModel):
    version: Literal[1]
    chats: dict[str, _Changes]


class Timers:
    """A platform is asked about a chat once after each break. From then on it tells of each change.

    Only the writer's thread calls ``covers`` and ``save``, which wait for the platform and the disk.
    """

    def __init__(self, data: Path) -> None:
        self._file, self._lock = data / "timers.json", threading.Lock()
        self._asks: dict[str, Ask] = {}
        self._heard: list[tuple[str, float, bool | None, bool]] = []
        self._next_question: dict[str, float] = {}
        self._changed_at: dict[str, float] = {}
        """When a chat's settings changed in a way that has yet to be asked about."""
        self._has_changed = False

    def watch(self, platform: str, ask: Ask) -> None:
        """Call it when a platform connects, and whenever it has missed something."""
        with self._lock:
            self._asks[platform] = ask
            self._heard.append((f"{platform}:", 0, None, False))

    def tell(self, chat: Chat, at: float, is_on: bool | None, *, is_change: bool = False) -> None:
        """From ``at``, a chat has a timer or has none. None means that the platform has to be asked."""
        with self._lock:
            self._heard.append((chat.address, at, is_on, is_change))

    def covers(self, message: Message) -> bool:
        chat, at = message.chat, message.time.timestamp()
        self._take_in()
        ask = self._asks.get(chat.platform)
        if ask and time.monotonic() >= self._next_question.get(chat.address, 0):
            is_on = ask(chat.id)
            self._take_in()  # A change that was told meanwhile has its own time.
            if is_on is None:
                self._next_question[chat.address] = time.monotonic() + _ASK_AGAIN_SECONDS
            else:
                since = self._changed_at.get(chat.address) or (at if is_on else time.time())
                self._set(chat.address, since, is_on)
        self.save()
        if not (changes := self._chats.get(chat.address)):
            return bool(ask)  # It may have one, and nothing has said otherwise.
        # The bot's messages have this machine's time, which may be behind the platform's.
        is_latest = message.is_outbound and changes[-1][1]
        return is_latest or next((is_on for since, is_on in reversed(changes) if since <= at), False)

    def save(self) -> None:
        self._take_in()
        if self._has_changed:
            with suppress(OSError):  # The next call tries again.
                write_atomically(self._file, _Saved(version=1, chats=self._chats).model_dump_json().encode())
                self._has_changed = False

    @cached_property
    def _chats(self) -> dict[str, _Changes]:
        saved = read_or_set_aside(self._file, _Saved, "it is begun again")
        return saved.chats if saved else {}

    def _take_in(self) -> None:
        with self._lock:
            heard, self._heard = self._heard, []
        for address, at, is_on, is_change in heard:
            if is_on is not None:
                if is_change and not is_on and address not in self._chats:
                    self._set(address, 0, True)
                self._set(address, at, is_on)
            elif at:
                self._next_question.pop(address, None)
                self._changed_at.setdefault(address, at)
            else:
                known = self._next_question.items()
                self._next_question = {chat: due for chat, due in known if not chat.startswith(address)}

    def _set(self, address: str, at: float, is_on: bool) -> None:
        self._next_question[address] = math.inf
        self._changed_at.pop(address, None)
        changes = self._chats.get(address, [])
        if not changes or changes[-1][1] != is_on:
            earlier = [change for change in changes if change[0] < at]
            self._chats[address], self._has_changed = [*earlier, (at, is_on)][-_CHANGES_KEPT:], True
