"""One day note on disk, which its owner and other processes may change at any time."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from .._shared.storage.files import private
from ..text import markdown
from . import continuations, failures, sections
from .journal import Journal
from .sections import Outcome, Section

_DAY_NOTES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].md"
_OWN_BLOCK_ID = re.compile(r"(?<![#\"\\])\\?\^([0-9a-f]{12}(?:-[0-9a-f]{6}){1,2})")
_GONE_SECONDS = 10


def folders_in(root: Path) -> list[Path]:
    """Every folder of a vault that may hold day notes."""
    return [root, *sorted(path for path in root.glob("*/*/") if not path.parent.name.startswith("."))]


def all_in(root: Path) -> Iterator[Path]:
    return (path for folder in folders_in(root) for path in day_notes(folder))


def files_under(path: Path) -> Iterator[Path]:
    """In hidden folders too, but for Git's."""
    if path.name != ".git" and path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path) if path.name != ".git" else ():
        subfolders[:] = [name for name in subfolders if name != ".git"]
        yield from (Path(folder, name) for name in names)


def copies_under(path: Path) -> Iterator[Path]:
    """Whatever may be a note, wherever a person, an editor or a sync tool has put it."""
    return (
        file for file in files_under(path) if ".md" in file.name.lower() and file.parent.name != "attachments"
    )


def day_notes(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(_DAY_NOTES), reverse=True)


def read(path: Path) -> str:
    """A note's text, from which ``as_bytes`` gives back every byte, valid or not."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""


def block_ids_in(text: str) -> set[str]:
    """Those of a note's sections, however a formatter has rearranged them."""
    return set(_OWN_BLOCK_ID.findall(text))


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def signature_of(file: Path | int) -> tuple[int, int, int] | None:
    try:
        stat = os.stat(file)  # noqa: PTH116
    except FileNotFoundError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


