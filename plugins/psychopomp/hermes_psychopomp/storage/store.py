"""The database: the watch's state, the pages and the sealed letters, changed together or not at all."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from .._shared.storage.database import Database, NewerFormat
from .._shared.storage.files import write_atomically
from ..model.refusal import Damaged, Refusal
from ..model.state import State
from .archive import ARCHIVE, Archive, archive_of
from .files import FOLDER, Files
from .migrations import STEPS
from .records import STATE, Records, pack

_PASSING_FAULTS = {
    sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
}  # fmt: skip


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "psychopomp.db"
        self.spare = folder / "spare.json"
        self.files = Files(folder / FOLDER)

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
            before, kept_before = pack(STATE, records.state), _keepsakes(records.state)
            changes_before, has_unused_files = db.total_changes, False
            try:
                yield records
            except Exception:
                records.take_back_files()
                raise
            # The spare goes first: it must never say that a carried or withdrawn letter is still waiting.
            if db.total_changes > changes_before or _keepsakes(records.state) != kept_before:
                write_atomically(self.spare, ARCHIVE.dump_json(archive := records.archive()))
                has_unused_files = bool(records.unused_files(archive))
            if (after := pack(STATE, records.state)) != before:
                db.execute("UPDATE watch SET body = ?, checksum = ?", after)
            db.execute("COMMIT")
            if has_unused_files:
                with suppress(OSError, sqlite3.Error):  # The change stands, and the next one tries again.
                    db.execute("BEGIN IMMEDIATE")
                    Records(db).delete_unused_files()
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
            if self.spare.exists() and not self.path.exists():
                raise sqlite3.DatabaseError("it is missing")
            database = Database(self.path, STEPS, is_precious=True, check=lambda db: Records(db).check())
            with database.connection() as db:
                yield db
        except NewerFormat:
            raise Refusal(f"{self.path} was written by a newer psychopomp. Update the plugin.") from None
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


def _keepsakes(state: State) -> bytes:
    return ARCHIVE.dump_json(archive_of(state, [], {}))
