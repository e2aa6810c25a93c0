"""A second opinion from the sentence model, on the passages that words have found."""

from dataclasses import replace

from .._shared.search.meaning import Meaning
from .._shared.search.ranking import closeness
from ..question.reading import Question
from .ranking import Hit, judged

_MOST_PASSAGES = 16
_LONGEST = 240
_WEIGHT = 0.5
"""What the same meaning adds to a score."""


def by_meaning(meaning: Meaning, question: Question, patience: float, hits: list[Hit]) -> list[Hit]:
    """The hits, scored again. If the model takes longer than ``patience`` seconds, they stay as they are."""
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda hit: (not hit.is_enough, -hit.score)):
        if len(best) < _MOST_PASSAGES:
            best.setdefault(_gist(hit), hit)
    if not (best and (found := meaning.similarities(question.words, list(best), patience))):
        return hits
    similar = dict(zip(best, found, strict=True))
    return [_reconsidered(hit, similar.get(_gist(hit), 0.0), question) for hit in hits]


def _gist(hit: Hit) -> str:
    reading = hit.reading
    said = reading.capture.text if reading.spoken else " ".join(reading.passages[hit.focus : hit.focus + 2])
    return f"{reading.capture.speaker or reading.capture.window[:60]}: {said}"[:_LONGEST]


def _reconsidered(hit: Hit, similarity: float, question: Question) -> Hit:
    evidence = replace(hit.evidence, similarity=similarity)
    return judged(
        replace(hit, score=hit.score + _WEIGHT * closeness(similarity), evidence=evidence), question
    )
