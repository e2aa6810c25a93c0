"""Taking sections out of notes, with their files and their copies in the journal."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Protocol

from .._shared.storage.files import write_atomically
from ..search.catalog import Cut
from ..vault import Vault, entries, notes, sections
from ..vault.sections import Section
from .reading import Held, Reader, day_of

_KEY_IN_NAME = re.compile(r"-([0-9a-f]{12})(?![0-9a-f])")


class Verdict(Protocol):
    def goes(self, held: Held) -> bool: ...

    def unquoted(self, held: Held, section: Section) -> str:
        """The text of a section that stays."""

    def takes_whole(self, address: str) -> bool:
        """Whether an emptied note of this chat goes with what its owner has written in it."""


class Removal:
    def __init__(self, vault: Vault, reader: Reader, verdict: Verdict) -> None:
        self._vault, self._reader, self._verdict = vault, reader, verdict
        self.changed: list[Path] = []
        self.cuts: list[Cut] = []

    def run(self, paths: Iterable[Path], save_rules: Callable[[], None]) -> None:
        """On a full disk, the notes that go whole make room for the rules and for rewriting the others."""
        postponed = []
        for path in paths:
            try:
                with self._vault.lock():
                    self._purge(path)
            except OSError:
                postponed.append(path)
        save_rules()
        for path in postponed:
            with self._vault.lock():
                self._purge(path)
        self._tidy()

    def _purge(self, path: Path) -> None:
        verdict, before, text = self._verdict, notes.signature_of(path), notes.read(path)
        found = list(self._reader.sections_in(path, text))
        gone, reworded, remains, left = list[Section](), list[Section](), list[str](), set[str]()
        is_same = True
        for held, section in found:
            if verdict.goes(held):
                gone.append(section)
                remains.append(_added_below(section))
                self._delete_files(path, section)
            else:
                left.add(held.chat.address)
                remains.append(verdict.unquoted(held, section))
                is_same &= remains[-1].endswith(held.body)
                reworded += [section] * (remains[-1] != section.text)
        if not (gone or reworded):
            return
        self._vault.journals.of(path).drop({section.block_id for section in (*gone, *reworded)})
        top = text[: len(text) - sum(len(section.text) for _, section in found)]
        owner = sections.address_in_frontmatter(top)
        if owner and owner not in left:  # Its frontmatter names a chat that it no longer holds.
            top = re.sub(r"\A\ufeff?---.*?^---\s*", "", top, flags=re.DOTALL | re.MULTILINE)
        content = top + "".join(remains)
        if not left and (verdict.takes_whole(owner) or not re.sub(r"<!--.*-->", "", content).strip()):
            path.unlink()
        else:
            write_atomically(path, notes.as_bytes(content))
        self.changed.append(path)
        is_plain_cut = all(section.block_id for _, section in found) and (not owner or owner in left)
        if is_plain_cut and is_same and before and (after := notes.signature_of(path)):
            self.cuts.append(Cut(path, [section.block_id for section in gone], before, after))

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        """By the key of their message, since a note may have been moved away from them."""
        files = defaultdict(list)
        for file in notes.files_under(self._vault.root):
            if key := _KEY_IN_NAME.search(file.name):
                files[key[1]].append(file)
        return files

    def _delete_files(self, note: Path, section: Section) -> None:
        files = []
        if "](attachments/" in section.text and (linked := entries.entry_of(section, day_of(note)).file):
            files.append(note.parent / "attachments" / Path(linked).name)
        if "file_name" in section.fields:  # Also a copy that has no link yet, and its draft.
            files += self._files.get(section.block_id.partition("-")[0], ())
        for file in filter(Path.is_file, files):
            file.unlink()

    def _tidy(self) -> None:
        """Remove what a kill has left of a rewrite, and the folders that still bear a chat's name."""
        with self._vault.lock():
            for folder in {path.parent for path in self.changed}:
                for draft in folder.glob(".*.md.*"):
                    if draft.suffix in (".tmp", ".new"):
                        draft.unlink()
                for emptied in (folder / "attachments", folder):
                    with suppress(OSError):
                        emptied.rmdir()
            self._vault.journals.keep_only(filter(Path.exists, self._vault.journals.notes()))


def _added_below(section: Section) -> str:
    """Of a section that goes, only what the note's owner has written below it stays."""
    ends = list(sections.END.finditer(section.text))
    return section.text[ends[0 if section.block_id else -1].end() :].lstrip("\r\n") if ends else ""
