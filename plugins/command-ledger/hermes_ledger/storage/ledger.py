"""The ledger's files, which several Hermes processes append to at once.

A trim first appends the totals of the rows it will drop, marked with the length and hash of the rows' file.
They count only once that file no longer begins so, which makes its replacement the one step that commits.
"""

import hashlib
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from .._shared.hermes.failures import describe
from .._shared.storage.files import locked, private, write_atomically
from .rows import Row, decode, decode_total, encode_totals

LARGEST_FILE = 2_000_000
ROWS_KEPT = 5_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Contents:
    rows: list[Row]
    """Oldest first."""
    damaged: list[bytes]
    earlier: list[Row] = field(default_factory=list)
    """The uses that the daily totals count."""

    @property
    def history(self) -> list[Row]:
        return sorted([*self.earlier, *self.rows], key=lambda row: row.ts)


class Ledger:
    def __init__(self, folder: Path, largest_file: int = LARGEST_FILE, rows_kept: int = ROWS_KEPT) -> None:
        self.file = folder / "commands.jsonl"
        self.totals_file = folder / "totals.jsonl"
        self._damaged_file = folder / "commands.damaged"
        self._lock = folder / "commands.lock"
        self._trim_lock = folder / "trim.lock"
        self._largest_file = largest_file
        self._rows_kept = rows_kept

    def append(self, row: Row) -> None:
        """Add a row. It runs on the gateway's loop, so waiting and trimming are left to a thread."""
        try:
            self._append(row, wait=0)
        except TimeoutError:
            _in_background(lambda: self._append(row, wait=60))

    def read(self) -> Contents:
        with locked(self._lock):
            content, totals = self._content(), self._totals()
        contents = _parse(content)
        for line in totals[: _committed(totals, content)].splitlines():
            if total := decode_total(line):
                contents.earlier.extend(total[1])
            elif line.strip():
                contents.damaged.append(line)
        return contents

    def clear(self) -> None:
        with locked(self._trim_lock), locked(self._lock):
            self._remove_drafts()
            self._damaged_file.unlink(missing_ok=True)
            self.totals_file.unlink(missing_ok=True)
            self.file.unlink(missing_ok=True)

    def _append(self, row: Row, wait: float) -> None:
        with locked(self._lock, wait), open(self.file, "a+b", opener=private) as file:
            if size := file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":
                    file.write(b"\n")  # Or a torn line would take this row with it.
            file.write(row.encode())
        if size > self._largest_file:
            _in_background(self._trim)

    def _trim(self) -> None:
        with suppress(TimeoutError), locked(self._trim_lock, timeout=0):
            with locked(self._lock):
                old = self._content()
            if len(old) <= self._largest_file:
                return
            contents = _parse(old)
            dropped, kept = contents.rows[: -self._rows_kept], contents.rows[-self._rows_kept :]
            if contents.damaged:
                with open(self._damaged_file, "ab", opener=private) as aside:
                    aside.writelines(line + b"\n" for line in contents.damaged)
            self._remove_drafts()
            trimmed = b"".join(row.encode() for row in kept)
            self._add_totals(dropped, old)
            with locked(self._lock):
                if (current := self._content()).startswith(old):
                    write_atomically(self.file, trimmed + current[len(old) :])

    def _content(self) -> bytes:
        return self.file.read_bytes() if self.file.exists() else b""

    def _totals(self) -> bytes:
        return self.totals_file.read_bytes() if self.totals_file.exists() else b""

    def _add_totals(self, dropped: list[Row], content: bytes) -> None:
        totals = self._totals()
        end = _committed(totals, content)
        with open(self.totals_file, "ab", opener=private) as file:
            file.truncate(end)
            if end and not totals[:end].endswith(b"\n"):
                file.write(b"\n")
            file.writelines(encode_totals(dropped, _mark(content)))
            file.flush()
            os.fsync(file.fileno())

    def _remove_drafts(self) -> None:
        """A trim that was killed leaves its copy of the rows behind."""
        for draft in self.file.parent.glob(f".{self.file.name}.*.tmp"):
            draft.unlink()


def _mark(content: bytes) -> str:
    return f"{len(content)}:{hashlib.sha256(content).hexdigest()[:10]}"


def _committed(totals: bytes, content: bytes) -> int:
    """Where the totals of a trim that did not finish begin, or else the length of them all."""
    lines = totals.splitlines(keepends=True)
    if lines and not lines[-1].endswith(b"\n") and not decode_total(lines[-1]):
        lines.pop()  # The trim was killed while it wrote this line.
    last = decode_total(lines[-1]) if lines else None
    length = last[0].partition(":")[0] if last else ""
    if last and length.isdecimal() and _mark(content[: int(length)]) == last[0]:
        while lines and last[0].encode() in lines[-1]:
            lines.pop()
    return sum(map(len, lines))


def _parse(content: bytes) -> Contents:
    lines = [(line, decode(line)) for line in content.splitlines() if line.strip()]
    rows = sorted((row for _, row in lines if row), key=lambda row: row.ts)
    return Contents(rows, [line for line, row in lines if not row])


def _in_background(work: Callable[[], None]) -> None:
    def run() -> None:
        try:
            work()
        except OSError as error:
            logger.warning("The command ledger could not be written: %s", describe(error))

    # No daemon: the command may be /quit, and its row must still be written.
    threading.Thread(target=run, name="command-ledger", daemon=False).start()
