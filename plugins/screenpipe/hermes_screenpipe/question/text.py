"""The word lists, and text as Screenpipe's index sees it: without case, accents or punctuation."""

import re
import tomllib
from pathlib import Path

from .._shared.text.folding import fold

ENGLISH, OTHER_LANGUAGES = (
    tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("english.toml", "languages.toml")
)
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
"""Scripts written without spaces, as the inside of a character class."""
WORD = re.compile(r"[^\W_]+(?:[\u0900-\u0963\u0966-\u0dff]+[^\W_]*)*")
"""The vowel signs of Indic scripts are no letters to Python, but do not end a word."""
_MISTYPED = {
    slip: word
    for word in ("what", "which", "when", "was", "the")
    for at in range(1, len(word) - 1)
    for slip in (word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :])
}
"""The words by which a question is known, with a letter left out or two swapped."""


def mended(english: str) -> str:
    return re.sub(r"\b[tw][a-z]{1,4}\b", lambda word: _MISTYPED.get(word[0], word[0]), english)


def pattern(name: str) -> str:
    """One of the patterns in ``english.toml``, as a single regular expression."""
    alternatives = "|".join(ENGLISH["patterns"][name])
    return "(?:" + re.sub(r"\$\{(\w+)\}", lambda inner: pattern(inner[1]), alternatives) + ")"


def whole_words(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{pattern(name)}\b")


def flatten(text: str) -> str:
    """The words alone, so that a phrase is found across line ends and punctuation."""
    return " ".join(WORD.findall(fold(text)))
