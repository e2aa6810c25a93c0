"""Telling the language in which a question is asked. The words are in ``languages.toml``."""

import re
from dataclasses import dataclass
from typing import Any

from .._shared.text.folding import word_set
from .._shared.text.languages import STOP_WORDS
from .text import OTHER_LANGUAGES, WORD


@dataclass(frozen=True)
class Language:
    name: str
    asks: re.Pattern[str]
    recalls: re.Pattern[str]
    filler: frozenset[str]
    other_business: re.Pattern[str] | None = None


def _language(name: str, entry: dict[str, Any]) -> Language:
    edge = r"\b" if entry.get("has_spaces", True) else ""
    asks, recalls, other_business = (
        re.compile(f"{edge}(?:{'|'.join(entry[kind])}){edge}")
        for kind in ("asks", "recalls", "other_business")
    )
    return Language(
        name.lower(),
        asks,
        recalls,
        STOP_WORDS[name.lower()] | word_set(entry["filler"]),
        other_business,
    )


LANGUAGES = tuple(_language(name, entry) for name, entry in OTHER_LANGUAGES["languages"].items())


def language_recalling(text: str) -> Language | None:
    """The language in which folded text asks about the past. Kindred ones share cues, so filler decides."""
    fitting = [known for known in LANGUAGES if known.asks.search(text) and known.recalls.search(text)]
    return max(fitting, key=lambda known: len(known.filler.intersection(WORD.findall(text))), default=None)


def language_asking(text: str) -> Language | None:
    """The language in which folded text asks anything, unless that is English."""
    words = set(WORD.findall(text))
    english = len(words & STOP_WORDS["english"])

    def signs(language: Language) -> int:
        asking = set(language.asks.findall(text))
        return len(asking | (words & language.filler)) if asking else 0

    likeliest = max(LANGUAGES, key=signs)
    is_foreign = signs(likeliest) > (max(english, 1) if text.isascii() else english)
    return language_recalling(text) or (likeliest if is_foreign else None)