class Note:
    """Knows what a note holds, and reads it again only after someone else has changed it.

    Hold the vault's lock while calling ``refresh``, ``append``, ``complete`` or ``revise``.
    """

    def __init__(self, path: Path, journal: Journal | None = None) -> None:
        self.path = path
        self._journal = journal or Journal()
        self._is_watched = False
        self._is_synced = True
        self._raced = ""
        """A section that was appended just after an editor had saved."""
        self._undone_save = 0
        self._gone_since: float | None = None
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
        return self._is_watched and (self._seen is None or signature_of(self.path) != self._seen)

    @property
    def is_foreign(self) -> bool:
        """Whether the file is there, and no recorder has written in it."""
        return self._seen is not None and not (self.address or self._versions or self.originals)

    def block_ids(self, key: str) -> list[str]:
        """Those of a message and of its changes, in order."""
        return [key + version for version in self._versions.get(key, "").split()]

    def watch(self) -> None:
        self._is_watched = True

    def refresh(self) -> None:
        signature = signature_of(self.path)
        if signature != self._seen:
            text = read(self.path)
            self._index(text)
            self._seen = signature
            try:
                if text:
                    self._undo_stale_save(text)
            except OSError:
                self._seen = None
                raise
        if signature is not None:
            self._gone_since = None
        elif self._gone_since is None:  # An editor may have renamed it, and be about to write it anew.
            self._gone_since = time.monotonic()
        elif self._is_watched and time.monotonic() - self._gone_since > _GONE_SECONDS:
            self._journal.clear()
            self._is_watched = False

    def append(self, section: str, frontmatter: str = "") -> None:
        is_as_expected = self._append(section, frontmatter)
        for parsed in sections.parse(section):
            self._journal.add(parsed.block_id, parsed.text)
            self._raced = "" if is_as_expected else parsed.block_id
        self._is_watched = True

    def complete(self, block_id: str, outcome: Outcome) -> None:
        """Fill in a pending section, by replacing the note in one step, or append its continuation."""
        self.refresh()
        if first := self._awaiting.get(continuations.block_id_after(block_id)):
            self.append(continuations.render(first, outcome))
        elif block_id in self._pending:
            self._fill(block_id, outcome)
            self._journal.add_outcome(block_id, outcome)
        else:  # It may be a second try.
            for each in (continuations.block_id_after(block_id), block_id):
                self.revise(each, lambda text: _repaired(text, outcome))

    def revise(self, block_id: str, change: Callable[[str], str]) -> None:
        """Change the text of one section, by replacing the note in one step."""
        self.refresh()
        if (revised := self._replace(block_id, change)) and block_id in self._journal.read():
            self._journal.add(block_id, revised)

    def settle(self) -> None:
        """Put appended sections beyond the reach of a power cut. One sync serves a whole burst."""
        if not self._is_synced:
            with suppress(FileNotFoundError), self.path.open("r+b") as file:
                os.fsync(file.fileno())
            self._is_synced = True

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
        self._mend += markdown.left_open(text)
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

    def _append(self, text: str, frontmatter: str = "") -> bool:
        """Returns whether the note was as it had last been read."""
        start = frontmatter if self.is_empty else self._mend
        content = as_bytes(start + text)
        with open(self.path, "ab", buffering=0, opener=private) as file:
            size = os.fstat(file.fileno()).st_size
            try:
                unwritten = memoryview(content)
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
            except OSError:
                file.truncate(size)
                raise
            signature = signature_of(file.fileno())
        if self.is_empty:
            self.address = sections.address_in_frontmatter(start)
        expected = self.size + len(content)
        # Any other size means that an editor saved just now, so the note must be read again.
        self._seen = signature if signature and signature[1] == expected else (0, expected, 0)
        self._mend, self._is_synced = "", False
        self._add_to_index(text)
        return self._seen == signature

    def _fill(self, block_id: str, outcome: Outcome) -> None:
        self._replace(block_id, outcome.applied_to)
        self._pending.discard(block_id)

    def _replace(self, block_id: str, change: Callable[[str], str]) -> str:
        """Returns the section's new text, or nothing if it is not there or stays as it is."""
        draft = self.path.with_name(f".{self.path.name}.new")
        while True:
            before, text = signature_of(self.path), read(self.path)
            anchor = text.rfind("<!-- event:", 0, max(text.find(f" ^{block_id}"), 0))
            section = next(sections.parse(text[anchor:]), None)
            if section is None or section.block_id != block_id:
                return ""
            if (completed := change(section.text)) == section.text:
                return ""
            try:
                with open(draft, "wb", opener=private) as file:
                    file.write(as_bytes(text[:anchor] + completed + text[anchor + len(section.text) :]))
                    file.flush()
                    os.fsync(file.fileno())
                    after = signature_of(file.fileno())
                if signature_of(self.path) == before:  # Otherwise an editor has saved meanwhile.
                    draft.replace(self.path)
                    if before == self._seen:
                        self._seen = after
                    return completed
            finally:
                draft.unlink(missing_ok=True)

    def _undo_stale_save(self, text: str) -> None:
        """Put back the newest sections if an editor has saved a copy from before them.

        A hole among older sections is a deletion. So is one below the line that marks what was put back.
        """
        if not (kept := self._journal.read()):
            return
        held, lost = block_ids_in(text), list[str]()
        for block_id in reversed(kept):
            if block_id in held and block_id == self._raced:
                continue
            if block_id in held or _put_back(block_id) in text:
                break
            lost.insert(0, block_id)
        save = hash((*lost, *text.split()))
        # A journal in memory is a program's. Its second, equal save is meant.
        if lost and (self._journal.path or save != self._undone_save):
            self._append("".join([_put_back(lost[-1]), "\n", *(kept[block_id].text for block_id in lost)]))
            held, self._undone_save = held.union(lost), save
        self._raced = ""
        if deleted := kept.keys() - held:
            self._journal.drop(deleted)
        for block_id in self._pending & kept.keys():
            if outcome := kept[block_id].outcome:
                self._fill(block_id, outcome)


def _repaired(section: str, outcome: Outcome) -> str:
    is_failed = failures.has_failed(next(sections.parse(section)))
    return outcome.applied_to(failures.reopened(section)) if is_failed else section


def _put_back(block_id: str) -> str:
    mark = sections.digest(block_id, length=6)
    return f"<!-- Put back after an editor saved over it. To delete what follows, keep this line. {mark} -->"
