"""Frames are moments. This makes lengths of time of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple, TypeVar

from ..server.captures import Capture

K = TypeVar("K", bound=Hashable)
Span = tuple[datetime, datetime]

MINUTE = timedelta(minutes=1)
IDLE = 5 * MINUTE
"""After so long without a frame, the person was away. Screenpipe's own summary counts the same way."""
PRIVATE = "Private"


class Place(NamedTuple):
    """What was in front, as it may be shown."""

    app: str
    window: str = ""
    device: str = ""
    is_private: bool = False


class Stretch(NamedTuple):
    """Unbroken time in one window."""

    start: datetime
    end: datetime
    place: Place


class Spell(NamedTuple):
    """Time in one app, through short interruptions."""

    stretches: list[Stretch]

    @property
    def start(self) -> datetime:
        return self.stretches[0].start

    @property
    def end(self) -> datetime:
        return self.stretches[-1].end

    @property
    def length(self) -> timedelta:
        """Without the interruptions."""
        return sum((end - start for start, end, _ in self.stretches), timedelta())

    @property
    def place(self) -> Place:
        """The window that had most of it."""
        return next(iter(totals(self.stretches, lambda place: place)))


def held(frames: Sequence[Capture], key: Callable[[Capture], K]) -> list[tuple[datetime, datetime, K]]:
    """Each frame lasts until the next, and the last before a pause as long as is usual. They are in order."""
    front: list[Capture] = []
    focused_at = None
    for frame in frames:
        if frame.is_focused:
            focused_at = frame.at
        if frame.is_focused or not focused_at or frame.at - focused_at > IDLE:
            front.append(frame)
    steps = [later.at - earlier.at for earlier, later in pairwise(front)]
    usual = median_low([step for step in steps if timedelta() < step <= IDLE] or [MINUTE / 2])
    runs: list[tuple[datetime, datetime, K]] = []
    for frame, step in zip(front, [*steps, usual], strict=False):
        end, kind = frame.at + (step if step <= IDLE else usual), key(frame)
        if runs and runs[-1][1:] == (frame.at, kind):
            runs[-1] = runs[-1][0], end, kind
        elif step:
            runs.append((frame.at, end, kind))
    return runs


def app_of(place: Place) -> Place:
    return place._replace(window="")


def totals(stretches: Iterable[Stretch], key: Callable[[Place], K]) -> dict[K, timedelta]:
    """The longest first."""
    sums: dict[K, timedelta] = defaultdict(timedelta)
    for start, end, place in stretches:
        sums[key(place)] += end - start
    return dict(sorted(sums.items(), key=lambda item: -item[1]))


def spells(stretches: Iterable[Stretch], grain: timedelta) -> list[Spell]:
    """In order. An app's spell goes on through whatever is no longer than ``grain``."""
    found: list[Spell] = []
    latest: dict[Place, Spell] = {}
    for stretch in stretches:
        spell = latest.get(app := app_of(stretch.place))
        if not spell or stretch.start - spell.end > grain:
            found.append(spell := Spell([]))
            latest[app] = spell
        spell.stretches.append(stretch)
    return found


def at_most(count: int, stretches: Sequence[Stretch]) -> tuple[list[Spell], timedelta]:
    """The spells at the finest grain at which no more than ``count`` last that long, and that grain."""
    grain = timedelta()
    while len(found := [spell for spell in spells(stretches, grain) if spell.length >= grain]) > count:
        grain = 2 * grain or MINUTE
    return found, grain


def joined(spans: Iterable[Span], across: timedelta = timedelta()) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start - merged[-1][1] <= across:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def covered(spans: Iterable[Span], within: Span) -> timedelta:
    """Where spans overlap, the time counts once."""
    lengths = (min(end, within[1]) - max(start, within[0]) for start, end in joined(spans))
    return sum((length for length in lengths if length > timedelta()), timedelta())
