"""Hermes's built-in memory, as its two files hold it."""

import logging
import re
from collections.abc import Callable, Collection
from pathlib import Path

from .._shared.hermes.failures import Outage

FILES = {"memory": "MEMORY.md", "user": "USER.md"}
_LARGEST_FILE = 100_000  # Hermes's own limit is 2,200 characters.


class BuiltinMemory:
    def __init__(self, home: Path, scrub: Callable[[str], str]) -> None:
        self.home = home
        self.scrub = scrub
        self._paths = {target: home / "memories" / name for target, name in FILES.items()}
        logger = logging.getLogger(__name__)
        self._outages = {
            target: Outage(logger, f"Bilinc's mirror of {name}") for target, name in FILES.items()
        }

    @property
    def problems(self) -> list[str]:
        return [outage.reason for outage in self._outages.values() if outage.reason]

    def stamp(self) -> object:
        """Something cheap that differs whenever the files do."""
        return [_stamp(path) for path in self._paths.values()]

    def read(self, targets: Collection[str]) -> dict[str, list[str] | None]:
        """Each file's entries, without secrets. A missing file gives None; an unreadable one is left out."""
        files: dict[str, list[str] | None] = {}
        for target in targets:
            path = self._paths[target]
            try:
                files[target] = self._entries(path)
            except FileNotFoundError:
                files[target] = None
            except (OSError, ValueError) as error:
                cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
                self._outages[target].began(f"{path.name} cannot be read: {cause}")
                continue
            self._outages[target].ended()
        return files

    def _entries(self, path: Path) -> list[str]:
        if path.stat().st_size > _LARGEST_FILE:
            raise ValueError(f"it is larger than {_LARGEST_FILE:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
        entries = (entry.strip() for entry in re.split(r"(?m)^[ \t]*§[ \t]*$", text))
        return list(dict.fromkeys(self.scrub(entry) for entry in entries if entry))


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
