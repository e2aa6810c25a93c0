# Generated from shared/runtime/text/languages.py by `nox -s vendor`. Do not edit.
"""Which language a text is in, and which of its words carry no subject."""

import tomllib
from collections import Counter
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
_SPOKEN_IN: dict[str, list[str]] = {}
for _language, _listed in STOP_WORDS.items():
    for _word in _listed:
        _SPOKEN_IN.setdefault(_word, []).append(_language)


def languages_of(words: Iterable[str]) -> list[str]:
    """The languages that have the most of these folded words as stop words. A short text may show none."""
    small = _SPOKEN_IN.keys() & words
    signs = Counter(language for word in small - _ALSO_ENGLISH for language in _SPOKEN_IN[word])
    signs.update(
        language for word in small & _ALSO_ENGLISH for language in _SPOKEN_IN[word] if language in signs
    )
    most = max(signs.values(), default=0)
    return sorted(language for language, count in signs.items() if count == most)


def stop_words_among(words: Collection[str]) -> set[str]:
    """Those of a text's folded words that carry no subject in its language, or in English."""
    languages = languages_of(words)
    spoken = {"english"} if "english" in languages else {"english", *languages}
    # A word in another script cannot be mistaken for an English one, whatever the rest of the text is in.
    return {
        word
        for word in words
        if word in _SPOKEN_IN and (word >= "\u0370" or not spoken.isdisjoint(_SPOKEN_IN[word]))
    }
