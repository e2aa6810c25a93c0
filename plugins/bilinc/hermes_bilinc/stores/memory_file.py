"""``memories.db``: the memories that live on this machine, with their history. It is never replaced."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from .._shared.search.index_query import AMONG, as_list, storable
from .._shared.search.meaning import Meaning
from .._shared.storage.database import Database, is_damage
from ..memories.records import Change, History, Memory, cues_of, iso, text_of
from ..memories.spaces import Space, digest, moved
from ..recall.table import IS_LIVE, Table

FILE_NAME, INDEX_NAME = "memories.db", "search.db"
PROFILE = "local"
"""The profile in every key here. The file lies in its profile, so no renaming or cloning parts the two."""
REMEDY = "Restore it from `hermes backup`, or move it aside and keep it: a new one is then made"
# A key can say as much as its text, so whatever outlasts forgetting knows only the key's hash.
_TABLES = """
    CREATE TABLE memories (
        key TEXT PRIMARY KEY, space TEXT NOT NULL, text TEXT NOT NULL, updated REAL NOT NULL,
        version TEXT NOT NULL, importance REAL NOT NULL, expires REAL, cues TEXT NOT NULL,
        kind TEXT NOT NULL, source TEXT NOT NULL, hash TEXT NOT NULL);
    CREATE INDEX by_importance ON memories (space, importance);
    CREATE INDEX by_expiry ON memories (expires) WHERE text NOT NULL;
    CREATE TABLE changes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL, action TEXT NOT NULL, at REAL NOT NULL,
        reason TEXT NOT NULL, value TEXT);
    CREATE INDEX by_hash ON changes (hash);
    CREATE TABLE uploads (hash TEXT PRIMARY KEY, change INTEGER NOT NULL, version TEXT, at REAL);
    CREATE TABLE unindexed (key TEXT);
    CREATE TABLE notes (name TEXT PRIMARY KEY, value);
    CREATE TRIGGER added AFTER INSERT ON memories BEGIN INSERT INTO unindexed VALUES (new.key); END;
    CREATE TRIGGER changed AFTER UPDATE ON memories BEGIN INSERT INTO unindexed VALUES (new.key); END;
    CREATE TRIGGER removed AFTER DELETE ON memories BEGIN
        INSERT INTO unindexed VALUES (old.key);
        UPDATE changes SET reason = '', value = NULL WHERE hash = old.hash;
        UPDATE uploads SET change = 0 WHERE hash = old.hash;
        REPLACE INTO notes VALUES ('remains', random()); END;
