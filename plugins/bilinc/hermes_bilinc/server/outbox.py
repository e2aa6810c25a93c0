"""Writes that Bilinc has yet to confirm, and the record of what the mirror has copied.

They share one SQLite file, so that the mirror can note a change and queue its write in one step.
"""

import json
import sqlite3
import threading
import time
import uuid
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from .._shared.storage.files import locked, private
from .records import Json

FILE_NAME = "outbox.db"
MOST_WRITES = 10_000
REMEDY = "Move that file aside, and keep it: it may hold unsent writes. A new one is then made by itself"
_FORMAT = 1
_SCHEMA = (
    """CREATE TABLE writes (
        position INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, key TEXT NOT NULL, origin TEXT NOT NULL,
        refused INTEGER NOT NULL, write TEXT NOT NULL)""",
    "CREATE INDEX writes_by_key ON writes (key)",
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    f"PRAGMA user_version = {_FORMAT}",
)


class OutboxError(OSError):
    """The outbox cannot be read or written. It is left as it is."""


@dataclass(frozen=True)
class Write:
    action: Literal["create", "change", "forget", "pin", "unpin"]
    keys: tuple[str, ...]
    """Where the memory may be. A new one goes under the first."""
    value: Any = None
    origin: Literal["request", "mirror", "capture"] = "request"
    reason: str = ""
    options: Json = field(default_factory=dict)
    """Further fields of a commit."""
    seen: str | None = None
    """The text that the author believes is stored."""
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    """The idempotency key."""
    queued_at: float = field(default_factory=time.time)
    request: tuple[str, Json] | None = None
    """The verb and body, fixed before the first try so that each repeat is the same."""
    chokes: int = 0
    refusal: str = ""

    @property
    def key(self) -> str:
        return self.keys[0]


def provenance(session_id: str) -> Json:
    """The fields of a commit that say where it came from."""
    return {"source": "hermes", **({"sessionId": session_id} if session_id else {})}


class Outbox:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, everything stays in memory."""
        self.path = folder / FILE_NAME if folder else None
        self._lock = threading.RLock()
        self._sender = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def sending(self, patience: float) -> AbstractContextManager[object]:
        """The right to send, which one process has at a time. Raises TimeoutError."""
        return locked(self.path.with_suffix(".lock"), patience) if self.path else self._sender

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield

    def add(self, write: Write) -> None:
        if self._run("SELECT count(*) FROM writes")[0][0] >= MOST_WRITES:
            raise OutboxError(f"the outbox already holds {MOST_WRITES:,} writes")
        if write.origin == "mirror":
            self._run("DELETE FROM writes WHERE key = ? AND origin = 'mirror' AND refused", write.key)
        row = (write.id, write.key, write.origin, json.dumps(asdict(write)))
        self._run("INSERT INTO writes VALUES (NULL, ?, ?, ?, 0, ?)", *row)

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
            raise self._failure(sqlite3.DatabaseError("it is damaged"))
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
            raise self._failure(sqlite3.DatabaseError("a write in it is garbled")) from None

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._database() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._open()
                yield self._connection
            except sqlite3.Error as error:
                raise self._failure(error) from None

    def _failure(self, error: sqlite3.Error) -> OutboxError:
        message = f"{self.path or 'the outbox'} cannot be used: {error}"
        if type(error) is not sqlite3.DatabaseError:  # A full disk or a busy file is no damage.
            return OutboxError(message)
        self._connection = None  # So that a new file in its place is found.
        return OutboxError(f"{message}. {REMEDY}")

    def _open(self) -> sqlite3.Connection:
        if self.path and not self.path.exists():
            open(self.path, "ab", opener=private).close()
        database = sqlite3.connect(self.path or ":memory:", isolation_level=None, check_same_thread=False)
        try:
            database.execute("PRAGMA secure_delete = ON")  # A sent write leaves no words behind.
            with database:
                database.execute("BEGIN IMMEDIATE")
                [[version]] = database.execute("PRAGMA user_version")
                if version > _FORMAT:
                    raise sqlite3.NotSupportedError(
                        "a newer version of the plugin wrote it. Update the plugin"
                    )
                for statement in () if version else _SCHEMA:
                    database.execute(statement)
        except sqlite3.Error:
            database.close()
            raise
        weakref.finalize(self, database.close).atexit = False  # At exit, the sender may be using it.
        return database
