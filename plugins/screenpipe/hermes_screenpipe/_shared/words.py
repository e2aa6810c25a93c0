# Generated from shared/runtime/words.py by `python3 noxfile.py -s vendor`. Do not edit.
"""The words of a model's message, and words as a search compares them."""

import re
import unicodedata
from collections.abc import Mapping

_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


def words_of(content: object) -> str:
    """A message's content is text or, when it has a picture, a list of parts."""
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, Mapping))
    return str(content or "")


def fold(text: str) -> str:
    """Lower case, without Latin accents."""
    if text.isascii():
        return text.lower()
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).lower())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())
