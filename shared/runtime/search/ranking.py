"""How well an item answers a query, and how strong that evidence is. There is no I/O here."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..text.languages import FIRST_PERSON
from .terms import Keyword, names

_SATURATION, _LENGTH_PENALTY = 1.0, 0.4
"""BM25's k1 and b."""
_WEIGHED = 0.7
"""A keyword's weight is raised to this power, because its rarity already says part of the same."""
NEIGHBOURS = {-4: 0.25, -3: 0.3, -2: 0.4, -1: 0.6, 1: 0.4, 2: 0.3, 3: 0.25, 4: 0.2}
"""What an item borrows from the one that many places away. Answers follow the words asked about."""
_ECHO = 0.3
"""What a neighbour adds by repeating a keyword."""
NEARNESS = {-2: 0.6, -1: 0.85, 1: 0.7, 2: 0.5}
"""How well a keyword is matched when only that neighbour has it."""
_NAMED = 1.9
"""How much better an item is when the query names its label: its speaker, say."""
_TELLING, _ASKING, _OWN_NEWS, _CONCRETE, _DATED = 0.2, 0.8, 1.25, 1.1, 1.4
"""For a line of talk: the power of its length, and factors for a question, "I", a name, and a time."""
_BY_MEANING, _BY_OTHERS = 1.0, 0.3
_UNRELATED, _SAME_SUBJECT = 0.15, 0.65
"""The similarities at which a sentence model's evidence is worth nothing, and everything."""
_TIME = re.compile(
    r"(?i)\b(?:\w+day|tomorrow|tonight|ago|last|next|just|\d{4}|(?:week|weekend|month|year)s?)\b"
)

Gains = dict[Keyword, tuple[float, float]]
"""For each keyword in a text, what it adds to the BM25 score, and how well it is matched."""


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
    weight: float = 1.0
    """Under 1 for what is seldom the answer, such as a command."""


@dataclass(frozen=True)
class Hit:
    item: Item
    score: float
    """It orders the hits of one search, and means nothing beyond that."""
    matched: Mapping[Keyword, float]
    """From 0 to 1, how well each of the query's keywords is matched in or next to the item."""
    rarities: Mapping[Keyword, float]
    """For every keyword: 1 for a word that at most one item has, and near 0 for the commonest."""
    similarity: float | None = None
    is_borrowed: bool = False
    """Whether no keyword is in its own text."""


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

    def __init__(
        self,
        rarities: Mapping[Keyword, float],
        variants: Mapping[Keyword, Mapping[str, float]],
        length: float,
    ) -> None:
        self._values = {keyword: value * keyword.weight**_WEIGHED for keyword, value in rarities.items()}
        self._total = sum(self._values.values()) or 1.0
        self._usual_length = length or 1.0
        self._stands_for = {
            term: (keyword, worth) for keyword, terms in variants.items() for term, worth in terms.items()
        } | {keyword.term: (keyword, 1.0) for keyword in rarities}

    def read(self, found: Sequence[str]) -> Gains:
        length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(found) / self._usual_length
        gains: Gains = {}
        for term in self._stands_for.keys() & found:
            (keyword, worth), count = self._stands_for[term], found.count(term)
            gain = self._values[keyword] * worth * count * (_SATURATION + 1) / (count + _SATURATION * length)
            gains[keyword] = max((gain, worth), gains.get(keyword, (0.0, 0.0)))
        return gains

    def match(
        self, own: Gains, label: Iterable[str], nearby: Mapping[int, Gains]
    ) -> tuple[float, dict[Keyword, float]]:
        """An item's score and matches, from its own gains, its label's terms and its neighbours' gains."""
        named = dict(map(self._stands_for.__getitem__, self._stands_for.keys() & label))
        best = {k: self._values[k] * worth for k, worth in named.items()} | {
            k: g for k, (g, _) in own.items()
        }
        matched = {keyword: worth for keyword, (_, worth) in own.items()} | named
        echoes = 0.0
        for distance, gains in nearby.items():
            for keyword, (gain, worth) in gains.items():
                borrowed = gain * NEIGHBOURS[distance]
                echoes += _ECHO * min(borrowed, best.get(keyword, 0.0))
                best[keyword] = max(borrowed, best.get(keyword, 0.0))
                if distance in NEARNESS:
                    matched[keyword] = max(worth * NEARNESS[distance], matched.get(keyword, 0.0))
        return (sum(best.values()) + echoes) * (_NAMED if named else 1) / self._total, matched

    def promise(self, text: str, found: Sequence[str], asks_when: bool) -> float:
        """What its form says of a line of talk. One that tells something is an answer more often."""
        promise = float((len(found) / self._usual_length) ** _TELLING)
        promise *= _ASKING if text.rstrip().endswith("?") else 1
        promise *= 1 if FIRST_PERSON.isdisjoint(found) else _OWN_NEWS
        promise *= _CONCRETE if names(text) else 1
        return promise * (_DATED if asks_when and _TIME.search(text) else 1)


def fuse(by_words: float, similarity: float | None, place: int | None) -> float:
    """One score from the words' score, the model's similarity and the place in somebody else's ranking."""
    by_meaning = _BY_MEANING * max(similarity or 0.0, 0.0) / (_SAME_SUBJECT - _UNRELATED)
    return by_words + by_meaning + (0.0 if place is None else _BY_OTHERS * 3 / (3 + place))
