"""The ledger's file, which several Hermes processes append to at once."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ._shared.failures import describe
from ._shared.files import locked, private, write_atomically
from .rows import Row, decode

LARGEST_FILE = 2_000_000
ROWS_KEPT = 5_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Contents:
    rows: list[Row]
    """Oldest first."""
    damaged: list[bytes]


class Ledger:
    def __init__(self, folder: Path, largest_file: int = LARGEST_FILE, rows_kept: int = ROWS_KEPT) -> None:
        self.file = folder / "commands.jsonl"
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
            content = self._content()
        return _parse(content)

    def clear(self) -> None:
        with locked(self._trim_lock), locked(self._lock):
            self._remove_drafts()
            self._damaged_file.unlink(missing_ok=True)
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
            kept = contents.rows[-self._rows_kept :]
            if len(kept) < len(contents.rows):
                kept[0] = kept[0]._replace(trimmed=True)
            if contents.damaged:
                with open(self._damaged_file, "ab", opener=private) as aside:
                    aside.writelines(line + b"\n" for line in contents.damaged)
            self._remove_drafts()
            trimmed = b"".join(row.encode() for row in kept)
            with locked(self._lock):
                if (current := self._content()).startswith(old):
                    write_atomically(self.file, trimmed + current[len(old) :])

    def _content(self) -> bytes:
        return self.file.read_bytes() if self.file.exists() else b""

    def _remove_drafts(self) -> None:
        """A trim that was killed leaves its copy of the rows behind."""
        for draft in self.file.parent.glob(f".{self.file.name}.*.tmp"):
            draft.unlink()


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
