# Generated from shared/runtime/storage/database.py by `nox -s vendor`. Do not edit.
"""A private SQLite file with a checked format. A precious one is never replaced; any other starts again."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from .files import locked, write_atomically

Step = str | Callable[[sqlite3.Connection], object]
"""What leads from one format to the next: SQL statements, or a function."""


class NewerFormat(sqlite3.NotSupportedError):
    """A later release wrote the file."""


class Unrecognised(sqlite3.DatabaseError):
    """The file is empty, or is not the database that belongs there."""


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a full disk or a busy file, which starting again would not mend."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    is_broken = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "no such table" in str(error)
    return is_broken or isinstance(error, Unrecognised)


class Database:
    """Format *n* is the first *n* of ``steps``. A new file takes them all, so there is one way to each.

    Each use opens the file anew, so that readers never queue and a replaced file is noticed. Uses nest within
    a thread. Without a path the database lives in memory. Failures are ``sqlite3.Error`` or ``OSError``.
    """

    def __init__(
        self,
        path: Path | None,
        steps: Sequence[Step],
        *,
        is_precious: bool,
        pragmas: Sequence[str] = (),
        patience: float = 20,
        check: Callable[[sqlite3.Connection], object] = id,
    ) -> None:
        """``check`` may raise to leave a file as it was before its migration."""
        self.path = path
        self._steps, self._is_precious, self._patience, self._check = steps, is_precious, patience, check
        durability = f"synchronous = {'FULL' if is_precious else 'NORMAL'}"
        self._pragmas = ("secure_delete = ON", "temp_store = MEMORY", durability, *pragmas)
        self._thread = threading.local()
        self._memory: sqlite3.Connection | None = None
        self._memory_lock = threading.RLock()

    @property
    def is_open(self) -> bool:
        """Whether this thread is inside ``connection``."""
        return getattr(self._thread, "db", None) is not None

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Each statement commits by itself."""
        if self.is_open:
            yield self._thread.db
            return
        try:
            with self._opened(self.path) if self.path else self._in_memory() as db:
                self._thread.db = db
                yield db
        except sqlite3.Error as error:
            if is_damage(error) and not self._is_precious:
                self.discard()
            raise
        finally:
            self._thread.db = None

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        """All or nothing. A reader passes ``DEFERRED``."""
        with self.connection() as db:
            if db.in_transaction:
                yield db
                return
            db.execute(f"BEGIN {kind}")
            with db:
                yield db

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """This thread's uses within it share one connection, since opening costs more than most queries."""
        self._thread.kept = []
        try:
            yield
        finally:
            self._let_go()
            self._thread.kept = None

    def discard(self) -> None:
        self._let_go()
        with self._memory_lock:
            self._memory = None
        for suffix in ("-wal", "-shm", "-journal", "") if self.path else ():
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _let_go(self) -> None:
        if kept := getattr(self._thread, "kept", None):
            kept.pop().close()

    @contextmanager
    def _opened(self, path: Path) -> Iterator[sqlite3.Connection]:
        kept = getattr(self._thread, "kept", None)
        with ExitStack() as stack:
            yield stack.enter_context(closing(db := kept.pop() if kept else self._open(path)))
            if kept is not None:
                stack.pop_all()
                kept.append(db)

    @contextmanager
    def _in_memory(self) -> Iterator[sqlite3.Connection]:
        with self._memory_lock:
            self._memory = self._memory or self._new()
            yield self._memory

    def _open(self, path: Path) -> sqlite3.Connection:
        try:
            return self._open_as_it_is(path)
        except sqlite3.Error as error:
            if self._is_precious or not (is_damage(error) or isinstance(error, NewerFormat)):
                raise
        self.discard()
        return self._open_as_it_is(path)

    def _open_as_it_is(self, path: Path) -> sqlite3.Connection:
        if not path.exists():
            self._create(path)
        uri = f"{path.absolute().as_uri()}?mode=rw"
        db = sqlite3.connect(uri, uri=True, timeout=self._patience, isolation_level=None)
        try:
            if not (version := _version_of(db)):
                raise Unrecognised("it is empty, or another program's")
            if version > len(self._steps):
                raise NewerFormat("a newer version of the plugin wrote it. Update the plugin")
            for pragma in self._pragmas:
                db.execute(f"PRAGMA {pragma}")
            if version < len(self._steps):
                self._migrate(db)
        except BaseException:
            db.close()
            raise
        return db

    def _create(self, path: Path) -> None:
        """The file appears whole, so an empty one is always damage."""
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(path.with_name(f"{path.name}.lock")), closing(self._new()) as db:
            if not path.exists():
                write_atomically(path, db.serialize())

    def _new(self) -> sqlite3.Connection:
        db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA temp_store = MEMORY")
        self._migrate(db)
        return db

    def _migrate(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN IMMEDIATE")
        with db:
            for step in self._steps[(before := _version_of(db)) :]:
                _take(step, db)
            db.execute(f"PRAGMA user_version = {len(self._steps)}")
            if before:
                self._check(db)


def read_only(path: Path) -> closing[sqlite3.Connection]:
    """Another program's database."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))


def scratch() -> closing[sqlite3.Connection]:
    """For more than fits in memory. It lies in a private file, which even a kill does not leave behind."""
    db = sqlite3.connect("")
    db.execute("PRAGMA journal_mode = OFF")
    return closing(db)


def _version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _take(step: Step, db: sqlite3.Connection) -> None:
    if callable(step):
        step(db)
        return
    statement = ""  # executescript would commit first.
    for piece in step.split(";"):
        if sqlite3.complete_statement(statement := f"{statement}{piece};"):
            db.execute(statement)
            statement = ""
