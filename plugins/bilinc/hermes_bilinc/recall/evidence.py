"""Which of a search's hits are worth a place in a turn, and in what order. There is no I/O here."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from .._shared.search.ranking import Hit
from .._shared.search.terms import keywords, terms
from .._shared.text.folding import words
from ..memories.records import Memory


@dataclass(frozen=True)
class Bar:
    best: float
    """What the strongest hit needs, for anything to be recalled."""
    others: float


# People ask about their own lives in other words than their memories use, so those bars are lower.
_BY_WORDS = {"personal": Bar(0.2, 0.1), "other": Bar(0.25, 0.1)}
_BY_MEANING = {"personal": Bar(0.3, 0.22), "other": Bar(0.45, 0.3)}
_TELLING_KEYWORDS = 4
"""This many are full evidence, however long the message is."""
_UNWEIGHTED = 0.7
_USUAL_BACKGROUND = 0.22
_NAMES_THE_SPEAKER, _VOUCHED_FOR = 0.05, 0.08
_MORE_MEANING, _SAME_WORDING = 6.0, 0.35
_TELLING_PLACES = 10
_LONGEST_COMPARED = 300


@dataclass(frozen=True)
class Question:
    text: str
    is_personal: bool = False
    speaker: str = ""
    """The name of whoever "I" is."""


def ordered(hits: Sequence[Hit], question: Question, vouched: Collection[str]) -> list[Hit]:
    asked = _wording(question.text)

    def score(hit: Hit) -> float:
        if hit.similarity is None:
            echo = len(asked & _wording(hit.item.text)) / (len(asked) or 1)
            return hit.score + _SAME_WORDING * echo + (hit.item.key in vouched) + _favour(hit, question, ())
        more = hit.similarity + 2 * _favour(hit, question, vouched) if question.is_personal else 0
        return hit.score + _MORE_MEANING * more

    return sorted(hits, key=score, reverse=True)


def convincing(hits: Sequence[Hit], question: Question, vouched: Collection[str]) -> list[Hit]:
    """``vouched`` are the keys that the server chose by their meaning."""
    kind = "personal" if question.is_personal else "other"
    asked = len(keywords(question.text)) or 1
    scale = max(1, asked / _TELLING_KEYWORDS)
    chance = _chance(hits)

    def judged(hit: Hit) -> tuple[float, Bar]:
        coverage = min(1.0, hit.coverage * scale)
        if hit.similarity is None:
            # Among a handful of memories, a word that they share is not thereby a common one.
            share = _UNWEIGHTED * len(hit.matched) / asked
            return 1.0 if hit.item.key in vouched else max(coverage, share), _BY_WORDS[kind]
        strength = hit.similarity - chance + 0.4 * coverage**2 + _favour(hit, question, vouched)
        return 1.0 if coverage == 1 else strength, _BY_MEANING[kind]

    verdicts = [(hit, *judged(hit)) for hit in hits]
    if not any(strength >= bar.best for _, strength, bar in verdicts):
        return []
    return [hit for hit, strength, bar in verdicts if strength >= bar.others]


def ranks_by_meaning(query: str, matches: Sequence[Memory]) -> bool:
    """Whether a server's best matches hold one that no shared word explains. Its scores say nothing."""
    spelled, stems = set(_spelled(query)), set(terms(query))
    best = matches[:_TELLING_PLACES]
    texts = (f"{memory.text} {memory.key} {memory.fields.get('value')}" for memory in best)
    return any(spelled.isdisjoint(_spelled(text)) and stems.isdisjoint(terms(text)) for text in texts)


def _spelled(text: str) -> Iterator[str]:
    """Its words, as a server without a stemmer might take them."""
    return (word.removesuffix("s") for word in words(text))


def _wording(text: str) -> set[object]:
    """Its words and pairs of words, the small ones too, which the index's score leaves out."""
    spelled = words(text[:_LONGEST_COMPARED])
    return {*spelled, *pairwise(spelled)}


def _chance(hits: Sequence[Hit]) -> float:
    """How much of a similarity is luck: among many memories, some resemble any message."""
    background = sorted((hit.similarity for hit in hits if hit.similarity is not None), reverse=True)[5:20]
    return (min(max(fmean(background), 0.14), 0.3) - _USUAL_BACKGROUND) / 2 if background else 0.0


def _favour(hit: Hit, question: Question, vouched: Collection[str]) -> float:
    if not question.is_personal:
        return 0.0
    name = re.search(r"\w{2,}", question.speaker)
    is_named = bool(name and re.search(rf"(?i)\b{name[0]}\b", hit.item.text))
    return _NAMES_THE_SPEAKER * is_named + _VOUCHED_FOR * (hit.item.key in vouched)
