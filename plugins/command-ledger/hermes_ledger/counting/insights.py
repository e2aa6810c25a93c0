"""What the counts say: what has risen or fallen, what is mistyped, and what would suit."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..storage.rows import UNKNOWN, Row

MOST_NAMED = 3
# A tap runs a command, and these answer a prompt, end something, or give up a safeguard or a secret.
_NEVER_SUGGESTED = {"approve", "deny", "start", "stop", "pause", "quit", "restart", "update", "yolo", "debug"}


class Command(NamedTuple):
    name: str
    category: str
    description: str


def trends(rows: Sequence[Row], before: Sequence[Row]) -> Iterator[str]:
    now, then = (Counter(row.command for row in each if row.command != UNKNOWN) for each in (rows, before))
    for verb, changes in (("Risen", now - then), ("Fallen", then - now)):
        if named := [f"/{name} ({then[name]} to {now[name]})" for name, _ in changes.most_common(MOST_NAMED)]:
            yield f"{verb} since the window before: {', '.join(named)}."


def slips(rows: Sequence[Row]) -> Iterator[str]:
    if meant := Counter(row.meant for row in rows if row.meant).most_common(MOST_NAMED):
        named = ", ".join(f"/{name} ({count}×)" for name, count in meant)
        yield f"Mistyped, and counted as /{UNKNOWN}: {named}."


def suggestions(
    unused: Sequence[Command], available: Sequence[Command], rows: Sequence[Row]
) -> dict[str, str]:
    """A few unused commands, each with the used one that it most resembles. Rare shared words count most."""
    words = {command.name: _words_of(command) for command in available}
    spread = Counter(word for each in words.values() for word in each)
    uses = Counter(row.command for row in rows if row.command in words)

    def likeness(one: str, other: str) -> float:
        shared = words[one] & words[other]
        # One word in common is often chance, so each further word strengthens the others.
        weight = len(shared) * sum(math.log(len(words) / spread[word]) for word in shared)
        return weight / math.sqrt(len(words[one]) * len(words[other]))

    pairs = [
        (likeness(new.name, old) * math.log1p(count), new.name, old)
        for new in unused
        for old, count in uses.items()
        if old != new.name and new.name not in _NEVER_SUGGESTED
    ]
    chosen: dict[str, str] = {}
    for score, new, old in sorted(pairs, reverse=True):
        has_room = list(chosen.values()).count(old) < math.ceil(MOST_NAMED / len(uses))
        if score and has_room and len(chosen) < MOST_NAMED:
            chosen.setdefault(new, old)
    return chosen


def _words_of(command: Command) -> set[str]:
    """The first letters stand for a word, so that "session" meets "sessions"."""
    subject = re.sub(r"^\w+|\(.*?\)", "", command.description)  # Not its verb, nor its options.
    spoken = re.findall(r"\w{4,}", f"{command.name} {subject}".lower())
    return {f"in {command.category}", *(word[:5] for word in spoken)}
