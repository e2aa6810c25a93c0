"""How much a source's chat shares with a recorded one, by whose clock, and under which names."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from ..text.model import plain
from . import wording
from .holdings import Held, Holdings
from .model import Past, Source
from .staging import Extent, Staging
from .wording import Wording

NEAR_SECONDS = 120
DAY = 86400
_HOUR, _ZONE_STEP = 3600, 900
_WIDEST_SHIFT = 23 * _HOUR
_TELLING_WORDS, _UNMISTAKABLE_WORDS = 6, 12
_MOST_TWINS = 50


@dataclass
class Overlap:
    shifts: list[int] = field(default_factory=lambda: [0])
    """How many seconds the source's clock is ahead of the vault's. Summer time can make it several."""
    aliases: set[tuple[str, str]] = field(default_factory=set)
    """One person's names in the source and in the vault."""
    bots: set[str] = field(default_factory=set)
    """The names under which the source has what the bot said, and nothing that a person did."""
    accounts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many messages show that a name in the source is a name or an id in the vault."""
    shared: Counter[str] = field(default_factory=Counter)
    """The messages that both have, by sender."""
    recorded: int = 0
    """The messages with words that the vault has from the source's time."""


class _Twin(NamedTuple):
    """A message of the source that has the words of a recorded one."""

    shift: int
    sender: str
    recorded_sender: str
    recorded_id: str
    is_exact: bool


def wording_of(past: Past, source: Source) -> Wording:
    return wording.of(plain((source.formatting(past) or str)(past.text)), past.kind, source.name)


def survey(
    source: Source, staging: Staging, key: str, holdings: Holdings, most_days: int | None = None
) -> Overlap:
    extent = staging.extents[key]

    @lru_cache(5)
    def said_on(day: int) -> dict[str, list[tuple[Past, Wording]]]:
        found = defaultdict(list)
        for past in staging.in_order(key, day * DAY, (day + 1) * DAY):
            words = wording_of(past, source)
            found[words.gist].append((past, words))
        return found

    first, last = (
        f"{datetime.fromtimestamp(at, UTC):%F}" for at in (extent.first - 2 * DAY, extent.last + 2 * DAY)
    )
    days = [day for day in holdings.notes if first <= day <= last]
    times: list[float] = []
    bots: set[str] = set()
    found = Counter[tuple[frozenset[_Twin], bool]]()
    for day in days[:: -(-len(days) // most_days) if most_days and days else 1]:
        for held in holdings.on(day):
            if held.is_outbound and len(held.versions[0].gist) >= _UNMISTAKABLE_WORDS:
                twins = frozenset(_twins(held, said_on, extent))
                bots.update(twin.sender for twin in twins if not twin.shift)
            elif held.versions[0].gist and not (held.is_outbound or held.versions[0].is_withheld):
                times.append(held.at)
                twins = frozenset(_twins(held, said_on, extent))
                on_time = frozenset(twin for twin in twins if not twin.shift)
                found[on_time or twins, extent.first <= held.at <= extent.last] += bool(twins)
    overlap = _overlap(+found, sorted(times), extent)
    overlap.bots = bots - {name for name, _ in overlap.aliases}
    return overlap


def _twins(
    held: Held, said_on: Callable[[int], dict[str, list[tuple[Past, Wording]]]], extent: Extent
) -> Iterator[_Twin]:
    name, today = held.entry.sender, int(held.at // DAY)
    for version, day in ((version, day) for version in held.versions for day in range(today - 1, today + 2)):
        for past, words in said_on(day).get(version.gist, ())[:_MOST_TWINS]:
            shift = round((past.at - held.at) / _ZONE_STEP) * _ZONE_STEP
            is_near = abs(past.at - held.at - shift) <= NEAR_SECONDS and abs(shift) <= _WIDEST_SHIFT
            is_named = past.sender == name or bool(past.sender_id and past.sender_id == held.sender_id)
            is_renamed = name not in extent.senders and not (past.sender_id and held.sender_id)
            is_sender = is_named or is_renamed or len(words.gist) >= _UNMISTAKABLE_WORDS
            if is_near and is_sender and (not shift or len(words.gist) >= _TELLING_WORDS):
                is_exact = words.exact == version.exact or not held.source
                yield _Twin(
                    shift,
                    past.sender,
                    name,
                    held.sender_id,
                    is_exact and (is_named or len(words.gist) >= _TELLING_WORDS),
                )


def _overlap(found: Counter[tuple[frozenset[_Twin], bool]], times: list[float], extent: Extent) -> Overlap:
    def recorded(shift: int) -> int:
        return bisect(times, extent.last - shift + NEAR_SECONDS / 2) - bisect(times, extent.first - shift - 1)

    def votes(taken: list[int]) -> Counter[int]:
        """Of the messages that ``taken`` does not explain. Outside the source's time, they may be a habit."""
        counted = Counter[int]()
        for (twins, is_inside), count in found.items():
            shifts = {twin.shift for twin in twins}
            if shifts.isdisjoint(taken) and (is_inside or not taken):
                counted.update(dict.fromkeys(shifts, count))
        return counted

    first = votes([])
    best = max(first, key=lambda shift: (first[shift], -abs(shift)), default=0)
    with_summer = sum(first[best + hours * _HOUR] for hours in (-1, 0, 1))
    is_on_time = first[0] and 2 * first[0] >= recorded(0)
    shifts = [best if not is_on_time and first[best] > 1 and 2 * with_summer > recorded(best) else 0]
    while more := votes(shifts).most_common(1):
        [(shift, count)] = more
        if count < 3 and not any(each and abs(shift - each) == _HOUR for each in shifts):
            break
        shifts.append(shift)
    overlap = Overlap(list(dict.fromkeys([*shifts, 0])), recorded=recorded(shifts[0]))
    for (twins, _), count in found.items():
        likely = [twin for twin in twins if twin.shift in overlap.shifts]
        if len({twin.sender for twin in likely}) == 1:
            _, sender, recorded_sender, recorded_id, is_exact = max(likely, key=lambda twin: twin.is_exact)
            overlap.aliases.add((sender, recorded_sender))
            overlap.accounts[sender, recorded_id or recorded_sender] += count * is_exact
        if exact := [twin.sender for twin in likely if twin.is_exact]:
            overlap.shared[min(exact)] += count
    return overlap
