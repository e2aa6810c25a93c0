"""The profile's memories as Bilinc last listed them, with the queued writes applied, and their index.

Each key that Bilinc lists has a row, so that counting rows shows whether anything was forgotten. A row has
no text once it has expired or its removal is queued. Another profile's has only a hash of its key.
"""

import re
import sqlite3
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from .._shared.search.index import Index, Item
from .._shared.search.index_query import AMONG, as_list, storable
from .._shared.search.meaning import Meaning
from ..server.delivery import importance_after
from ..server.outbox import Write
from ..server.records import PINNED, Memory, text_of
from ..server.spaces import CAPTURED, MIRRORED, Space, digest
from .copy_file import CopyFile

COPY_NAME, INDEX_NAME = "copy.db", "index.db"
_INDEXED_AT_ONCE = 200
_IS_LIVE = "text NOT NULL AND (expires IS NULL OR expires > ?)"


@dataclass(frozen=True)
class Row:
    key: str
    space: str | None
    text: str | None = None
    updated: float | None = None
    version: str | None = None
    importance: float | None = None
    expires: float | None = None
    listed: float | None = None
    """When Bilinc says that it last changed. None if Bilinc has not listed it."""
    standing: Literal["listed", "queued", "sent"] = "listed"
    """A write that was sent may have been masked or refused, so Bilinc has yet to say what it holds."""

    @property
    def memory(self) -> Memory:
        updated = None if self.updated is None else datetime.fromtimestamp(self.updated, UTC)
        is_queued = self.standing == "queued"
        return Memory(self.key, self.text or "", updated, self.version, self.importance, is_queued=is_queued)


def item_of(space: Space, key: str, text: str) -> Item:
    """A name that somebody chose says what the memory is about, so it is searched with the text."""
    name = space.name(key) or ""
    subject = "" if name.startswith((CAPTURED, MIRRORED)) else " ".join(re.findall(r"[^\W\d_]{2,}", name))
    return Item(key, f"{subject}: {text}" if subject else text, scope=space.label)


def erase(folder: Path) -> None:
    for name in (COPY_NAME, INDEX_NAME):
        for file in folder.glob(f"{name}*"):
            file.unlink(missing_ok=True)


