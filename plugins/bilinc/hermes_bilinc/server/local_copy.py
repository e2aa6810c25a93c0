"""The profile's memories as Bilinc last listed them, with the queued writes applied, and their index.

Each key that Bilinc lists has a row, so that counting rows shows whether anything was forgotten. A row has
no text once it has expired or its removal is queued. Another profile's has only a hash of its key.
"""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from .._shared.search.index_query import AMONG, as_list, storable
from .._shared.search.meaning import Meaning
from .._shared.storage.database import Database
from ..memories.records import Memory, cues_of, text_of
from ..memories.spaces import CAPTURED, Space, digest
from ..memories.writes import Write
from ..recall.table import Row, Table

COPY_NAME, INDEX_NAME = "copy.db", "index.db"
_TABLES = """
    CREATE TABLE memories (
        key TEXT PRIMARY KEY, space TEXT, text TEXT, updated REAL, version TEXT, importance REAL,
        expires REAL, listed REAL, standing TEXT);
    CREATE INDEX by_listed ON memories (listed);
    CREATE INDEX by_importance ON memories (space, importance);
    CREATE INDEX by_standing ON memories (standing);
    CREATE INDEX by_expiry ON memories (expires) WHERE text NOT NULL;
    CREATE TABLE unindexed (key TEXT);
    CREATE TABLE notes (name TEXT PRIMARY KEY, value);
    CREATE TRIGGER added AFTER INSERT ON memories WHEN new.text NOT NULL BEGIN
        INSERT INTO unindexed VALUES (new.key); END;
    CREATE TRIGGER removed AFTER DELETE ON memories BEGIN
        INSERT INTO unindexed VALUES (old.key);
        REPLACE INTO notes VALUES ('remains', 1); END;
"""
_CUES = """
    ALTER TABLE memories ADD COLUMN cues TEXT NOT NULL DEFAULT '';
    DROP TRIGGER IF EXISTS changed;
    CREATE TRIGGER changed AFTER UPDATE ON memories
    WHEN (old.text, old.cues) IS NOT (new.text, new.cues) BEGIN
        INSERT INTO unindexed VALUES (new.key);
        DELETE FROM notes WHERE name = 'remains';
        INSERT INTO notes VALUES ('remains', random()); END;
"""


def erase(folder: Path) -> None:
    for name in (COPY_NAME, INDEX_NAME):
        for file in folder.glob(f"{name}*"):
            file.unlink(missing_ok=True)


