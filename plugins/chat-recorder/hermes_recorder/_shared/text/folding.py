# Generated from shared/runtime/text/folding.py by `nox -s vendor`. Do not edit.
"""Text as every search and every comparison of names sees it."""

import re
import unicodedata

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""For a character class: Thai, Lao, Burmese, Khmer, Japanese, Chinese, and Korean, whose particles attach."""
_INDIC_SIGNS = r"\u0900-\u0963\u0966-\u0dff"
_MARKS = (
    r"\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f\u0670\u0640"
    r"\u00ad\u200c\u200d"
)
WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]|[{_INDIC_SIGNS}{_MARKS}])*")
"""A word of any text, folded or not. A run of a script without spaces is one word."""
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_MARK = re.compile(f"[{_MARKS}]")
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict(zip("øłđðħıىیک", "olddhiييك", strict=True))
    | dict.fromkeys("’‘ʼ׳", "'")
    | dict.fromkeys("“”„«»", '"')
)


def fold(text: str) -> str:
    """Without case, accents, vowel points or strokes, and with plain quotation marks."""
    if text.isascii():
        return text.lower()
    # The short i is a letter of its own, which would otherwise lose its breve.
    apart = unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й")
    return unicodedata.normalize("NFC", _MARK.sub("", apart)).translate(_PLAIN)


def words(text: str) -> list[str]:
    """The folded words of a text, in order."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else WORD.findall(fold(text))


def word_set(listed: str) -> frozenset[str]:
    return frozenset(fold(listed).split())
