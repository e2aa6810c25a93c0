"""Telling, from two states of a memory file, which entries were edited, added or removed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

_ALIKE = 0.55
_FEWEST_IN_A_WIPE = 3
_SHORTLIST = 3
_TELLING_WORDS = 8
_COMMON = 50
_LONGEST_SPELLED = 120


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
    kept = set(old) & set(present)
    gone, added = ([text for text in texts if text not in kept] for texts in (old, present))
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
    scored = ((_likeness(before, after), before, after) for before, after in _worth_comparing(gone, added))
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


def _worth_comparing(gone: list[str], added: list[str]) -> Iterator[tuple[str, str]]:
    """Each departed entry with the few new ones that have most of its rarest words, or stand nearest."""
    holders = defaultdict(list)
    for text in added:
        for word in dict.fromkeys(text.casefold().split()):
            holders[word].append(text)
    for place, before in enumerate(gone):
        shared = (holders[word] for word in dict.fromkeys(before.casefold().split()) if word in holders)
        votes: Counter[str] = Counter()
        for texts in sorted(shared, key=len)[:_TELLING_WORDS]:
            votes.update(texts if len(texts) <= _COMMON else ())
        nearby = added if len(added) <= _SHORTLIST**2 else added[max(place - 1, 0) : place + 2]
        yield from ((before, after) for after in {*nearby, *dict(votes.most_common(_SHORTLIST))})


def _likeness(before: str, after: str) -> float:
    """From 0 to 1. Only the part that differs is matched, by words if it is long, as matching is slow."""
    before, after = before[:1000].casefold(), after[:1000].casefold()
    whole = len(before) + len(after)
    for _ in ("start", "end"):
        same = sum(takewhile(bool, map(eq, before, after)))
        before, after = before[same:][::-1], after[same:][::-1]
    differing = len(before) + len(after)
    sides = (before, after) if differing <= _LONGEST_SPELLED else (before.split(), after.split())
    return 1 - differing / whole * (1 - SequenceMatcher(None, sides[0], sides[1], False).ratio())
