"""Telling which notes differ from the index, mostly without looking at every one."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

_NEWEST = 3


@dataclass(frozen=True)
class _Folder:
    changed_at: int
    notes: list[str]
    subfolders: list[str]
    unindexed: list[str]
    """What may hold copies of notes, such as a trash folder."""


class Changes:
    """Paths are from the vault's root. A note's stamp is "" once it is gone."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._folders: dict[str, _Folder] = {}

    def everywhere(self, indexed: Mapping[str, str]) -> dict[str, str]:
        stamps: dict[str, str] = {}
        self._folders = {}
        self._visit("", stamps)
        return _differences(dict.fromkeys(indexed, "") | stamps, indexed)

    def likely(self, indexed: Mapping[str, str]) -> dict[str, str]:
        """It misses only an older note that was written to in place, which leaves its folder unchanged."""
        stamps: dict[str, str] = {}
        self._visit("", stamps)
        return _differences(stamps, indexed)

    def among(self, notes: Iterable[str], indexed: Mapping[str, str]) -> dict[str, str]:
        return _differences({note: self.stamp(note) for note in notes}, indexed)

    def unindexed(self) -> list[str]:
        return [path for folder in self._folders.values() for path in folder.unindexed]

    def stamp(self, note: str) -> str:
        try:
            stat = os.stat(f"{self._root}/{note}")  # noqa: PTH116
        except OSError:
            return ""
        return stamp_of((stat.st_ino, stat.st_size, stat.st_mtime_ns))

    def _visit(self, prefix: str, stamps: dict[str, str]) -> None:
        known = self._folders.get(prefix)
        folder = self._folders[prefix] = self._list(prefix, known)
        if known and folder is not known:
            stamps.update(dict.fromkeys(known.notes, ""))
        stamps.update((note, self.stamp(note)) for note in folder.notes[-_NEWEST if folder is known else 0 :])
        for subfolder in {*folder.subfolders, *(known.subfolders if known else ())}:
            self._visit(subfolder, stamps)

    def _list(self, prefix: str, known: _Folder | None) -> _Folder:
        try:
            changed_at = os.stat(f"{self._root}/{prefix}").st_mtime_ns  # noqa: PTH116
            if known and known.changed_at == changed_at:
                return known
            with os.scandir(f"{self._root}/{prefix}") as listing:
                names = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        except OSError:
            return _Folder(0, [], [], [])
        shown = sorted(name for name in names if name[0] != "." and name != "attachments")
        notes = [prefix + name for name in shown if name.lower().endswith(".md") and not names[name]]
        others = (name for name in names if (name[0] == "." if names[name] else ".md" in name.lower()))
        unindexed = [prefix + name for name in others if name[0] == "." or not name.lower().endswith(".md")]
        return _Folder(changed_at, notes, [f"{prefix}{name}/" for name in shown if names[name]], unindexed)


def stamp_of(signature: tuple[int, int, int]) -> str:
    return f"{signature[1]}:{signature[2]}"


def _differences(stamps: Mapping[str, str], indexed: Mapping[str, str]) -> dict[str, str]:
    return {note: stamp for note, stamp in stamps.items() if stamp != indexed.get(note, "")}
