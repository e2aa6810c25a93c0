# Generated from shared/runtime/search/excerpts.py by `nox -s vendor`. Do not edit.
"""Cutting a long text down to the part that a query is about."""

import re

from ..text.folding import WORD, fold
from .spelling import Forms
from .terms import is_unspaced, terms_of, weighted_keywords

_SENTENCE_START = re.compile(r"(?<=[.!?\n])\s+|(?<=[。！？])")


def excerpt(text: str, query: str, longest: int) -> str:
    """At most ``longest`` characters, with … where it is cut. It begins with a sentence where it can."""
    if len(text) <= longest:
        return text
    matches = _matches(text, query)

    def worth(first: int) -> float:
        near = matches[first : first + longest]
        return sum(
            {term: weight for at, term, weight in near if at < matches[first][0] + longest * 0.7}.values()
        )

    start = matches[max(range(len(matches)), key=worth)][0] if matches else 0
    earliest = max(start - longest // 4, 0)
    if earliest:
        sentences = [found.end() for found in _SENTENCE_START.finditer(text, earliest, start)]
        start = sentences[0] if sentences else text.find(" ", earliest, start) + 1 or earliest
    start = min(start, len(text) - longest) if earliest else 0
    end = start + longest
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def _matches(text: str, query: str) -> list[tuple[int, str, float]]:
    """The place of each keyword in the text, with its term and its weight. One that recurs weighs less."""
    asked, written = (
        weighted_keywords(query)[:32],
        [(word.start(), word[0].lower()) for word in WORD.finditer(text)],
    )
    distinct = {word: fold(word) for _, word in written}
    matches = []
    for keyword in asked:
        if is_unspaced(keyword.term):
            places = [found.start() for found in re.finditer(re.escape(keyword.term), text)]
        else:
            same = {word for word, bare in distinct.items() if bare and terms_of(bare)[0] == keyword.term}
            forms = Forms(keyword.word)
            same = same or {word for word, bare in distinct.items() if bare and forms.worth_within(word)}
            places = [at for at, word in written if word in same]
        matches += [(at, keyword.term, keyword.weight * (1 + 1 / len(places))) for at in places[:200]]
    return sorted(matches)
