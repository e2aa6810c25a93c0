"""Writes that Bilinc has yet to confirm, and the record of what the mirror has copied.

They share one SQLite file, so that the mirror can note a change and queue its write in one step.
"""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from .._shared.search.index_query import AMONG
from .._shared.storage.database import Database, is_damage
from .._shared.storage.files import locked
from ..memories.errors import FileError, Moved
from ..memories.writes import Write

FILE_NAME = "outbox.db"
MOST_WRITES = 10_000
REMEDY = "Move that file aside, and keep it: it may hold unsent writes. A new one is then made by itself"
_TABLES = """
    CREATE TABLE writes (
        position INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, key TEXT NOT NULL, origin TEXT NOT NULL,
        refused INTEGER NOT NULL, write TEXT NOT NULL);
    CREATE INDEX writes_by_key ON writes (key);
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


class OutboxError(FileError):
    """The outbox cannot be read or written. It is left as it is."""


class Outbox:
    def __init__(self, folder: Path | None, is_current: Callable[[], bool]) -> None:
        """Without a folder, it stays in memory. ``is_current`` is false once the memories have moved."""
        self.path = folder / FILE_NAME if folder else None
        self._file = Database(self.path, [_TABLES], is_precious=True)
        self.is_current = is_current
        self._sender = threading.Lock()

    def sending(self, patience: float) -> AbstractContextManager[object]:
        """The right to send, which one process has at a time. Raises TimeoutError."""
        return locked(self.path.with_suffix(".lock"), patience) if self.path else self._sender

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._reporting(), self._file.transaction():
            yield

    def add(self, write: Write) -> None:
        with self.transaction():
            if not self.is_current():
                raise Moved
            if self._run("SELECT count(*) FROM writes")[0][0] >= MOST_WRITES:
                raise OutboxError(f"the outbox already holds {MOST_WRITES:,} writes")
            if write.origin == "mirror":
                self._run("DELETE FROM writes WHERE key = ? AND origin = 'mirror' AND refused", write.key)
            if write.action == "forget":  # Words that are to be forgotten are not sent first.
                if any(map(self.waiting, write.keys)):
                    write = replace(write, seen=None)
                self._run(f"DELETE FROM writes WHERE key {AMONG}", json.dumps(write.keys))
            row = (write.id, write.key, write.origin, json.dumps(asdict(write)))
            self._run("INSERT INTO writes VALUES (NULL, ?, ?, ?, 0, ?)", *row)

    def drop_refused(self, *keys: str) -> None:
        self._run(f"DELETE FROM writes WHERE refused AND key {AMONG}", json.dumps(keys))

    def clear(self) -> None:
        self._run("DELETE FROM writes")
        self._run("DELETE FROM notes")

    def replace(self, old: Write, new: Write) -> None:
        row = (new.id, bool(new.refusal), json.dumps(asdict(new)), old.id)
        self._run("UPDATE writes SET id = ?, refused = ?, write = ? WHERE id = ?", *row)

    def remove(self, write: Write) -> None:
        self._run("DELETE FROM writes WHERE id = ?", write.id)

    def get(self, write_id: str) -> Write | None:
        return next(iter(self._writes("id = ?", write_id)), None)

    def next(self, skipping: frozenset[str] = frozenset()) -> Write | None:
        """The oldest waiting write that is not for one of the keys in ``skipping``."""
        condition = "NOT refused AND key NOT IN (SELECT value FROM json_each(?))"
        return next(iter(self._writes(condition, json.dumps(list(skipping)), limit=1)), None)

    def waiting(self, key: str | None = None) -> list[Write]:
        return self._writes("NOT refused") if key is None else self._writes("NOT refused AND key = ?", key)

    def refused(self) -> list[Write]:
        return self._writes("refused")

    def is_mirroring(self) -> bool:
        return bool(self._writes("NOT refused AND origin = 'mirror'", limit=1))

    def outdates(self, *keys: str) -> bool:
        """Whether Bilinc's copy under one of ``keys`` is known to be behind."""
        slots = ", ".join("?" * len(keys))
        writes = self._writes(f"key IN ({slots}) AND (NOT refused OR origin = 'mirror')", *keys)
        return any(write.action in ("change", "forget") for write in writes)

    def check(self) -> None:
        """Read all of it, and raise OutboxError for any damage."""
        if self._run("PRAGMA quick_check") != [("ok",)]:
            raise self._failure("it is damaged", is_damaged=True)
        self._writes("1")

    def note(self, name: str) -> Any:
        rows = self._run("SELECT value FROM notes WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, name: str, value: object) -> None:
        if self.note(name) != value:
            self._run("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def _writes(self, condition: str, *values: object, limit: int = -1) -> list[Write]:
        rows = self._run(
            f"SELECT write FROM writes WHERE {condition} ORDER BY position LIMIT {limit}", *values
        )
        try:
            stored = [json.loads(text) for [text] in rows]
            return [Write(**fields | {"keys": tuple(fields["keys"])}) for fields in stored]
        except (ValueError, TypeError, LookupError):
            raise self._failure("a write in it is garbled", is_damaged=True) from None

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._reporting(), self._file.connection() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._failure(str(error), is_damaged=is_damage(error)) from None

    def _failure(self, cause: str, *, is_damaged: bool) -> OutboxError:
        return OutboxError(
            f"{self.path or 'the outbox'} cannot be used: {cause}" + f". {REMEDY}" * is_damaged
        )