"""


class Step(NamedTuple):
    """One value that a memory has had."""

    value: Any
    at: float
    reason: str = ""
    id: int = 0


@dataclass(frozen=True)
class Record:
    """A whole memory, as it moves between stores."""

    key: str
    steps: Sequence[Step]
    """Oldest first."""
    importance: float = 1.0
    expires: float | None = None
    kind: str = "semantic"
    source: str = "hermes"


class Upload(NamedTuple):
    """How far Bilinc has a memory."""

    change: int
    """The id of the last step that it has, or 0 if the memory has since been forgotten here."""
    version: str | None
    at: float | None


def hash_of(key: str) -> str:
    return digest(key, 32)


class MemoryFile(Table):
    def __init__(self, folder: Path | None, meaning: Meaning | None) -> None:
        """Without a folder it lives in memory, where an import is staged."""
        database = Database(folder and folder / FILE_NAME, [_TABLES], is_precious=True)
        super().__init__(PROFILE, database, INDEX_NAME, meaning)

    def exists(self) -> bool:
        return not self.path or self.path.exists()

    def record(self, key: str) -> Record | None:
        return next(self._records("key = ?", storable(key)), None)

    def records(self) -> list[Record]:
        """Oldest first."""
        return sorted(self._records("1"), key=lambda record: record.steps[-1].at)

    def find(self, keys: Iterable[str]) -> Memory | None:
        return next((memory for key in keys for memory in self._memories("key = ?", storable(key))), None)

    def memories(self, prefix: str = "") -> Iterator[Memory]:
        return self._memories("key >= ? AND key < ?", storable(prefix), f"{storable(prefix)}\U0010ffff")

    def history(self, key: str, limit: int | None) -> History:
        changes, before = [], None
        statement = "SELECT action, at, reason, value FROM changes WHERE hash = ? ORDER BY id"
        for action, at, reason, value in self._select(statement, hash_of(key)):
            after = value and json.loads(value)
            changes.append(Change(action, datetime.fromtimestamp(at, UTC), reason, before, after))
            before = after
        return History(changes[::-1][:limit], len(changes) > (limit or len(changes)))

    def pasts(self) -> Iterator[tuple[str, str]]:
        for record in self._records("1"):
            for step in record.steps:
                yield from (
                    (record.key, t) for t in (text_of(step.value), cues_of(step.value), step.reason) if t
                )

    def append(self, record: Record) -> int:
        """Add the record's steps to what its key holds, and return the last one's id."""
        key, latest = storable(record.key), record.steps[-1]
        space = Space.holding(PROFILE, key)
        assert space
        with self.opened(writing=True) as db:
            self._remove_expired(db)
            is_new = not self.rows([key])
            for number, step in enumerate(record.steps):
                action = "created" if is_new and not number else "changed"
                change = (hash_of(key), action, step.at, storable(step.reason), json.dumps(step.value))
                last = db.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", change).lastrowid
            text, cues, kind, source = map(
                storable, (text_of(latest.value), cues_of(latest.value), record.kind, record.source)
            )
            row = (key, space.label, text, latest.at, str(last), record.importance, record.expires)
            db.execute(
                "INSERT INTO memories VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT (key)"
                " DO UPDATE SET (text, updated, version, importance, cues) = (?3, ?4, ?5, ?6, ?8)",
                (*row, cues, kind, source, hash_of(key)),
            )
        return last or 0

    def forget(self, key: str) -> None:
        """Its key, values and reasons go. The dates of its changes stay."""
        with self.opened(writing=True) as db:
            db.execute("DELETE FROM memories WHERE key = ?", (storable(key),))
            change = (hash_of(key), time.time())
            db.execute("INSERT INTO changes VALUES (NULL, ?, 'forgotten', ?, '', NULL)", change)

    def purge(self, keys: Collection[str]) -> bool:
        """Whether there was anything."""
        with self.opened(writing=True) as db:
            db.execute(f"DELETE FROM memories WHERE key {AMONG}", (as_list(keys),))
            return (
                db.execute(f"DELETE FROM changes WHERE hash {AMONG}", (as_list(map(hash_of, keys)),)).rowcount
                > 0
            )

    def rename(self, key: str, new_key: str) -> Record | None:
        with self.opened(writing=True):
            if record := self.record(key):
                self.append(replace(record, key=new_key))
                self.erase_uploaded([key])
            return record and self.record(new_key)

    def edition(self) -> object:
        """It differs after any write."""
        return self._select("SELECT count(*), max(id) FROM changes")

    def upload(self, key: str) -> Upload | None:
        rows = self._select("SELECT change, version, at FROM uploads WHERE hash = ?", hash_of(key))
        return Upload(*rows[0]) if rows else None

    def note_upload(self, key: str, upload: Upload | None) -> None:
        with self.opened(writing=True) as db:
            db.execute("DELETE FROM uploads WHERE hash = ?", (hash_of(key),))
            if upload:
                # It may have been forgotten while it was on its way.
                still = "coalesce((SELECT id FROM changes WHERE id = ? AND value NOT NULL), 0)"
                db.execute(f"INSERT INTO uploads VALUES (?, {still}, ?, ?)", (hash_of(key), *upload))

    def erase_uploaded(self, hosted_keys: Iterable[str]) -> None:
        """Bilinc has forgotten these."""
        for key in self.rows(moved(key, PROFILE) for key in hosted_keys):
            with self.opened(writing=True):
                self.purge([key])
                self.note_upload(key, None)

    def _records(self, condition: str, *values: object) -> Iterator[Record]:
        steps: dict[tuple[Any, ...], list[Step]] = {}
        for *memory, value, at, reason, number in self._select(
            "SELECT key, importance, expires, kind, source, value, at, reason, id FROM memories"
            f" CROSS JOIN changes USING (hash) WHERE {condition} AND {IS_LIVE} AND value NOT NULL"
            " ORDER BY id",
            *values,
            time.time(),
        ):
            steps.setdefault(tuple(memory), []).append(Step(json.loads(value), at, reason, number))
        return (Record(key, found, *details) for (key, *details), found in steps.items())

    def _memories(self, condition: str, *values: object) -> Iterator[Memory]:
        for record in self._records(condition, *values):
            first, latest = record.steps[0], record.steps[-1]
            fields = {
                "key": record.key,
                "memoryType": record.kind,
                "importance": record.importance,
                "source": record.source,
                "createdAt": iso(first.at),
                "updatedAt": iso(latest.at),
                "entryVersion": str(latest.id),
                "value": latest.value,
            }
            yield Memory.of(fields | ({"expiresAt": iso(record.expires)} if record.expires else {}))

    def _remove_expired(self, db: sqlite3.Connection) -> None:
        expired = db.execute("SELECT key FROM memories WHERE text NOT NULL AND expires <= ?", (time.time(),))
        if keys := [key for (key,) in expired]:
            self.purge(keys)

    def _describe(self, error: sqlite3.Error) -> str:
        return super()._describe(error) + f". {REMEDY}" * is_damage(error)
