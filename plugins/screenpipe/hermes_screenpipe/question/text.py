"""Text as Screenpipe's index sees it: without case, accents or punctuation."""

import re

from .._shared.words import fold

UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
"""Scripts written without spaces, as the inside of a character class."""
WORD = re.compile(r"[^\W_]+")


def flatten(text: str) -> str:
    """The words alone, so that a phrase is found across line ends and punctuation."""
    return " ".join(WORD.findall(fold(text)))
