"""One transaction's view of the database."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ..model.attachments import MOST_STORED, Attachment, Upload, check_count
from ..model.kit import Kit
from ..model.pages import Page
from ..model.refusal import Refusal
from ..model.state import State
from .archive import Archive, archive_of
from .files import FOLDER, Files, attachment_for

T = TypeVar("T")

STATE, _PAGE, _SEALED, _KIT = TypeAdapter(State), TypeAdapter(Page), TypeAdapter(str), TypeAdapter(Kit)
_REQUESTS_KEPT = 1000


def pack(adapter: TypeAdapter[T], value: T) -> tuple[bytes, int]:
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
    """Change ``state`` in place."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.state = _unpack(STATE, db.execute("SELECT body, checksum FROM watch").fetchone())
        self.files = Files(Path(db.execute("PRAGMA database_list").fetchone()[2]).with_name(FOLDER))
        self._new_files: list[str] = []

    # Pages

    def pages(self, *, drafts: bool = False, year: int | None = None) -> list[Page]:
        rows = self._db.execute(
            "SELECT body, checksum FROM pages WHERE is_draft = ? AND day BETWEEN ? AND ? "
            "ORDER BY day, written_at, rowid",
            (drafts, f"{year or 0:04}-01-01", f"{year or 9999:04}-12-31"),
        )
        return [_unpack(_PAGE, row) for row in rows]

    def pages_around(self, year: int) -> tuple[Page | None, Page | None]:
        """The last page before that year, and the first one after it."""
        query = (
            "SELECT id FROM pages WHERE is_draft = 0 AND day {0} ? "
            "ORDER BY day {1}, written_at {1}, rowid {1} LIMIT 1"
        )
        before = self._db.execute(query.format("<", "DESC"), (f"{year:04}-01-01",)).fetchone()
        after = self._db.execute(query.format(">", "ASC"), (f"{year:04}-12-31",)).fetchone()
        return before and self.page(before[0]), after and self.page(after[0])

    def years(self) -> list[int]:
        rows = self._db.execute("SELECT DISTINCT substr(day, 1, 4) FROM pages WHERE is_draft = 0")
        return sorted(int(year) for (year,) in rows)

    def book_stamp(self, *, shared_only: bool = False) -> str:
        """It changes whenever a page or a draft does, and is read from the index alone."""
        rows = self._db.execute(
            "SELECT id, checksum FROM pages WHERE NOT (? AND (is_draft OR kept_back))", (shared_only,)
        )
        return hashlib.sha256(repr(sorted(rows)).encode()).hexdigest()[:16]

    def shared_pages(self) -> list[Page]:
        return [page for page in self.pages() if not page.kept_back]

    def shared_page_ids(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT id FROM pages WHERE NOT (is_draft OR kept_back)")]

    def written(self) -> list[tuple[str, float]]:
        return self._db.execute("SELECT kind, written_at FROM pages WHERE is_draft = 0").fetchall()

    def page(self, page_id: str) -> Page | None:
        row = self._db.execute("SELECT body, checksum FROM pages WHERE id = ?", (page_id,)).fetchone()
        return _unpack(_PAGE, row) if row else None

    def put_page(self, page: Page) -> None:
        """A page that differs from the stored one is given the next version."""
        if (stored := self.page(page.id)) == page:
            return
        if stored:
            page.version = stored.version + 1
        facts = (page.id, page.kind, page.is_draft, page.written_at)
        row = (*facts, *pack(_PAGE, page), page.day.isoformat(), page.kept_back)
        self._db.execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def restore_page(self, page: Page) -> bool:
        """Add a page that is not here. One that was deleted comes back for the owner's eyes alone."""
        if self.page(page.id):
            return False
        page.kept_back |= page.id in self.state.removed
        self.put_page(page)
        return True

    def delete_page(self, page_id: str) -> None:
        self._db.execute("DELETE FROM pages WHERE id = ?", (page_id,))

    # Letters

    def sealed(self, letter_id: str) -> str:
        row = self._db.execute("SELECT body, checksum FROM letters WHERE id = ?", (letter_id,)).fetchone()
        return _unpack(_SEALED, row)

    def put_letter(self, letter_id: str, sealed: str) -> None:
        self._db.execute("REPLACE INTO letters VALUES (?, ?, ?)", (letter_id, *pack(_SEALED, sealed)))

    def delete_letter(self, letter_id: str) -> None:
        self._db.execute("DELETE FROM letters WHERE id = ?", (letter_id,))

    # Files

    def attach(self, uploads: Iterable[Upload], *, to: Sequence[Attachment] = ()) -> list[Attachment]:
        """Store files for a page or a letter that already has ``to``, and return all that it then has."""
        new = {attachment_for(upload): upload.content for upload in uploads}
        check_count(len(attachments := list(dict.fromkeys([*to, *new]))))
        self.adopt(new)
        if new and self._db.execute("SELECT total(size) FROM files").fetchone()[0] > MOST_STORED:
            raise Refusal(f"There is no room for it: all your files may take {MOST_STORED // 10**9} GB.")
        for attachment, content in new.items():
            if not self.files.has(attachment):
                self._new_files.append(attachment.id)
                self.files.write(content)
        return attachments

    def adopt(self, attachments: Iterable[Attachment]) -> None:
        """Only files listed here are ever deleted, so those of a database that was set aside stay."""
        self._db.executemany("REPLACE INTO files VALUES (?, ?)", [(a.id, a.size) for a in attachments])

    def unused_files(self, archive: Archive) -> set[str]:
        listed = {file_id for (file_id,) in self._db.execute("SELECT id FROM files")}
        return listed - {attachment.id for attachment in archive.attachments}

    def delete_unused_files(self) -> None:
        for file_id in self.unused_files(self.archive()):
            self.files.delete(file_id)
            self._db.execute("DELETE FROM files WHERE id = ?", (file_id,))

    def take_back_files(self) -> None:
        """For a transaction that is being abandoned."""
        for file_id in self._new_files:
            self.files.delete(file_id)

    def files_fault(self) -> str | None:
        """Whether a page's or a letter's file is gone or cut short. It reads none of them."""
        if missing := sum(not self.files.has(attachment) for attachment in self.archive().attachments):
            return (
                f"{missing} of your photos and other files cannot be found in {self.files.folder}. Restore "
                "them with `hermes psychopomp import BACKUP`."
            )
        return None

    # Writes that may be repeated

    def made_by(self, request: str) -> str | None:
        """The id of the page or letter that an earlier write with this key made."""
        row = self._db.execute("SELECT made FROM requests WHERE request = ?", (request,)).fetchone()
        return row[0] if row else None

    def remember(self, request: str, made: str) -> None:
        if request:
            newest = self._db.execute("REPLACE INTO requests VALUES (?, ?)", (request, made)).lastrowid
            self._db.execute("DELETE FROM requests WHERE rowid <= ? - ?", (newest, _REQUESTS_KEPT))

    # The kit

    def kit(self) -> Kit | None:
        row = self._db.execute("SELECT body, checksum FROM kit").fetchone()
        return _unpack(_KIT, row) if row else None

    def has_kit(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM kit").fetchone())

    def put_kit(self, kit: Kit) -> None:
        self._db.execute("REPLACE INTO kit (rowid, body, checksum) VALUES (1, ?, ?)", pack(_KIT, kit))

    # The whole

    def archive(self) -> Archive:
        sealed = {envelope.id: self.sealed(envelope.id) for envelope in self.state.envelopes}
        return archive_of(self.state, self.pages() + self.pages(drafts=True), sealed, self.kit())

    def check(self) -> None:
        """Read every byte of the database."""
        if self._db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        self.archive()
