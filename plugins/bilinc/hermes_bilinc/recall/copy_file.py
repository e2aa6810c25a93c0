"""The SQLite file of the local copy. Bilinc holds all that it does, so a damaged one starts again."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._shared.search.index_file import is_damage
from .._shared.storage.files import private

_LAYOUT = 1
_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS memories (
        key TEXT PRIMARY KEY, space TEXT, text TEXT, updated REAL, version TEXT, importance REAL,
        expires REAL, listed REAL, standing TEXT);
    CREATE INDEX IF NOT EXISTS by_listed ON memories (listed);
    CREATE INDEX IF NOT EXISTS by_importance ON memories (space, importance);
    CREATE INDEX IF NOT EXISTS by_standing ON memories (standing);
    CREATE INDEX IF NOT EXISTS by_expiry ON memories (expires) WHERE text NOT NULL;
    CREATE TABLE IF NOT EXISTS unindexed (key TEXT);
    CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value);
    CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON memories WHEN new.text NOT NULL BEGIN
        INSERT INTO unindexed VALUES (new.key); END;
    CREATE TRIGGER IF NOT EXISTS changed AFTER UPDATE ON memories WHEN old.text IS NOT new.text BEGIN
        INSERT INTO unindexed VALUES (new.key);
        INSERT INTO notes SELECT 'remains', 1 WHERE NOT EXISTS (SELECT 1 FROM notes WHERE name = 'remains');
    END;
    CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON memories BEGIN
        INSERT INTO unindexed VALUES (old.key);
        REPLACE INTO notes VALUES ('remains', 1); END;
    PRAGMA user_version = {_LAYOUT};
    COMMIT;
"""

logger = logging.getLogger(__name__)


class CopyError(OSError):
    """The local copy cannot be used just now."""


class CopyFile:
    """Without a path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None
        self._opened: object = None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._connection()
            except sqlite3.Error as error:
                if is_damage(error):
                    logger.info("The local copy %s is damaged, and will be fetched again", self.path)
                    self.discard()
                raise CopyError(f"{self.path or 'the local copy'} cannot be used: {error}") from None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as db:
            if db.in_transaction:
                yield db
                return
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    def check(self) -> None:
        with self.reading() as db:
            if db.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                self.discard()
                raise CopyError(f"{self.path} was damaged, and has been emptied")

    def discard(self) -> None:
        with self._lock:
            self._close()
            for suffix in ("", "-journal") if self.path else ():
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _connection(self) -> sqlite3.Connection:
        if self._db and (self._db.in_transaction or self._opened == self._identity()):
            return self._db
        self._close()
        if self.path and not self.path.exists():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            open(self.path, "ab", opener=private).close()
        db = self._db = sqlite3.connect(
            self.path or ":memory:", isolation_level=None, check_same_thread=False
        )
        db.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY")
        if db.execute("PRAGMA user_version").fetchone() != (_LAYOUT,):
            db.executescript(_TABLES)
        self._opened = self._identity()
        return db

    def _identity(self) -> object:
        """It differs once the file has been deleted or replaced."""
        try:
            return self.path.stat().st_ino if self.path else "memory"
        except FileNotFoundError:
            return "gone"

    def _close(self) -> None:
        if self._db:
            self._db.close()
        self._db = self._opened = None
