"""The database: the watch's state, the pages and the sealed letters, changed together or not at all."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from .._shared.files import locked, write_atomically
from ..book.pages import Page
from ..owner.refusal import Damaged, Refusal
from ..watch.state import State
from .archive import ARCHIVE, Archive, archive_of

T = TypeVar("T")

VERSION = 1
_STATE, _PAGE, _SEALED = TypeAdapter(State), TypeAdapter(Page), TypeAdapter(str)
_SCHEMA = f"""
CREATE TABLE watch (body BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE pages (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, is_draft INTEGER NOT NULL, written_at REAL NOT NULL,
    body BLOB NOT NULL, checksum INTEGER NOT NULL
);
CREATE INDEX pages_by_time ON pages (is_draft, written_at, kind);
CREATE TABLE letters (id TEXT PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL);
PRAGMA user_version = {VERSION};
"""
_PASSING_FAULTS = {
    sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
}  # fmt: skip


def _pack(adapter: TypeAdapter[T], value: T) -> tuple[bytes, int]:
    body = adapter.dump_json(value)
    return body, zlib.crc32(body)


def _unpack(adapter: TypeAdapter[T], row: tuple[object, object] | None) -> T:
    # SQLite would not notice a changed digit, and one digit of the silence is a month.
    if row is None or not isinstance(row[0], bytes) or zlib.crc32(row[0]) != row[1]:
        raise sqlite3.DatabaseError("a record is missing or fails its checksum")
    try:
        return adapter.validate_json(row[0])
    except ValidationError:
        raise sqlite3.DatabaseError("a record is not of the expected form") from None


class Records:
    """One transaction's view. Change ``state`` in place."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.state = _unpack(_STATE, db.execute("SELECT body, checksum FROM watch").fetchone())

    def pages(self, *, drafts: bool = False) -> list[Page]:
        rows = self._db.execute("SELECT body, checksum FROM pages WHERE is_draft = ?", (drafts,))
        return sorted((_unpack(_PAGE, row) for row in rows), key=lambda page: (page.day, page.written_at))

    def shared_pages(self) -> list[Page]:
        return [page for page in self.pages() if not page.kept_back]

    def written(self) -> list[tuple[str, float]]:
        return self._db.execute("SELECT kind, written_at FROM pages WHERE is_draft = 0").fetchall()

    def page(self, page_id: str) -> Page | None:
        row = self._db.execute("SELECT body, checksum FROM pages WHERE id = ?", (page_id,)).fetchone()
        return _unpack(_PAGE, row) if row else None

    def put_page(self, page: Page) -> None:
        row = (page.id, page.kind, page.is_draft, page.written_at, *_pack(_PAGE, page))
        self._db.execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)", row)

    def restore_page(self, page: Page) -> bool:
        """Add a page that is not here. One that was deleted comes back for the owner's eyes alone."""
        if self.page(page.id):
            return False
        page.kept_back |= page.id in self.state.removed
        self.put_page(page)
        return True

    def delete_page(self, page_id: str) -> None:
        self._db.execute("DELETE FROM pages WHERE id = ?", (page_id,))

    def sealed(self, letter_id: str) -> str:
        row = self._db.execute("SELECT body, checksum FROM letters WHERE id = ?", (letter_id,)).fetchone()
        return _unpack(_SEALED, row)

    def put_letter(self, letter_id: str, sealed: str) -> None:
        self._db.execute("REPLACE INTO letters VALUES (?, ?, ?)", (letter_id, *_pack(_SEALED, sealed)))

    def delete_letter(self, letter_id: str) -> None:
        self._db.execute("DELETE FROM letters WHERE id = ?", (letter_id,))

    def archive(self) -> Archive:
        sealed = {envelope.id: self.sealed(envelope.id) for envelope in self.state.envelopes}
        return archive_of(self.state, self.pages() + self.pages(drafts=True), sealed)

    def check(self) -> None:
        """Read every byte."""
        if self._db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        self.archive()


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "psychopomp.db"
        self.spare = folder / "spare.json"

    @property
    def exists(self) -> bool:
        """Whether there is, or once was, something to keep."""
        return self.path.exists() or self.spare.exists()

    @contextmanager
    def reading(self) -> Iterator[Records]:
        with self._connected() as db:
            db.execute("BEGIN")
            yield Records(db)

    @contextmanager
    def writing(self) -> Iterator[Records]:
        with self._connected() as db:
            db.execute("BEGIN IMMEDIATE")
            records = Records(db)
            before, kept_before = _pack(_STATE, records.state), _keepsakes(records.state)
            yield records
            # The spare goes first: it must never say that a carried or withdrawn letter is still waiting.
            if db.total_changes or _keepsakes(records.state) != kept_before:
                write_atomically(self.spare, ARCHIVE.dump_json(records.archive()))
            if (after := _pack(_STATE, records.state)) != before:
                db.execute("UPDATE watch SET body = ?, checksum = ?", after)
            db.execute("COMMIT")

    def read_spare(self) -> Archive | None:
        try:
            return ARCHIVE.validate_json(self.spare.read_bytes())
        except (OSError, ValidationError):
            return None

    def set_aside(self, suffix: str) -> None:
        """Keep a damaged database and its spare under other names."""
        for path in (self.spare, self.path.with_name(f"{self.path.name}-journal"), self.path):
            if path.exists():
                path.rename(path.with_name(f"damaged-{suffix}-{path.name}"))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self._create()
            uri = f"{self.path.absolute().as_uri()}?mode=rw"
            with closing(sqlite3.connect(uri, uri=True, timeout=20, isolation_level=None)) as db:
                [version] = db.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise Refusal(f"{self.path} was written by a newer psychopomp. Update the plugin.")
                db.execute("PRAGMA secure_delete = ON")
                yield db
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING_FAULTS:
                raise Refusal(f"Nothing was changed, because {self.path} cannot be used: {error}.") from None
            raise Damaged(
                f"THE WATCH HAS STOPPED: {self.path} is damaged ({error}). It has been left as it is. To "
                f"restore your Book and letters, run `hermes psychopomp import {self.spare}`, or import a "
                "backup."
            ) from None
        except OSError as error:
            raise Refusal(f"Nothing was changed: {error}.") from None

    def _create(self) -> None:
        """The file appears whole, so an empty one is always damage."""
        with locked(self.path.with_name("create.lock")):
            if self.path.exists():
                return
            if self.spare.exists():
                raise sqlite3.DatabaseError("it is missing")
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
                db.executescript(_SCHEMA)
                db.execute("INSERT INTO watch VALUES (?, ?)", _pack(_STATE, State()))
                write_atomically(self.path, db.serialize())


def _keepsakes(state: State) -> bytes:
    return ARCHIVE.dump_json(archive_of(state, [], {}))
