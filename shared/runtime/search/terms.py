"""Text as the index sees it: stems without case or accents, and letter pairs where there are no spaces."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from ..text.folding import UNSPACED, WORD, fold, words
from ..text.languages import (
    IRREGULAR_FORMS,
    LIGHT_WORDS,
    STOP_WORDS,
    SYNONYMS,
    languages_of,
    stop_words_among,
)
from .spelling import LONGEST_WORD, script_of, stem

LIGHT = 0.3
"""The weight of a word that could be about anything, where another has 1."""
_PHRASE = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_STEMMERS = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek", "DEVANAGARI": "hindi"}
"""The stems that are stored. Those of other languages are compared at the time of a search."""
_SMALL_UNSPACED = re.compile(
    "|".join(
        sorted(STOP_WORDS["chinese"] | STOP_WORDS["japanese"] | STOP_WORDS["thai"], key=len, reverse=True)
    )
)
_KOREAN_PARTICLE = re.compile("(?<=.)(?:에서|에게|한테|으로|부터|까지|이랑|[이가은는을를의에도로와과])$")
_WONT, _THE_US = re.compile("[Ww]on['’]t"), re.compile(r"the (?:us|US)\b")
_CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\d_a-z][^\W\d_A-Z]+\b")


@dataclass(frozen=True)
class Keyword:
    term: str
    word: str
    """In lower case, with its accents."""
    weight: float = 1.0
    is_name: bool = False


def terms(text: str) -> list[str]:
    """What is indexed of a text, in order."""
    return [term for word in words(_plain(text)) for term in terms_of(word)]


def lower_words(text: str) -> list[str]:
    """The words of a text in lower case, with their accents."""
    return WORD.findall(unicodedata.normalize("NFKC", _plain(text)).lower())


def names(text: str) -> set[str]:
    """The folded words that have a capital within a sentence."""
    return {fold(word) for word in _CAPITALISED.findall(text) if word.istitle()}


def keywords(text: str) -> list[str]:
    """The distinct terms that say what a text is about."""
    return [keyword.term for keyword in weighted_keywords(text)]


def weighted_keywords(text: str) -> list[Keyword]:
    folded = {word: bare for word in lower_words(text) if (bare := "".join(words(word)))}
    small = stop_words_among(folded.values())
    # German gives every noun a capital.
    named = set() if languages_of(folded.values()) == ["german"] else names(text)
    found: dict[str, Keyword] = {}
    for place, (word, bare) in enumerate(folded.items(), 1):
        if bare in small:
            continue
        if is_unspaced(bare):
            parts = list(_unspaced_keywords(bare, is_last=place == len(folded) > 1 and "?" in text))
        else:
            term = terms_of(bare)[0]
            is_light = bare not in named and term in _light_terms()
            parts = [Keyword(term, word, LIGHT if is_light else 1.0, bare in named)]
        for keyword in parts:
            found.setdefault(keyword.term, keyword)
    return list(found.values())


def phrases(query: str) -> list[list[str]]:
    """The terms of each quoted phrase."""
    return [found for quoted in _PHRASE.findall(query) if (found := terms(quoted))]


def is_unspaced(term: str) -> bool:
    return not term.isascii() and bool(_IS_UNSPACED.match(term))


@functools.lru_cache(maxsize=1 << 15)
def terms_of(word: str) -> tuple[str, ...]:
    """Of one folded word."""
    if is_unspaced(word):
        # Letters alternate with pairs, so that any part of a run is a phrase of its terms.
        return tuple(word[step // 2 : (step + 1) // 2 + 1] for step in range(2 * len(word) - 1))
    language = _STEMMERS.get(script_of(word))
    if language is None or len(word) > LONGEST_WORD or word[-1].isdigit():
        return (word,)
    found = stem(IRREGULAR_FORMS.get(word, [word])[0], language)
    # Snowball keeps "allergy" apart from "allergic" by a final i. In a short stem it matters: "party".
    return (found.removesuffix("i") if len(found) > 6 else found,)


def _plain(text: str) -> str:
    """Without two spellings that would be taken for other words: "won" and "us"."""
    return _THE_US.sub("the usa", _WONT.sub("will not", text))


def synonyms(term: str) -> list[str]:
    """The words that can stand for it."""
    return sorted(_synonyms_by_term().get(term, ()))


@functools.cache
def _synonyms_by_term() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for group in SYNONYMS:
        for word in group:
            found.setdefault(terms_of(word)[0], set()).update(group)
    return found


@functools.cache
def _light_terms() -> frozenset[str]:
    return frozenset(terms_of(word)[0] for word in LIGHT_WORDS)


def _unspaced_keywords(run: str, *, is_last: bool) -> Iterator[Keyword]:
    """Pairs of letters. Those of one word together weigh about as much as a word in another script."""
    if script_of(run) == "HANGUL":
        word = _KOREAN_PARTICLE.sub("", run)
        # A Korean question ends in its verb, whose endings are too many to match.
        weight = LIGHT if is_last and word == run else 1.0
        pairs = _pairs(word if word[1:] or not run[2:] else run)
        yield from (Keyword(pair, pair, weight / len(pairs)) for pair in pairs)
        return
    for piece in filter(None, _SMALL_UNSPACED.split(run) if run[2:] else [run]):
        is_ideographic = "\u3400" <= max(piece) <= "\u9fff"
        for pair in _pairs(piece) if piece[1:] or is_ideographic else ():
            is_grammar = any("\u3040" <= letter <= "\u309f" for letter in pair)
            yield Keyword(pair, pair, 1.0 if len(piece) <= 2 and not is_grammar else LIGHT * (2 - is_grammar))
        letters = (letter for letter in piece if "\u3400" <= letter <= "\u9fff" and piece[1:])
        yield from (Keyword(letter, letter, LIGHT / 2) for letter in letters)


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
