"""Memories on this machine. A write is done when it is in the file, and nothing is sent anywhere."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..memories.errors import Moved, Refused, refusal
from ..memories.records import History, Memory
from ..memories.spaces import Space
from ..memories.writes import Queued, Receipt, Write
from ..mirror.builtin import BuiltinMemory
from ..mirror.copies import Mirror
from ..recall.upkeep import Upkeep
from .base import Store
from .memory_file import PROFILE, MemoryFile, Record, Step


class FileJournal:
    """Applies each write at once, as the outbox would have Bilinc do."""

    def __init__(self, file: MemoryFile, is_current: Callable[[], bool]) -> None:
        self._file, self.is_current, self.path = file, is_current, file.path

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._file.opened(writing=True):
            if not self.is_current():
                raise Moved
            yield

    def add(self, write: Write) -> Receipt:
        with self.transaction():
            return apply(write, self._file)

    def is_mirroring(self) -> bool:
        return False

    def note(self, name: str) -> Any:
        return json.loads(self._file.note(name) or "null")

    def set_note(self, name: str, value: object) -> None:
        if self.note(name) != value:
            self._file.set_notes(**{name: json.dumps(value)})


def apply(write: Write, file: MemoryFile) -> Receipt:
    """The caller holds a transaction."""
    stored = file.find(write.keys)
    if write.is_done(stored):
        return Receipt(was_needed=False)
    write.check(stored)
    if stored and write.action == "forget":
        file.forget(stored.key)
        return Receipt()
    importance, ttl = write.importance_after(stored), write.options.get("ttl")
    record = Record(
        stored.key if stored else write.key,
        [Step(write.value_after(stored), write.queued_at, write.reason if stored else "")],
        1.0 if importance is None else importance,
        ttl and write.queued_at + ttl,
        write.options.get("memoryType", "semantic"),
    )
    file.append(record)
    return Receipt()


class LocalStore(Store):
    def __init__(self, file: MemoryFile, builtin: BuiltinMemory, is_current: Callable[[], bool]) -> None:
        """``is_current`` is false once the memories have moved to Bilinc."""
        self.file, self.journal = file, FileJournal(file, is_current)
        super().__init__(file, Upkeep(file, is_current), Mirror(builtin, Space(PROFILE), self.journal))

    def submit(self, write: Write, patience: float) -> Receipt | Refused | Queued:
        try:
            receipt = self.journal.add(write)
        except Refused as refused:
            return refused
        self._index()
        if write.action == "forget":
            self.settle(patience)
        return receipt

    def add(self, write: Write) -> None:
        self.journal.add(write)
        self._index()

    def purge(self, keys: Collection[str]) -> None:
        if not self.file.purge(keys):
            raise refusal("memory_not_found")
        self.file.tidy()

    def erase(self, writes: Sequence[Write], patience: float) -> list[str]:
        with self.journal.transaction():
            was_uploaded = any(self.file.upload(write.key) for write in writes)
            for write in writes:
                self.journal.add(write)
        self.file.tidy()
        return ["what Bilinc has kept since `disconnect`, until you connect again"] * was_uploaded

    def pasts(self) -> Iterator[tuple[str, str]]:
        return self.file.pasts()

    def find(self, keys: Collection[str]) -> Memory | None:
        return self.file.find(keys)

    def history(self, keys: Collection[str], limit: int | None = None) -> History:
        live = self.find(keys)
        for key in [live.key] if live else keys:
            if (history := self.file.history(key, limit)).changes:
                return history
        raise refusal("memory_not_found")

    def memories(self, prefix: str = "") -> Iterator[Memory]:
        return self.file.memories(prefix)

    def follow_files(self, session_id: str) -> None:
        if not self.journal.is_current():
            return
        if not self.mirror.is_verified(self.file):
            self.mirror.verify(self.file)
        if self.mirror.catch_up(session_id):
            self._index()

    def _index(self) -> None:
        """The write has been made, whatever becomes of this."""
        with self.finder.sparing():
            self.file.update_index(newest_only=True)
        self.upkeep.hasten()
