"""A second opinion from the sentence model, on the passages that words have found."""

from array import array
from dataclasses import replace

from .._shared.search.meaning import Meaning
from .._shared.search.ranking import closeness, cosine
from ..question.reading import Question
from .ranking import Hit

_MOST_PASSAGES = 16
_LONGEST = 240
_WEIGHT = 0.5
_SAME_MEANING, _LEAST_COVERAGE = 0.5, 0.3
"""A near miss counts when it is this similar to the question, and still shares this much of its words."""


def by_meaning(meaning: Meaning, question: Question, patience: float, hits: list[Hit]) -> list[Hit]:
    """The hits, scored again. If the model takes longer than ``patience`` seconds, they stay as they are."""
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda hit: (not hit.is_enough, -hit.score)):
        if len(best) < _MOST_PASSAGES:
            best.setdefault(_gist(hit), hit)
    vectors = (
        meaning.within(patience, lambda worker: worker.ask("embed", [question.words, *best]))
        if best
        else None
    )
    if not vectors:
        return hits
    asked, *others = (array("b", vector) for vector in vectors)
    similar = {gist: cosine(asked, other) for gist, other in zip(best, others, strict=True)}
    return [_reconsidered(hit, similar.get(_gist(hit), 0.0), question) for hit in hits]


def _gist(hit: Hit) -> str:
    reading = hit.reading
    said = reading.capture.text if reading.spoken else " ".join(reading.passages[hit.focus : hit.focus + 2])
    return f"{reading.capture.speaker or reading.capture.window[:60]}: {said}"[:_LONGEST]


def _reconsidered(hit: Hit, similarity: float, question: Question) -> Hit:
    # A question that may be about the world is like any article on its subject, so likeness proves nothing.
    is_personal = question.witnessed or bool(hit.reading.spoken and hit.reading.labelled)
    is_meant = is_personal and similarity >= _SAME_MEANING and hit.coverage >= _LEAST_COVERAGE
    return replace(
        hit, score=hit.score + _WEIGHT * closeness(similarity), is_enough=hit.is_enough or is_meant
    )
