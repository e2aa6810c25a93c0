# Generated from shared/runtime/search/terms.py by `nox -s vendor`. Do not edit.
"""Text as the index sees it: stems without case or accents, and letter pairs where there are no spaces."""

import functools
import re
import unicodedata

from ..text.lexicon import FUNCTION_WORDS, IRREGULAR_FORMS

_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese, and Korean, whose particles join their words."""
_INDIC_SIGNS = r"\u0900-\u0963\u0966-\u0dff"
_WORD = rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_INDIC_SIGNS}])+"
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0640\u00ad\u200c\u200d]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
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
_BASE_FORMS = {form: entry.split()[0] for entry in IRREGULAR_FORMS.split("|") for form in entry.split()[1:]}
_LONGEST_WORD = 40


def words(text: str) -> list[str]:
    """The words of a text, without case or accents. A run of a script without spaces is one word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower().replace("won't", "will not"))
    # The Russian stemmer needs its short i, which would otherwise lose its breve.
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й"))
    bare = unicodedata.normalize("NFC", bare).translate(_STROKED)
    return re.findall(_WORD, bare.replace("won’t", "will not").replace("won't", "will not"))


def terms(text: str) -> list[str]:
    """What is indexed of a text, in order."""
    return [term for word in words(text) for term in _terms_of(word)]


def keywords(text: str) -> list[str]:
    """The distinct terms that say what a text is about."""
    meaningful = (word for word in words(text) if not is_function_word(word))
    return list(dict.fromkeys(term for word in meaningful for term in _sought(word)))


def phrases(query: str) -> list[list[str]]:
    """The terms of each quoted phrase."""
    return [found for quoted in _PHRASE.findall(query) if (found := terms(quoted))]


def is_function_word(word: str) -> bool:
    return word in _function_words()


def is_unspaced(term: str) -> bool:
    return not term.isascii() and bool(re.match(f"[{_UNSPACED}]", term))


@functools.cache
def _function_words() -> frozenset[str]:
    return frozenset(words(" ".join(FUNCTION_WORDS.values())))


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
    stem = snowballstemmer.stemmer(language).stemWord(_BASE_FORMS.get(word, word)) or word
    # Snowball keeps "allergy" apart from "allergic" by a final i. In a short stem it matters: "party".
    return (stem.removesuffix("i") if len(stem) > 6 else stem,)
