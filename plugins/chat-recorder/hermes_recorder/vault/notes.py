"""One day note on disk, which its owner and other processes may change at any time."""

import os
import re
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from .._shared.files import private
from . import continuations, sections
from .sections import Outcome, Section

_DAY_NOTES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].md"
_MOST_REMEMBERED = 200
_REMEMBERED_SECONDS = 3600


def day_notes(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(_DAY_NOTES), reverse=True)


def read(path: Path) -> str:
    """A note's text, from which ``_bytes`` gives back every byte, valid or not."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _signature(file: Path | int) -> tuple[int, int, int] | None:
    try:
        stat = os.stat(file)  # noqa: PTH116
    except FileNotFoundError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


class Note:
    """Knows what a note holds, and reads it again only after someone else has changed it.

    Hold the vault's lock while calling ``refresh``, ``append`` or ``complete``.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._written: dict[str, str] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._written_at = 0.0
        self._undone_save = 0
        self._is_synced = True
        self._seen: tuple[int, int, int] | None = None
        self._index("")

    @property
    def size(self) -> int:
        return self._seen[1] if self._seen else 0

    @property
    def is_empty(self) -> bool:
        return not self.size

    @property
    def needs_watching(self) -> bool:
        """Whether an editor may have saved over what was written lately."""
        return bool(self._written) and _signature(self.path) != self._seen

    def block_ids(self, key: str) -> list[str]:
        """Those of a message and of its changes, in order."""
        return [key + version for version in self._versions.get(key, "").split()]

    def refresh(self) -> None:
        signature = _signature(self.path)
        if signature != self._seen:
            text = read(self.path)
            self._index(text)
            self._seen = signature
            if signature is None:
                self._forget(*self._written)
            elif text:
                try:
                    self._undo_stale_save(text)
                except OSError:
                    self._seen = None
                    raise

    def append(self, section: str, frontmatter: str = "") -> None:
        self._append(section, frontmatter)
        for parsed in sections.parse(section):
            self._written[parsed.block_id] = section
        if len(self._written) > _MOST_REMEMBERED:
            self._forget(next(iter(self._written)))
        self._written_at = time.monotonic()

    def complete(self, block_id: str, outcome: Outcome) -> None:
        """Fill in a pending section, by replacing the note in one step, or append its continuation."""
        self.refresh()
        if first := self._awaiting.get(continuations.block_id_after(block_id)):
            self.append(continuations.render(first, outcome))
            return
        self._replace_pending(block_id, outcome)
        if block_id in self._written:
            self._outcomes[block_id] = outcome

    def settle(self) -> None:
        """Put appended sections beyond the reach of a power cut. One sync serves a whole burst."""
        if not self._is_synced:
            with suppress(FileNotFoundError), self.path.open("r+b") as file:
                os.fsync(file.fileno())
            self._is_synced = True
        if time.monotonic() - self._written_at > _REMEMBERED_SECONDS:
            self._forget(*self._written)

    def _index(self, text: str) -> None:
        self.address = sections.address_in_frontmatter(text)
        self.originals: dict[str, Section] = {}
        """The sections that the original plugin wrote, by id."""
        self._versions: dict[str, str] = {}
        self._pending: set[str] = set()
        self._awaiting: dict[str, Section] = {}
        """The sections whose continuation is yet to come, by its block id."""
        self._add_to_index(text)
        # A kill or an editor may have left the last line, or a code block, open.
        self._mend = "\n" if text and not text.endswith("\n") else ""
        if len(re.findall(r"^```[^`\n]*$", text, re.MULTILINE)) % 2:
            self._mend += "```\n"
        if text and not text.endswith(("\n---\n", "\n---\r\n")):
            self._mend += "\n"

    def _add_to_index(self, text: str) -> None:
        for section in sections.parse(text):
            if not section.block_id:
                self.originals[section.id] = section
            elif section.is_whole:
                key, dash, version = section.block_id.partition("-")
                self._versions[key] = f"{self._versions.get(key, '')} {dash}{version}"
                self._awaiting.pop(section.block_id, None)
                if section.is_pending:
                    self._pending.add(section.block_id)
                elif continuations.has_link(section):
                    self._awaiting[continuations.block_id_after(section.block_id)] = section

    def _append(self, text: str, frontmatter: str = "") -> None:
        start = frontmatter if self.is_empty else self._mend
        content = _bytes(start + text)
        with open(self.path, "ab", buffering=0, opener=private) as file:
            size = os.fstat(file.fileno()).st_size
            try:
                unwritten = memoryview(content)
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
            except OSError:
                file.truncate(size)
                raise
            signature = _signature(file.fileno())
        if self.is_empty:
            self.address = sections.address_in_frontmatter(start)
        expected = self.size + len(content)
        # Any other size means that an editor saved just now, so the note must be read again.
        self._seen = signature if signature and signature[1] == expected else (0, expected, 0)
        self._mend, self._is_synced = "", False
        self._add_to_index(text)

    def _replace_pending(self, block_id: str, outcome: Outcome) -> None:
        draft = self.path.with_name(f".{self.path.name}.new")
        while block_id in self._pending:
            before, text = _signature(self.path), read(self.path)
            anchor = text.rfind("<!-- event:", 0, max(text.find(f" ^{block_id}"), 0))
            section = next(sections.parse(text[anchor:]), None)
            if section is None or section.block_id != block_id:
                break
            completed = outcome.applied_to(section.text)
            try:
                with open(draft, "wb", opener=private) as file:
                    file.write(_bytes(text[:anchor] + completed + text[anchor + len(section.text) :]))
                    file.flush()
                    os.fsync(file.fileno())
                    after = _signature(file.fileno())
                if _signature(self.path) == before:  # Otherwise an editor has saved meanwhile.
                    draft.replace(self.path)
                    if before == self._seen:
                        self._seen = after
                    break
            finally:
                draft.unlink(missing_ok=True)
        self._pending.discard(block_id)

    def _undo_stale_save(self, text: str) -> None:
        """Put back the newest sections if an editor has saved a copy from before them.

        A gap among older sections is a deletion, and so is the same save a second time.
        """

        def is_missing(block_id: str) -> bool:
            return block_id not in self.block_ids(block_id.partition("-")[0])

        newest = list(takewhile(is_missing, reversed(self._written)))
        if newest and (save := hash("".join(text.split()))) != self._undone_save:
            self._append("".join(self._written[block_id] for block_id in reversed(newest)))
            self._undone_save = save
        self._forget(*filter(is_missing, self._written))
        for block_id in self._pending & self._outcomes.keys():
            self._replace_pending(block_id, self._outcomes[block_id])

    def _forget(self, *block_ids: str) -> None:
        for block_id in block_ids:
            del self._written[block_id]
            self._outcomes.pop(block_id, None)
