# Generated from shared/runtime/search/terms.py by `nox -s vendor`. Do not edit.
"""Text as the index sees it: stems without case or accents, and letter pairs where there are no spaces."""

import functools
import re
import unicodedata

from ..text.folding import UNSPACED, fold, words
from ..text.languages import IRREGULAR_FORMS, stop_words_among

_PHRASE = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_STEMMERS = {
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "ARABIC": "arabic",
    "DEVANAGARI": "hindi",
    "TAMIL": "tamil",
    "ARMENIAN": "armenian",
    "LATIN": "english",
}
_LONGEST_WORD = 40


def terms(text: str) -> list[str]:
    """What is indexed of a text, in order."""
    return [term for word in _words(text) for term in _terms_of(word)]


def keywords(text: str) -> list[str]:
    """The distinct terms that say what a text is about."""
    small = stop_words_among(spelled := _words(text))
    meaningful = (word for word in spelled if word not in small)
    return list(dict.fromkeys(term for word in meaningful for term in _sought(word)))


def phrases(query: str) -> list[list[str]]:
    """The terms of each quoted phrase."""
    return [found for quoted in _PHRASE.findall(query) if (found := terms(quoted))]


def is_unspaced(term: str) -> bool:
    return not term.isascii() and bool(re.match(f"[{UNSPACED}]", term))


def _words(text: str) -> list[str]:
    return words(fold(text).replace("won't", "will not"))


def _sought(word: str) -> tuple[str, ...]:
    """Of a run without spaces, its pairs and its ideographs: a single kana or Thai letter means nothing."""
    found = _terms_of(word)
    if len(found) == 1:
        return found
    return tuple(term for term in found if len(term) > 1 or "\u3400" <= term <= "\u9fff")


@functools.lru_cache(maxsize=1 << 15)
def _terms_of(word: str) -> tuple[str, ...]:
    if is_unspaced(word):
        # Letters alternate with pairs, so that any part of a run is a phrase of its terms.
        return tuple(word[step // 2 : (step + 1) // 2 + 1] for step in range(2 * len(word) - 1))
    language = _STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0])
    if language is None or len(word) > _LONGEST_WORD or word[-1].isdigit():
        return (word,)
    import snowballstemmer

    # A stemmer holds the word that it is working on, so threads cannot share one.
    stem = snowballstemmer.stemmer(language).stemWord(IRREGULAR_FORMS.get(word, [word])[0]) or word
    # Snowball keeps "allergy" apart from "allergic" by a final i. In a short stem it matters: "party".
    return (stem.removesuffix("i") if len(stem) > 6 else stem,)
