"""The table that recall reads, and its search index. The local store and the copy of Bilinc each have one."""

import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from .._shared.search.index import Index
from .._shared.search.index_query import AMONG, as_list
from .._shared.search.meaning import Meaning
from .._shared.search.ranking import Item
from .._shared.storage.database import Database
from ..memories.errors import FileError
from ..memories.records import PINNED, Memory
from ..memories.spaces import CAPTURED, MIRRORED, Space

IS_LIVE = "text NOT NULL AND (expires IS NULL OR expires > ?)"
_INDEXED_AT_ONCE = 200
_STAMP = "indexed"


@dataclass(frozen=True)
class Row:
    key: str
    space: str | None
    text: str | None = None
    updated: float | None = None
    version: str | None = None
    importance: float | None = None
    expires: float | None = None
    cues: str = ""
    listed: float | None = None
    """When Bilinc says that it last changed. None if Bilinc has not listed it."""
    standing: Literal["listed", "queued", "sent"] = "listed"
    """A write that was sent may have been masked or refused, so Bilinc has yet to say what it holds."""

    @property
    def memory(self) -> Memory:
        updated = None if self.updated is None else datetime.fromtimestamp(self.updated, UTC)
        known = (self.key, self.text or "", updated, self.version, self.importance, self.cues)
        return Memory(*known, is_queued=self.standing == "queued")

    @property
    def is_live(self) -> bool:
        return self.text is not None and (self.expires is None or self.expires > time.time())


def item_of(space: Space, key: str, text: str, cues: str) -> Item:
    """A name that somebody chose says what the memory is about, so it is searched with the text."""
    home = Space.holding(space.profile, key) or space
    name = home.name(key) or ""
    subject = "" if name.startswith((CAPTURED, MIRRORED)) else " ".join(re.findall(r"[^\W\d_]{2,}", name))
    told = f"{text} ({cues})" if cues else text
    return Item(key, f"{subject}: {told}" if subject else told, scope=home.label)


class Table:
    """Its database has ``memories``, ``notes``, and ``unindexed``, which triggers fill with changed keys.

    A trigger also sets the note ``remains`` when words are to leave the files.
    """

    columns = "key, space, text, updated, version, importance, expires, cues"

    def __init__(self, profile: str, database: Database, index_name: str, meaning: Meaning | None) -> None:
        self.profile, self.database, self.meaning = profile, database, meaning
        self.path = database.path
        self.index = Index(self.path and self.path.with_name(index_name), "1", meaning=meaning)

    @contextmanager
    def opened(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        is_outermost = not self.database.is_open
        try:
            with self.database.transaction() if writing else self.database.connection() as db:
                yield db
        except sqlite3.Error as error:
            if not is_outermost:
                raise
            raise FileError(self._describe(error)) from None

    def check(self) -> None:
        """Read all of it, and raise FileError for any damage."""
        with self.opened() as db:
            if db.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                damage = sqlite3.DatabaseError("it is damaged")
                damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
                raise damage

    def note(self, name: str) -> Any:
        rows = self._select("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else None

    def set_notes(self, **notes: object) -> None:
        with self.opened(writing=True) as db:
            db.executemany("REPLACE INTO notes VALUES (?, ?)", notes.items())

    def rows(self, keys: Iterable[str]) -> dict[str, Row]:
        return {row.key: row for row in self._rows(f"key {AMONG}", as_list(keys))}

    def live_rows(self) -> list[Row]:
        """Those of every space, oldest first."""
        return self._rows(f"{IS_LIVE} ORDER BY updated", time.time())

    def pinned(self, space: Space) -> list[Memory]:
        condition = f"space {AMONG} AND importance BETWEEN ? AND ? AND {IS_LIVE} ORDER BY updated DESC"
        rows = self._rows(condition, as_list(space.labels), PINNED - 0.00005, PINNED + 0.00005, time.time())
        return [row.memory for row in rows]

    def newest(self, space: Space, limit: int = -1, skipping: int = 0) -> list[Memory]:
        """Facts first, and then captured turns."""
        order = "instr(key, ?) > 0, updated DESC, key LIMIT ? OFFSET ?"
        values = (as_list(space.labels), time.time(), CAPTURED, limit, skipping)
        return [row.memory for row in self._rows(f"space {AMONG} AND {IS_LIVE} ORDER BY {order}", *values)]

    def size(self, space: Space | None = None) -> int:
        counted, now = f"SELECT count(*) FROM memories WHERE {IS_LIVE}", time.time()
        if space:
            return int(self._select(f"{counted} AND space {AMONG}", now, as_list(space.labels))[0][0])
        return int(self._select(counted, now)[0][0])

    def expiries(self) -> dict[str, float]:
        return dict(self._select("SELECT key, expires FROM memories WHERE expires NOT NULL"))

    def next_expiry(self) -> float:
        [[soonest]] = self._select("SELECT min(expires) FROM memories WHERE text NOT NULL")
        return float("inf") if soonest is None else float(soonest)

    def is_indexed(self) -> bool:
        with self.opened():
            return self._knows_index() and not self._select("SELECT 1 FROM unindexed LIMIT 1")

    def update_index(self, *, newest_only: bool = False) -> None:
        while not self.is_indexed():
            # The table stays locked, so that no other process puts an older text into the index.
            with self.opened(writing=True) as db, self.index.batch():
                if not self._knows_index():
                    db.executemany("INSERT INTO unindexed VALUES (?)", zip(self.index.keys()))
                    db.execute("INSERT INTO unindexed SELECT key FROM memories ORDER BY updated")
                due = self._select(
                    "SELECT rowid, key FROM unindexed ORDER BY 1 DESC LIMIT ?", _INDEXED_AT_ONCE
                )
                rows = [row for row in self.rows(key for _, key in due).values() if row.text is not None]
                self.index.remove({key for _, key in due} - {row.key for row in rows})
                self.index.put(item_of(Space(self.profile), r.key, r.text or "", r.cues) for r in rows)
                db.execute(f"DELETE FROM unindexed WHERE rowid {AMONG}", (as_list(row for row, _ in due),))
                self.index.replace(_STAMP, [], stamp := os.urandom(8).hex())
                self.set_notes(**{_STAMP: stamp})
            if newest_only:
                return

    def tidy(self, *, with_index: bool = True) -> None:
        """Leave no byte of what has gone or expired, and mend an index that does not match."""
        if self.next_expiry() <= time.time():
            with self.opened(writing=True) as db:
                self._remove_expired(db)
        remains = self.note("remains")
        if with_index:
            self.update_index()
        if remains:
            if with_index:
                self.index.scrub()
            with self.opened() as db:
                db.execute("VACUUM")
                db.execute("DELETE FROM notes WHERE name = 'remains' AND value = ?", (remains,))

    def _knows_index(self) -> bool:
        """False for an index that was lost, made anew, or restored from another moment."""
        stamp = self.note(_STAMP)
        return stamp is not None and self.index.stamps().get(_STAMP) == stamp

    def _remove_expired(self, db: sqlite3.Connection) -> None:
        db.execute(
            "UPDATE memories SET text = NULL, cues = '' WHERE text NOT NULL AND expires <= ?", (time.time(),)
        )

    def _describe(self, error: sqlite3.Error) -> str:
        return f"{self.path or 'the local copy'} cannot be used: {error}"

    def _rows(self, condition: str, *values: object) -> list[Row]:
        return [
            Row(*r) for r in self._select(f"SELECT {self.columns} FROM memories WHERE {condition}", *values)
        ]

    def _select(self, statement: str, *values: object) -> Sequence[Any]:
        with self.opened() as db:
            return db.execute(statement, values).fetchall()
