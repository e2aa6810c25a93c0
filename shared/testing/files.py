"""Reading the files of a process that is still running."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def contents(paths: Iterable[Path]) -> dict[Path, bytes]:
    """The bytes of each file. A draft or one of SQLite's journals can be gone as soon as it is listed."""
    found = {}
    for path in filter(Path.is_file, paths):
        with suppress(FileNotFoundError):
            found[path] = path.read_bytes()
    return found
