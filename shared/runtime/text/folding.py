"""Words as a search compares them."""

import re
import unicodedata

_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


def fold(text: str) -> str:
    """Lower case, without Latin accents."""
    if text.isascii():
        return text.lower()
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).lower())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())
