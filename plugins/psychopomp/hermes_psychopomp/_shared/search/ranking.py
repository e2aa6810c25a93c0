# Generated from shared/runtime/search/ranking.py by `nox -s vendor`. Do not edit.
"""How well an item answers a query, and how strong that evidence is. There is no I/O here."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

_SATURATION, _LENGTH_PENALTY = 1.2, 0.4
"""BM25's k1 and b."""
NEIGHBOURS = {-2: 0.3, -1: 0.55, 1: 0.3, 2: 0.15}
"""What an item borrows from the one that many places away. Answers follow the words asked about."""
_NEARBY = 0.7
"""What a keyword adds to the coverage when only a neighbour has it."""
_NAMED = 1.6
"""How much better an item is when the query names its label: its speaker, say."""
_BY_MEANING, _BY_OTHERS = 1.0, 0.3
_UNRELATED, _SAME_SUBJECT = 0.15, 0.65
"""The similarities at which a sentence model's evidence is worth nothing, and everything."""


@dataclass(frozen=True)
class Item:
    key: str
    text: str
    label: str = ""
    """Searchable words about the text, such as its speaker or title."""
    group: str = ""
    """Items of one group are neighbours, in the order in which they were added."""
    scope: str = ""
    who: str = ""
    at: float = 0.0
    data: str = ""
    """Anything that the caller wants back with a hit."""


@dataclass(frozen=True)
class Hit:
    item: Item
    score: float
    """It orders the hits of one search, and means nothing beyond that."""
    coverage: float
    """The share of the query's keywords, weighted by their rarity, that is in or next to the item."""
    matched: frozenset[str]
    similarity: float | None = None

    @property
    def strength(self) -> float:
        """From 0 to 1, and comparable between searches: how surely the item is about the query."""
        return max(self.coverage, closeness(self.similarity))


@dataclass(frozen=True)
class Match:
    score: float
    coverage: float
    matched: frozenset[str]


def rarity(holders: int, total: int) -> float:
    """BM25's inverse document frequency, in the form that stays positive in a small collection."""
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def cosine(one: Sequence[float], other: Sequence[float]) -> float:
    """By the law of cosines, because ``math`` has fast lengths and, before Python 3.12, no dot product."""
    a, b = math.hypot(*one), math.hypot(*other)
    return (a * a + b * b - math.dist(one, other) ** 2) / (2 * a * b or 1)


def closeness(similarity: float | None) -> float:
    return min(1.0, max(0.0, ((similarity or 0.0) - _UNRELATED) / (_SAME_SUBJECT - _UNRELATED)))


class Scorer:
    """Scores texts, given as their terms, for one query."""

    def __init__(self, rarities: Mapping[str, float], usual_length: float) -> None:
        self._rarities = rarities
        self._total = sum(rarities.values()) or 1.0
        self._usual_length = usual_length or 1.0

    def gains(self, found: Sequence[str]) -> dict[str, float]:
        """What each keyword in a text adds to its BM25 score."""
        length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(found) / self._usual_length
        counts = {term: found.count(term) for term in self._rarities.keys() & found}
        return {
            term: self._rarities[term] * count * (_SATURATION + 1) / (count + _SATURATION * length)
            for term, count in counts.items()
        }

    def match(
        self, own: Mapping[str, float], label: Iterable[str], nearby: Mapping[int, Mapping[str, float]]
    ) -> Match:
        """Combine an item's gains with its label's terms and its neighbours' gains, by distance."""
        named = self._rarities.keys() & label
        best = {term: self._rarities[term] for term in named} | dict(own)
        echoes = 0.0
        for distance, gains in nearby.items():
            for term, gain in gains.items():
                borrowed = gain * NEIGHBOURS[distance]
                echoes += 0.4 * min(borrowed, best.get(term, 0.0))
                best[term] = max(borrowed, best.get(term, 0.0))
        matched = frozenset(named | own.keys())
        covered = sum(self._rarities[term] * (1 if term in matched else _NEARBY) for term in best)
        score = (sum(best.values()) + echoes) * (_NAMED if named else 1)
        return Match(score / self._total, min(1.0, covered / self._total), matched)


def fuse(by_words: float, similarity: float | None, place: int | None) -> float:
    """One score from the words' score, the model's similarity and the place in somebody else's ranking."""
    by_meaning = _BY_MEANING * max(similarity or 0.0, 0.0) / (_SAME_SUBJECT - _UNRELATED)
    return by_words + by_meaning + (0.0 if place is None else _BY_OTHERS * 3 / (3 + place))
