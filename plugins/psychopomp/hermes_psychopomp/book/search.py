"""Finding a page by the words in it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from .._shared.text.folding import fold
from ..model.pages import Page, spelled

_BEFORE, _LENGTH = 40, 140


@dataclass(frozen=True)
class Match:
    page: Page
    excerpt: str


def search(pages: Sequence[Page], query: str) -> list[Match]:
    """The pages whose title, date and text hold every word, or part of a word, between them. Latest first."""
    if not (words := [bare for word in fold(query).split() if (bare := word.strip('",.;:!?'))]):
        return []
    matches = []
    for page in sorted(pages, key=lambda page: (page.day, page.written_at), reverse=True):
        whole = fold(f"{page.heading}\n{spelled(page.day)} {page.day}\n{page.text}")
        if all(word in whole for word in words):
            matches.append(Match(page, _excerpt(" ".join(page.text.split()), words)))
    return matches


def _excerpt(text: str, words: Sequence[str]) -> str:
    plain = fold(text)
    found = min((at for word in words if (at := plain.find(word)) >= 0), default=0)
    if len(plain) != len(text):
        found = bisect_left(range(len(text)), found, key=lambda end: len(fold(text[:end])))
    start = max(found - _BEFORE, 0)
    start = start and max(start, text.find(" ", start, found) + 1)
    end = start + _LENGTH
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
