"""A memory's cues, and the memories that say nearly the same. There is no I/O here."""

import re
from collections.abc import Iterable

from .._shared.search.terms import keywords
from ..memories.records import Memory

MOST_CUES = 12
_BETWEEN_CUES = re.compile(r"[,;\n،、，；]")
_ALIKE = 0.5


def tidy_cues(typed: object) -> str:
    """Models give a list or one text."""
    text = ",".join(map(str, typed)) if isinstance(typed, list) else str(typed)
    cues = dict.fromkeys(" ".join(cue.split()) for cue in _BETWEEN_CUES.split(text) if cue.strip())
    return ", ".join(list(cues)[:MOST_CUES])


def cued(message: str, memories: Iterable[Memory]) -> set[str]:
    """The keys of those that have a cue which the message holds whole."""
    said = set(keywords(message))

    def is_said(cue: str) -> bool:
        return bool(wanted := keywords(cue)) and said.issuperset(wanted)

    return {m.key for m in memories if m.cues and any(map(is_said, _BETWEEN_CUES.split(m.cues)))}


def are_alike(one: str, other: str) -> bool:
    """Whether two texts may state one fact: at least half of their keywords, and not just a name, agree."""
    first, second = set(keywords(one)), set(keywords(other))
    shared = len(first & second)
    return shared >= min(2, len(first), len(second)) and 2 * shared >= _ALIKE * (len(first) + len(second)) > 0
