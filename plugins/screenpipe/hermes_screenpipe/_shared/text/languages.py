# Generated from shared/runtime/text/languages.py by `nox -s vendor`. Do not edit.
"""Which language a text is in, and which of its words carry no subject."""

import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path

from .folding import word_set

_DATA = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
STOP_WORDS = {language: word_set(listed) for language, listed in _DATA["stop_words"].items()}
LIGHT_WORDS, FIRST_PERSON = word_set(_DATA["light_words"]), word_set(_DATA["first_person"])
SYNONYMS = tuple(map(word_set, _DATA["synonyms"].split(",")))
IRREGULAR_FORMS = {form: entry.split() for entry in _DATA["irregular"].split(",") for form in entry.split()}
"""For an English word such as "bought", all its forms. The plain one stands first."""
_ALSO_ENGLISH = word_set(_DATA["also_english"])
del _DATA


def languages_of(words: Iterable[str]) -> list[str]:
    """The languages that have the most of these folded words as stop words. A short text may show none."""
    present = set(words)
    small = {language: listed & present for language, listed in STOP_WORDS.items()}
    signs = {language: len(found) for language, found in small.items() if found - _ALSO_ENGLISH}
    most = max(signs.values(), default=0)
    return sorted(language for language, count in signs.items() if count == most)


def stop_words_among(words: Collection[str]) -> set[str]:
    """Those of a text's folded words that carry no subject in its language, or in English."""
    languages = languages_of(words)
    spoken = {"english"} if "english" in languages else {"english", *languages}
    # A word in another script cannot be mistaken for an English one, whatever the rest of the text is in.
    present = set(words)
    return {
        word
        for language, listed in STOP_WORDS.items()
        for word in listed & present
        if word >= "\u0370" or language in spoken
    }