class LocalCopy:
    def __init__(self, profile: str, folder: Path | None, meaning: Meaning | None = None) -> None:
        """Without a folder, everything stays in memory."""
        self.profile, self.meaning = profile, meaning
        self.file = CopyFile(folder / COPY_NAME if folder else None)
        self.index = Index(folder / INDEX_NAME if folder else None, "1", meaning=meaning)
        self.capture_seconds = 30 * 86_400.0
        """How long a captured turn lasts, where its own write is not known."""

    def note(self, name: str) -> Any:
        return next(
            (value for (value,) in self._select("SELECT value FROM notes WHERE name = ?", name)), None
        )

    def set_notes(self, **notes: object) -> None:
        with self.file.writing() as db:
            db.executemany("REPLACE INTO notes VALUES (?, ?)", notes.items())

    def belong_to(self, account: str) -> None:
        """Start again if this is the copy of another account, or of a profile that has been renamed."""
        if (known := self.note("account")) != (wanted := f"{account} {self.profile}"):
            if known:
                self.index.clear()
                self.file.discard()
            self.set_notes(account=wanted)

    def rows(self, keys: Iterable[str]) -> dict[str, Row]:
        return {row.key: row for row in self._rows(f"key {AMONG}", as_list(keys))}

    def pinned(self, space: Space) -> list[Memory]:
        condition = f"space = ? AND importance BETWEEN ? AND ? AND {_IS_LIVE} ORDER BY updated DESC"
        rows = self._rows(condition, space.label, PINNED - 0.00005, PINNED + 0.00005, time.time())
        return [row.memory for row in rows]

    def newest(self, space: Space, limit: int = -1, skipping: int = 0) -> list[Memory]:
        """Facts first, and then captured turns."""
        order = "instr(key, ?) > 0, updated DESC, key LIMIT ? OFFSET ?"
        values = (space.label, time.time(), CAPTURED, limit, skipping)
        return [row.memory for row in self._rows(f"space = ? AND {_IS_LIVE} ORDER BY {order}", *values)]

    def size(self, space: Space | None = None) -> int:
        counted = f"SELECT count(*) FROM memories WHERE space = coalesce(?, space) AND {_IS_LIVE}"
        return int(self._select(counted, space and space.label, time.time())[0][0])

    def listed(self, after: float, before: float) -> dict[str, float]:
        """The time of each row that Bilinc has listed in a period."""
        return dict(
            self._select("SELECT key, listed FROM memories WHERE listed > ? AND listed < ?", after, before)
        )

    def count_listed(self) -> int:
        return int(self._select("SELECT count(listed) FROM memories")[0][0])

    def sent(self) -> list[str]:
        return [row.key for row in self._rows("standing = 'sent'")]

    def next_expiry(self) -> float:
        [[soonest]] = self._select("SELECT min(expires) FROM memories WHERE text NOT NULL")
        return float("inf") if soonest is None else float(soonest)

    def store(self, memories: Collection[Memory], *, were_recalled: bool = False) -> set[str]:
        """Take in what Bilinc says, and return the rows' keys. What it recalls has not expired."""
        told = [self._row_of(memory) for memory in memories]
        with self.file.writing() as db:
            known = self.rows(row.key for row in told)
            for row in told:
                old = known.get(row.key)
                if (new := _merged(old, row, were_recalled) if old else row) != old:
                    _save(db, new)
        self.update_index()
        return {row.key for row in told}

    def drop(self, keys: Iterable[str]) -> None:
        """Bilinc no longer holds these."""
        with self.file.writing() as db:
            listed = (as_list(keys),)
            db.execute(f"DELETE FROM memories WHERE key {AMONG} AND standing != 'queued'", listed)
            db.execute(f"UPDATE memories SET listed = NULL WHERE key {AMONG}", listed)

    def expire(self, keys: Iterable[str]) -> None:
        with self.file.writing() as db:
            db.execute(f"UPDATE memories SET expires = 0 WHERE key {AMONG}", (as_list(keys),))

    def follow(self, waiting: Collection[Write]) -> None:
        """Show what the queued writes will do, and note which have left the queue."""
        if not (waiting or self._rows("standing = 'queued' LIMIT 1")):
            return
        with self.file.writing() as db:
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
        with self.file.writing() as db:
            row = self._after(write, self.rows(write.keys))
            if row and write.action == "forget":
                db.execute("DELETE FROM memories WHERE key = ?", (row.key,))
            elif row and row.standing != "queued":  # Else it shows this write already, or a later one.
                _save(db, replace(row, standing="sent"))
        self.update_index()

    def update_index(self) -> None:
        while due := self._select(f"SELECT rowid, key FROM unindexed LIMIT {_INDEXED_AT_ONCE}"):
            # The copy stays locked, so that no other process puts an older text into the index.
            with self.file.writing() as db, self.index.batch():
                rows = [row for row in self.rows(key for _, key in due).values() if row.text is not None]
                self.index.remove({key for _, key in due} - {row.key for row in rows})
                self.index.put(item_of(Space(self.profile, r.space or ""), r.key, r.text or "") for r in rows)
                db.execute(f"DELETE FROM unindexed WHERE rowid {AMONG}", (as_list(row for row, _ in due),))

    def tidy(self) -> None:
        """Leave no byte of what has gone or expired, and mend an index that does not match."""
        if self.next_expiry() <= time.time():
            with self.file.writing() as db:
                db.execute(
                    "UPDATE memories SET text = NULL WHERE text NOT NULL AND expires <= ?", (time.time(),)
                )
        self.update_index()
        if self._select("SELECT count(text) FROM memories") != [(len(self.index),)]:
            with self.file.writing() as db:
                db.executemany("INSERT INTO unindexed VALUES (?)", zip(self.index.keys()))
                db.execute("INSERT INTO unindexed SELECT key FROM memories WHERE text NOT NULL")
            self.update_index()
        self.index.scrub()
        if self.note("remains"):
            with self.file.reading() as db:
                db.execute("VACUUM")
                db.execute("DELETE FROM notes WHERE name = 'remains'")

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
        key, text = storable(memory.key), storable(memory.text)
        return Row(key, space.label, text, updated, version, importance, expires, updated or 0.0)

    def _after(self, write: Write, rows: dict[str, Row]) -> Row | None:
        """The row that a write makes, if it makes one."""
        if not (space := Space.holding(self.profile, write.key)):
            return None
        old = next((rows[key] for key in write.keys if key in rows), None)
        row = old or Row(write.key, space.label)
        if write.action == "forget":
            return replace(row, text=None)
        importance = importance_after(write, row.memory)
        if write.value is None:
            return old and replace(old, importance=importance)
        if write.action == "create" and row.text is not None and row.standing != "queued":
            return None  # Bilinc will refuse it, or has it already.
        expires = write.queued_at + write.options["ttl"] if "ttl" in write.options else row.expires or None
        text = None if expires and expires <= time.time() else storable(text_of(write.value))
        return replace(row, text=text, updated=write.queued_at, importance=importance, expires=expires)

    def _rows(self, condition: str, *values: object) -> list[Row]:
        return [Row(*row) for row in self._select(f"SELECT * FROM memories WHERE {condition}", *values)]

    def _select(self, statement: str, *values: object) -> list[Any]:
        with self.file.reading() as db:
            return db.execute(statement, values).fetchall()


def _merged(old: Row, new: Row, was_recalled: bool) -> Row:
    if old.standing == "queued":
        return replace(old, listed=new.listed)
    if old.expires is None or old.expires > time.time():
        return replace(new, expires=old.expires or new.expires)
    # Bilinc goes on listing what has expired.
    is_same = old.standing == "sent" or (old.listed or old.version) == (new.listed or new.version)
    return replace(new, text=None, expires=old.expires) if is_same and not was_recalled else new


def _save(db: sqlite3.Connection, row: Row) -> None:
    db.execute(
        "INSERT INTO memories VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (key) DO UPDATE SET"
        " (text, updated, version, importance, expires, listed, standing) = (?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        tuple(vars(row).values()),
    )
