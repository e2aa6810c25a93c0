# Generated from shared/runtime/search/index_file.py by `nox -s vendor`. Do not edit.
"""The SQLite database under an index. It is private, and a damaged or outdated one starts again."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..storage.files import locked, private

_LAYOUT = "2"
_TABLES = """
    CREATE TABLE items(id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, text, label, grp TEXT,
        scope TEXT, who TEXT, at REAL, data, terms, label_terms);
    CREATE INDEX items_by_group ON items(grp);
    CREATE INDEX items_by_time ON items(at, scope, who);
    CREATE VIRTUAL TABLE words USING fts5(terms, label_terms, content=items, content_rowid=id,
        tokenize=ascii);
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
    CREATE TABLE stamps(grp TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
    CREATE TABLE vectors(serial INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER UNIQUE, vector BLOB);
    CREATE TABLE state(version, items, terms, has_remains, model, edition);
"""


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a full disk or a busy file, which starting again would not mend."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "no such table" in str(error)


class Outdated(sqlite3.DatabaseError):
    """The file was written for another layout, or another version of its source."""


class IndexFile:
    def __init__(self, path: Path | None, version: str) -> None:
        self.path = path
        self._version = f"{_LAYOUT}:{version}"
        self._thread = threading.local()
        self._memory: sqlite3.Connection | None = None
        self._memory_lock = threading.RLock()

    @property
    def is_open(self) -> bool:
        """Whether this thread is inside ``connection``."""
        return getattr(self._thread, "db", None) is not None

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Each use opens the file anew, so that readers never queue and a replaced file is noticed."""
        if self.is_open:
            yield self._thread.db
            return
        with self._on_disk(self.path) if self.path else self._in_memory() as db:
            self._thread.db = db
            try:
                yield db
            finally:
                self._thread.db = None

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with self.connection() as db:
            if db.in_transaction:
                yield db
                return
            db.execute(f"BEGIN {kind}")
            with db:
                yield db

    def discard(self) -> None:
        with self._memory_lock:
            self._memory = None
        if self.path:
            for suffix in ("-wal", "-shm", ""):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def _in_memory(self) -> Iterator[sqlite3.Connection]:
        with self._memory_lock:
            if self._memory is None:
                self._memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                self._memory.execute("PRAGMA temp_store=MEMORY")
                self._create(self._memory)
            yield self._memory

    @contextmanager
    def _on_disk(self, path: Path) -> Iterator[sqlite3.Connection]:
        if not path.exists() or not path.stat().st_size:
            self._create_file(path)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous=NORMAL")
            db.execute("PRAGMA cache_size=-16000")
            if db.execute("SELECT version FROM state").fetchone() != (self._version,):
                raise Outdated
            yield db

    def _create_file(self, path: Path) -> None:
        """The file appears whole, so that another process never mistakes a new one for a damaged one."""
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(path.with_name(f"{path.name}.lock")):
            if path.exists() and path.stat().st_size:
                return
            self.discard()
            draft = path.with_name(f"{path.name}.new")
            os.close(private(str(draft), os.O_WRONLY | os.O_CREAT | os.O_TRUNC))
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                self._create(db)
                db.execute("PRAGMA journal_mode=WAL")
            draft.replace(path)

    def _create(self, db: sqlite3.Connection) -> None:
        db.executescript(f"BEGIN; {_TABLES}")
        db.execute("INSERT INTO state VALUES (?, 0, 0, 0, '', random())", (self._version,))
        db.execute("COMMIT")
