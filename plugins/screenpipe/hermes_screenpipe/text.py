"""Text as Screenpipe's index sees it: without case, accents or punctuation."""

import re
import unicodedata

UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
"""Scripts written without spaces, as the inside of a character class."""
WORD = re.compile(r"[^\W_]+")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).lower())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def flatten(text: str) -> str:
    """The words alone, so that a phrase is found across line ends and punctuation."""
    return " ".join(WORD.findall(fold(text)))


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())
