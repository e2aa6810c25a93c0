"""Memories in Bilinc, with an outbox for the writes and a local copy for recall."""

import logging
import time
import uuid
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from .._shared.hermes.failures import Outage, describe
from .._shared.search.meaning import Meaning
from ..memories.errors import BilincError, FileError, Refused, refusal
from ..memories.records import Batch, History, Memory, cues_of, text_of
from ..memories.spaces import Space, moved
from ..memories.writes import FORGOTTEN, Queued, Receipt, Write
from ..mirror.builtin import BuiltinMemory
from ..mirror.copies import Mirror
from ..recall.block import Found
from ..server.account import Account
from ..server.client import PAGE
from ..server.connection import Connection
from ..server.local_copy import LocalCopy
from ..server.outbox import Outbox, OutboxError
from ..server.queries import Queries
from ..server.refresher import Refresher
from ..server.sender import Sender
from . import base
from .memory_file import MemoryFile

_AT_ONCE = 0.001
"""A memory that was last changed this soon after its creation has no earlier value."""


class HostedStore(base.Store):
    def __init__(
        self,
        profile: str,
        connection: Connection,
        outbox: Outbox,
        builtin: BuiltinMemory,
        meaning: Meaning | None,
        kept: MemoryFile,
    ) -> None:
        """``kept`` is the file from before ``connect``, if there is one. What is forgotten leaves it too."""
        self.connection, self.outbox, self._kept = connection, outbox, kept
        self.copy = LocalCopy(profile, outbox.path and outbox.path.parent, meaning)
        self.copy.on_gone = self._erase_kept
        self.refresher = Refresher(self.copy, connection, outbox)
        super().__init__(self.copy, self.refresher, Mirror(builtin, Space(profile), outbox))
        self.sender = Sender(connection, outbox, self._verify_mirror, self._on_delivered)
        self._queries = Queries(connection, self.copy, self.refresher, self.finder)
        self._account: Account | None = None
        self._mirror_outage = Outage(logging.getLogger(__name__), "Bilinc's mirror")
        self._kept_outage = Outage(logging.getLogger(__name__), "Forgetting in bilinc's earlier file")

    def configure(self, mirrored: Collection[str], capture_days: int) -> None:
        super().configure(mirrored, capture_days)
        self.copy.capture_seconds = self.capture_seconds

    def use(self, account: Account) -> None:
        self.connection.use(account)
        if account != self._account:
            with self.finder.sparing():
                self.refresher.claim()
                self._account = account
            self.refresher.hasten()

    def submit(self, write: Write, patience: float) -> Receipt | Refused | Queued:
        outcome = self.sender.submit(write, patience)
        self.show_queued(erasing=write.action == "forget")
        if write.action == "forget" and isinstance(outcome, Queued):
            self._erase_kept(write.keys)
        return outcome

    def add(self, write: Write) -> None:
        self.outbox.add(write)

    def purge(self, keys: Collection[str]) -> None:
        """Never queued: what cannot be undone should happen while its author watches."""
        api = self.connection.api
        if any(map(self.outbox.waiting, keys)):
            raise Refused("a write to this memory is pending. Run `hermes bilinc sync` first")
        self.outbox.drop_refused(*keys)
        if not (known := [key for key in keys if api.history(key, 1).changes]):
            raise refusal("memory_not_found")
        for key in known:
            reply = api.write("forget", {"key": key, "reason": FORGOTTEN, "purge": True}, str(uuid.uuid4()))
            self._on_delivered(Write("forget", (key,)))
            self.copy.tidy()
            if not isinstance(reply.get("purged"), dict):
                raise Refused("Bilinc forgot the memory, but did not confirm purging it")

    def erase(self, writes: Sequence[Write], patience: float) -> list[str]:
        with self.outbox.transaction():
            for write in writes:
                self.outbox.add(write)
        self._erase_kept([write.key for write in writes])
        self.flush(patience)
        self.show_queued(erasing=True)
        remaining = ["the keys and reasons that Bilinc keeps on record"]
        if any(self.outbox.get(write.id) for write in writes):
            remaining.append(
                "the memories in Bilinc, until it has taken the change (see `hermes bilinc status`)"
            )
        return remaining

    def pasts(self) -> Iterator[tuple[str, str]]:
        yield from ((w.key, text_of(w.value)) for w in self.unsent() if w.value)
        if self._kept.exists():
            yield from ((moved(key, self.profile), text) for key, text in self._kept.pasts())
        with self.connection.watching() as api:
            for memory in api.memories():
                first, latest = memory.time_of("createdAt"), memory.time_of("updatedAt")
                if Space.holding(self.profile, memory.key) and not (
                    first and latest and latest - first < _AT_ONCE
                ):
                    for c in self.history([memory.key]).changes:
                        texts = (c.after and text_of(c.after), cues_of(c.after), c.reason)
                        yield from ((memory.key, text) for text in texts if text)

    def find(self, keys: Collection[str]) -> Memory | None:
        with self.connection.watching() as api:
            return next(filter(None, map(api.find, keys)), None)

    def history(self, keys: Collection[str], limit: int | None = None) -> History:
        with self.connection.watching() as api:
            for key in keys:
                if changes := (history := api.history(key, limit or PAGE)).changes:
                    # Bilinc hides a forgotten memory's values, but not the reasons, which may repeat them.
                    since = list(takewhile(lambda change: change.action != "forgotten", changes))
                    before = [replace(change, reason="") for change in changes[len(since) :]]
                    return History(since + before, history.truncated)
        raise refusal("memory_not_found")

    def memories(self, prefix: str = "") -> Iterator[Memory]:
        return self.connection.api.memories(prefix)

    def follow_files(self, session_id: str) -> None:
        if self.mirror.catch_up(session_id):
            self.show_queued()
            self.sender.wake()

    def catch_up(self, session_id: str) -> None:
        self.mirror.catch_up(session_id)
        if is_waiting := self.outbox.next():
            self.refresher.hasten()
        if is_waiting or not self.mirror.is_verified(self.connection.api):
            self.sender.wake()

    def flush(self, patience: float | None) -> None:
        self.sender.wake(urgent=True)
        self.sender.settle(patience)

    def settle(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        self.sender.settle(patience)
        super().settle(max(deadline - time.monotonic(), 0))

    def show_queued(self, *, erasing: bool = False) -> None:
        """Bring the local copy into line with the outbox at once."""
        self.refresher.hasten()
        with self.finder.sparing():
            self.refresher.follow_outbox()
            if erasing:
                self.copy.tidy()

    def renew(self, patience: float) -> str | None:
        began = time.time()
        self.refresher.hasten()
        super().settle(patience)
        if (self.refreshed() or 0) >= began:
            return None
        return self.problem() or "Bilinc has not listed them all"

    def ask(self, query: str, patience: float) -> Batch | None:
        return self._queries.ask(query, patience)

    def search(self, query: str) -> Batch | None:
        with self.connection.watching() as api:
            answer = api.search(query)
        self.connection.confirm()
        return answer

    def confirmed(self, chosen: list[Found], query: str, answer: Batch, patience: float) -> list[Found]:
        return self._queries.confirmed(chosen, query, answer, patience)

    def problem(self) -> str | None:
        paused = self.connection.problem if self.connection.pause_left else None
        return paused or self.refresher.problem or self.finder.problem

    def refreshed(self) -> float | None:
        with self.finder.sparing():
            return self.copy.note("refreshed") or None
        return None

    def unsent(self, key: str | None = None) -> list[Write]:
        return self.outbox.waiting(key) if key else [*self.outbox.waiting(), *self.outbox.refused()]

    def is_outdated(self, space: Space, found: Found) -> bool:
        try:
            is_behind = not found.memory.is_queued and self.outbox.outdates(*space.keys(found.name))
            return is_behind or self.mirror.has_left_behind(found.memory)
        except OutboxError:
            return False  # Recall goes on, and the sender reports the fault.

    def _is_whole(self) -> bool:
        return bool(self.refreshed()) and super()._is_whole()

    def _patience_when_whole(self) -> float:
        return base.PATIENCE_WHILE_CHECKING

    def _on_delivered(self, write: Write) -> None:
        self.refresher.hasten()
        if write.action == "forget":
            self._erase_kept(write.keys)
        with self.finder.sparing():
            self.copy.apply(write)
            if write.action == "forget" and not self.outbox.next(frozenset({write.key})):
                self.copy.tidy()

    def _erase_kept(self, keys: Collection[str]) -> None:
        try:
            if self._kept.exists() and self.outbox.is_current():
                self._kept.erase_uploaded(keys)
                self._kept.tidy(with_index=False)
            self._kept_outage.ended()
        except FileError as error:
            self._kept_outage.began(describe(error))

    def _verify_mirror(self) -> bool:
        if not self.outbox.is_current():
            return True
        if not (self.mirror.is_verified(self.connection.api) or self.connection.is_down):
            try:
                with self.connection.watching() as api:
                    self.mirror.verify(api)
                self._mirror_outage.ended()
            except BilincError as error:
                if str(error) != self.connection.problem:
                    self._mirror_outage.began(str(error))
        self.mirror.catch_up()
        return self.mirror.is_verified(self.connection.api)
