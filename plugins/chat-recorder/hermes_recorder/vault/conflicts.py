"""The copies that a sync tool leaves when two devices have changed one note."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import notes, sections
from .sections import Section

# Syncthing, Dropbox, Nextcloud and Obsidian Sync say "conflict". iCloud and Google Drive add a number.
_COPY = re.compile(r"(\d{4}-\d\d-\d\d)(?:.*conflict.*| \d+| ?\(\d+\))\.md", re.IGNORECASE)


def copies_in(root: Path) -> Iterator[tuple[Path, Path]]:
    """Each conflict copy, and the note that it is a copy of."""
    for folder in notes.folders_in(root):
        for path in sorted(folder.glob("????-??-???*.md")):
            if copy := _COPY.fullmatch(path.name):
                yield path, folder / f"{copy[1]}.md"


def only_in(copy: Path, note: Path) -> list[Section]:
    held = notes.block_ids_in(notes.read(note))
    found = sections.parse(notes.read(copy))
    return [each for each in found if each.block_id and each.is_whole and each.block_id not in held]
