"""Telling, from two states of a memory file, which entries were edited, added or removed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

_ALIKE = 0.55
_FEWEST_IN_A_WIPE = 3


@dataclass(frozen=True)
class Edits:
    changed: dict[str, str]
    """The new text of each edited entry, by its old text."""
    added: list[str]
    removed: list[str]
    vanished: list[str]
    """Entries gone in a way that suggests an accident: all at once, and not through the memory tool."""


def compare(old: Sequence[str], new: Sequence[str] | None, reported: Mapping[str, str | None]) -> Edits:
    """``new`` is None for a missing file. ``reported`` has the memory tool's edits; None is a removal."""
    present = new or []
    gone = [text for text in old if text not in present]
    added = [text for text in present if text not in old]
    changed: dict[str, str] = {}
    removed = []

    def pair(before: str, after: str) -> None:
        if before in gone and after in added:
            changed[before] = after
            gone.remove(before)
            added.remove(after)

    for text in [text for text in gone if text in reported]:
        if (fate := _fate(text, reported)) is None:
            gone.remove(text)
            removed.append(text)
        else:
            pair(text, fate)
    scored = ((_likeness(before, after), before, after) for before in gone for after in added)
    for _, before, after in sorted((match for match in scored if match[0] >= _ALIKE), reverse=True):
        pair(before, after)
    if len(gone) == len(old) and (new is None or len(gone) >= _FEWEST_IN_A_WIPE):
        return Edits({}, added, [], gone)
    # One entry standing exactly where another stood was rewritten.
    aligned = [changed.get(text, text) for text in old]
    for kind, start, end, new_start, new_end in SequenceMatcher(None, aligned, present, False).get_opcodes():
        if kind == "replace" and end - start == new_end - new_start == 1:
            pair(old[start], present[new_start])
    return Edits(changed, added, removed + gone, [])


def _fate(text: str, reported: Mapping[str, str | None]) -> str | None:
    """Where a chain of reported edits ends."""
    steps = dict(reported)
    fate: str | None = text
    while fate is not None and fate in steps:
        fate = steps.pop(fate)
    return fate


def _likeness(before: str, after: str) -> float:
    matcher = SequenceMatcher(None, before[:1000].casefold(), after[:1000].casefold(), False)
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0
