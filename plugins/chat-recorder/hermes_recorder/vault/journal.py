"""A private copy of what was lately written to a note, from which an editor's stale save is undone."""

import base64
import json
import time
import zlib
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from .._shared.storage.files import private, write_atomically
from . import sections
from .sections import Outcome

KEPT_SECONDS = 3 * 24 * 3600
_MOST_IN_MEMORY = 400
_SUFFIX = ".journal"
# What most entries share. With it an entry is smaller than its section. Changing it voids older entries.
_COMMON = json.dumps(
    {
        "id": "",
        "text": "<!-- event: -->\n###  · reply · stage:sent\n · text · stage:received\n"
        '**<a id="^"></a>**<span hidden><!--\n**reply_to:** \n**sender_id:** \n**at:** --> ^\n\n---\n',
    }
).encode()


@dataclass
class Kept:
    text: str = ""
    outcome: Outcome | None = None


class Journal:
    """One note's. Without a ``path`` it lasts as long as the object. Hold the vault's lock while using it.

    No failure of its own is raised, because the note matters more than its copy.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._lines: deque[bytes] = deque(maxlen=_MOST_IN_MEMORY)

    def add(self, block_id: str, text: str) -> None:
        self._append({"id": block_id, "text": text})

    def add_outcome(self, block_id: str, outcome: Outcome) -> None:
        self._append({"id": block_id, "outcome": asdict(outcome)})

    def read(self) -> dict[str, Kept]:
        """By block id, oldest first."""
        kept: dict[str, Kept] = {}
        for _, block_id, entry in self._entries():
            if entry.text:
                kept[block_id] = entry
            elif block_id in kept:
                kept[block_id].outcome = entry.outcome
        return kept

    def drop(self, block_ids: Collection[str]) -> None:
        lines = [line for line, block_id, _ in self._entries() if block_id not in block_ids]
        if not self.path:
            self._lines = deque(lines, _MOST_IN_MEMORY)
            return
        try:
            if self.path.exists():
                write_atomically(self.path, b"\n".join(lines))
        except OSError:
            self.clear()

    def clear(self) -> None:
        self._lines.clear()
        if self.path:
            with suppress(OSError):
                self.path.unlink()

    def _append(self, entry: dict[str, object]) -> None:
        packer = zlib.compressobj(wbits=-12, memLevel=4, zdict=_COMMON)
        line = base64.b64encode(packer.compress(json.dumps(entry).encode()) + packer.flush())
        if not self.path:
            self._lines.append(line)
            return
        with suppress(OSError):
            if not self.path.parent.is_dir():
                self.path.parent.mkdir(0o700, parents=True)
            with open(self.path, "ab", opener=private) as file:
                file.write(b"\n" + line)  # The line before may be torn.

    def _entries(self) -> Iterator[tuple[bytes, str, Kept]]:
        lines = list(self._lines)
        if self.path:
            with suppress(OSError):
                lines = self.path.read_bytes().split()
        for line in lines:
            with suppress(ValueError, KeyError, TypeError, zlib.error):
                entry = json.loads(zlib.decompressobj(-12, _COMMON).decompress(base64.b64decode(line)))
                outcome = Outcome(**entry["outcome"]) if "outcome" in entry else None
                yield line, entry["id"], Kept(entry.get("text", ""), outcome)


class Journals:
    """Those of one vault. They lie in the plugin's data folder, and mirror the vault's folders."""

    def __init__(self, root: Path, data: Path | None) -> None:
        self._root, self._all = root, data / "journal" if data else None
        self._folder = self._all / sections.digest(str(root), length=12) if self._all else None

    def of(self, note: Path) -> Journal:
        if self._folder is None or not note.is_relative_to(self._root):
            return Journal()
        return Journal(self._folder / note.relative_to(self._root).with_suffix(_SUFFIX))

    def notes(self) -> list[Path]:
        """The notes that have a journal."""
        if self._folder is None:
            return []
        found = self._folder.rglob(f"*{_SUFFIX}")
        return [self._root / path.relative_to(self._folder).with_suffix(".md") for path in found]

    def expire(self) -> None:
        """Delete old journals, also those of a vault that is no longer in use."""
        self._delete(lambda path: time.time() - path.stat().st_mtime > KEPT_SECONDS)

    def keep_only(self, notes: Iterable[Path]) -> None:
        kept = {self.of(note).path for note in notes}
        self._delete(lambda path: path not in kept)

    def _delete(self, is_unwanted: Callable[[Path], bool]) -> None:
        for path in sorted(self._all.rglob("*"), reverse=True) if self._all else ():
            with suppress(OSError):
                if path.is_dir():
                    path.rmdir()  # Only if it is empty.
                elif is_unwanted(path):
                    path.unlink()
