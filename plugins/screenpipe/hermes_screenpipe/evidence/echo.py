"""Recognising the conversation with Hermes itself, which Screenpipe captured like everything else."""

import re
from collections.abc import Iterable

from .._shared.privacy.markers import SCREEN_CONTEXT
from ..question.intent import word_count
from ..question.text import flatten
from ..server.captures import Capture

_TELLING_LENGTH = 4
"""Fewer words than this turn up on screens by chance."""
_OWN_WINDOW = re.compile(r"(?:^|[-–—|:@] ?)hermes(?: (?:agent|bot|desktop))?(?:$| [-–—|(])", re.IGNORECASE)
_OWN_OUTPUT = re.compile(
    rf"(?<![\w/.])/recall \S|screenpipe://frame/|screenpipe_(?:search|around)\b|{re.escape(SCREEN_CONTEXT[:29])}"
)


class Echo:
    def __init__(self, questions: Iterable[str]) -> None:
        self._questions = [
            _triples(flatten(question)) for question in questions if word_count(question) >= _TELLING_LENGTH
        ]

    def shows_in(self, capture: Capture) -> bool:
        is_own_window = _OWN_WINDOW.search(capture.app) or (
            not capture.url and _OWN_WINDOW.search(capture.window)
        )
        if is_own_window or _OWN_OUTPUT.search(capture.text):
            return True
        words = flatten(capture.text)
        return any(_is_repeated(question, words) for question in self._questions)


def _triples(question: str) -> list[str]:
    words = question.split()
    return [" ".join(words[start : start + 3]) for start in range(max(1, len(words) - 2))]


def _is_repeated(triples: list[str], words: str) -> bool:
    """True of a question that is half typed or misread, but not of an answer that borrows its ending."""
    share = sum(triple in words for triple in triples) / len(triples)
    return share > 0.85 or (share > 0.6 and triples[0] in words)
