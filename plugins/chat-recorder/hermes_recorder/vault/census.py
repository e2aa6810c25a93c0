"""Counting what a vault holds, and finding what has failed in it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from . import continuations, notes, sections
from .failures import has_failed
from .sections import Section


@dataclass
class Census:
    notes: list[Path] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[tuple[Path, Section]] = field(default_factory=list)
    gaps: list[tuple[Path, Section]] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)


def take(root: Path) -> Census:
    census = Census(sorted(notes.all_in(root), key=lambda path: path.name))
    for path in census.notes:
        try:
            found = list(sections.parse(notes.read(path)))
        except OSError as error:
            census.unreadable[path] = str(error.strerror)
            continue
        census.counts["pending"] += len(continuations.pending_among(found))
        census.counts.update(map(_category, found))
        census.failures += [(path, section) for section in found if has_failed(section)]
        census.gaps += [(path, section) for section in found if section.stage == "gap"]
    for folder in {path.parent for path in census.notes}:
        census.counts["files"] += sum(1 for _ in folder.glob("attachments/*"))
    return census


def _category(section: Section) -> str:
    if section.id.endswith(continuations.ID_SUFFIX):
        return "continuations"
    if section.stage in ("edited", "deleted"):
        return "changes"
    return section.kind if section.stage in ("sent", "gap") else "inbound"