class LocalCopy(Table):
    """Bilinc holds all that it does, so one that is damaged or of an unknown format starts again."""

    columns = f"{Table.columns}, listed, standing"

    def __init__(self, profile: str, folder: Path | None, meaning: Meaning | None) -> None:
        """Without a folder, everything stays in memory."""
        database = Database(folder and folder / COPY_NAME, [_TABLES, _CUES], is_precious=False)
        super().__init__(profile, database, INDEX_NAME, meaning)
        self.capture_seconds = 30 * 86_400.0
        """How long a captured turn lasts, where its own write is not known."""
        self.on_gone: Callable[[Collection[str]], object] = len
        """It is told the keys that Bilinc no longer holds."""

    def belong_to(self, account: str) -> None:
        """Start again if this is the copy of another account or profile."""
        if (known := self.note("account")) != (wanted := f"{account} {self.profile}"):
            if known:
                self.index.clear()
                self.database.discard()
            self.set_notes(account=wanted)

    def listed(self, after: float, before: float) -> dict[str, float]:
        """The time of each row that Bilinc has listed in a period."""
        return dict(
            self._select("SELECT key, listed FROM memories WHERE listed > ? AND listed < ?", after, before)
        )

    def count_listed(self) -> int:
        return int(self._select("SELECT count(listed) FROM memories")[0][0])

    def sent(self) -> list[str]:
        return [row.key for row in self._rows("standing = 'sent'")]

    def store(self, memories: Collection[Memory], *, were_recalled: bool = False) -> set[str]:
        """Take in what Bilinc says, and return the rows' keys. What it recalls has not expired."""
        told = [self._row_of(memory) for memory in memories]
        with self.opened(writing=True) as db:
            known = self.rows(row.key for row in told)
            for row in told:
                old = known.get(row.key)
                if (new := _merged(old, row, were_recalled) if old else row) != old:
                    _save(db, new)
        self.update_index()
        return {row.key for row in told}

    def drop(self, keys: Collection[str]) -> None:
        """Bilinc no longer holds these."""
        self.on_gone(keys)
        with self.opened(writing=True) as db:
            listed = (as_list(keys),)
            db.execute(f"DELETE FROM memories WHERE key {AMONG} AND standing != 'queued'", listed)
            db.execute(f"UPDATE memories SET listed = NULL WHERE key {AMONG}", listed)

    def expire(self, keys: Iterable[str]) -> None:
        with self.opened(writing=True) as db:
            db.execute(f"UPDATE memories SET expires = 0 WHERE key {AMONG}", (as_list(keys),))

    def follow(self, waiting: Collection[Write]) -> None:
        """Show what the queued writes will do, and note which have left the queue."""
        if not (waiting or self._rows("standing = 'queued' LIMIT 1")):
            return
        with self.opened(writing=True) as db:
            known = self.rows(key for write in waiting for key in write.keys)
            rows, touched = dict(known), set()
            for write in waiting:
                if row := self._after(write, rows):
                    rows[row.key] = row
                    touched.add(row.key)
            for key in touched:
                if (row := replace(rows[key], standing="queued")) != known.get(key):
                    _save(db, row)
            sent = f"UPDATE memories SET standing = 'sent' WHERE standing = 'queued' AND key NOT {AMONG}"
            db.execute(sent, (as_list(touched),))
        self.update_index()

    def apply(self, write: Write) -> None:
        """Bilinc has confirmed a write."""
        with self.opened(writing=True) as db:
            row = self._after(write, self.rows(write.keys))
            if row and write.action == "forget":
                db.execute("DELETE FROM memories WHERE key = ?", (row.key,))
            elif row and row.standing != "queued":  # Else it shows this write already, or a later one.
                _save(db, replace(row, standing="sent"))
        self.update_index()

    def _row_of(self, memory: Memory) -> Row:
        updated = memory.updated.timestamp() if memory.updated else None
        if not (space := Space.holding(self.profile, memory.key)):
            return Row(digest(memory.key, 32), None, listed=updated or 0.0)
        expires = memory.time_of("expiresAt", "expires_at")
        if expires is None and (space.name(memory.key) or "").startswith(CAPTURED):
            expires = (
                memory.time_of("createdAt", "created_at") or updated or time.time()
            ) + self.capture_seconds
        importance = float(memory.importance) if isinstance(memory.importance, int | float) else None
        version = memory.version and str(memory.version)
        key, text, cues = map(storable, (memory.key, memory.text, memory.cues))
        return Row(key, space.label, text, updated, version, importance, expires, cues, updated or 0.0)

    def _after(self, write: Write, rows: dict[str, Row]) -> Row | None:
        """The row that a write makes, if it makes one."""
        if not (space := Space.holding(self.profile, write.key)):
            return None
        old = next((rows[key] for key in write.keys if key in rows), None)
        row = old or Row(write.key, space.label)
        if write.action == "forget":
            return replace(row, text=None, cues="")
        importance = write.importance_after(row.memory)
        if write.value is None:
            return old and replace(old, importance=importance)
        if write.action == "create" and row.text is not None and row.standing != "queued":
            return None  # Bilinc will refuse it, or has it already.
        expires = write.queued_at + write.options["ttl"] if "ttl" in write.options else row.expires or None
        text = None if expires and expires <= time.time() else storable(text_of(write.value))
        cues = storable(cues_of(write.value_after(row.memory))) if text else ""
        return replace(
            row, text=text, cues=cues, updated=write.queued_at, importance=importance, expires=expires
        )


def _merged(old: Row, new: Row, was_recalled: bool) -> Row:
    if old.standing == "queued":
        return replace(old, listed=new.listed)
    if old.expires is None or old.expires > time.time():
        return replace(new, expires=old.expires or new.expires)
    # Bilinc goes on listing what has expired.
    is_same = old.standing == "sent" or (old.listed or old.version) == (new.listed or new.version)
    return replace(new, text=None, cues="", expires=old.expires) if is_same and not was_recalled else new


def _save(db: sqlite3.Connection, row: Row) -> None:
    db.execute(
        f"INSERT INTO memories ({LocalCopy.columns}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)"
        " ON CONFLICT (key) DO UPDATE"
        " SET (text, updated, version, importance, expires, cues, listed, standing)"
        " = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
        tuple(vars(row).values()),
    )
