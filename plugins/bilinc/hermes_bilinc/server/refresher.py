"""The upkeep of the local copy, which also asks Bilinc what has changed."""

from collections.abc import Iterable
from contextlib import suppress

from ..memories.records import Memory
from ..memories.spaces import digest
from ..recall.upkeep import Upkeep
from .connection import Connection
from .local_copy import LocalCopy
from .outbox import Outbox, OutboxError
from .refresh import refresh


class Refresher(Upkeep):
    def __init__(self, copy: LocalCopy, connection: Connection, outbox: Outbox) -> None:
        super().__init__(copy, outbox.is_current)
        self._copy, self._connection, self._outbox = copy, connection, outbox
        self._recalled: dict[str, Memory] = {}

    def hasten(self, recalled: Iterable[Memory] = ()) -> None:
        with self._changed:
            super().hasten()
            self._recalled |= {memory.key: memory for memory in recalled}

    def claim(self) -> None:
        account = self._connection.api.account
        self._copy.belong_to(digest(f"{account.url} {account.key}", 16))

    def follow_outbox(self) -> None:
        with suppress(OutboxError):  # The sender reports it.
            self._copy.follow(self._outbox.waiting())

    def update(self, *, in_full: bool = False) -> None:
        self.claim()
        self.follow_outbox()
        with self._changed:
            recalled, self._recalled = self._recalled, {}
        try:
            self._copy.store(recalled.values(), were_recalled=True)
            self._copy.tidy()
            if in_full or not self._connection.is_down:
                refresh(self._copy, self._connection.api, in_full=in_full)
        finally:
            self._copy.tidy()

    def _pause_left(self) -> float:
        return self._connection.pause_left
