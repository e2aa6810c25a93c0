"""When two words are one: by a language's stem, as part of a compound, or as a name spelled another way."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

import snowballstemmer

from ..text.folding import fold
from ..text.languages import STOP_WORDS

SAME_WORD, RESPELLED, PART, SYNONYM = 0.95, 0.8, 0.7, 0.6
"""What a match is worth, where the very word is worth 1."""
LONGEST_WORD = 40
_SHORTEST_STEM, _SHORTEST_PART, _SHORTEST_SLIPPED = 3, 4, 7
_COMPOUNDING = {"danish", "dutch", "estonian", "finnish", "german", "hungarian", "norwegian", "swedish"}
_ATTACHED = re.compile("ו?(?:ש|כש)?[בהכלמ]?ה?|[وف]?(?:لل|[بكل]?(?:ال)?)")
"""The articles, prepositions and conjunctions that Hebrew and Arabic join to the front of a word."""
_HEBREW_ENDING = re.compile("(?<=...)(?:ים|ות|נו|[היותך])$")
_HEBREW_FINALS = str.maketrans("ךםןףץ", "כמנפצ")
_SOUNDS = (
    ("ph|[vw]", "f"),
    ("q[uf]?|c", "k"),
    ("x", "ks"),
    ("z", "s"),
    (r"(?<=.)[aeiouyjh]", ""),
    (r"(.)\1+", r"\1"),
)


def script_of(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


@functools.cache
def languages_in(script: str) -> tuple[str, ...]:
    """Those that are written in a script, and that have a stemmer."""
    stemmed = {*snowballstemmer.algorithms(), "hebrew"}
    written = (name for name, small in STOP_WORDS.items() if script in map(script_of, small))
    return tuple(name for name in written if name in stemmed)


@functools.lru_cache(maxsize=1 << 15)
def stem(word: str, language: str) -> str:
    """Of a word in lower case, with its accents, which many languages' rules need. The stem is folded."""
    if language == "hebrew":
        return _HEBREW_ENDING.sub("", fold(word)).translate(_HEBREW_FINALS)
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return fold(snowballstemmer.stemmer(language).stemWord(word) or word)


def tails(word: str) -> Iterator[tuple[str, float]]:
    """The words that a word may end in, each with its worth: הדרכון has דרכון, and Heizkessel has Kessel."""
    if script_of(word) in ("HEBREW", "ARABIC"):
        bare = fold(word)
        starts = range(1, min(len(bare) - _SHORTEST_STEM, 4) + 1)
        yield from ((bare[start:], SAME_WORD) for start in starts if _ATTACHED.fullmatch(bare[:start]))
    elif script_of(word) == "LATIN":
        yield from ((word[start:], PART) for start in range(_SHORTEST_STEM, len(word) - _SHORTEST_PART + 1))


def sound(name: str) -> str:
    """Of a folded name, the consonants that are heard: the same for Mohammed and Muhammad."""
    for letters, heard in _SOUNDS:
        name = re.sub(letters, heard, name)
    return name


def is_same_name(one: str, other: str) -> bool:
    """Both are folded. Short names differ by less: Joan is not John."""
    least = 0.8 if min(len(one), len(other)) <= 5 else 0.7
    return sound(one) == sound(other) and SequenceMatcher(None, one, other).ratio() > least


def slips(word: str) -> set[str]:
    """A long folded word with two letters swapped, or with one missing, extra or wrong."""
    if len(word) < _SHORTEST_SLIPPED or not word.isalpha():
        return set()
    letters = ["", *("abcdefghijklmnopqrstuvwxyz" if word.isascii() else set(word))]
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    changed = {left + letter + right[gone:] for left, right in cuts for letter in letters for gone in (0, 1)}
    return changed | {left + right[1::-1] + right[2:] for left, right in cuts}


class Forms:
    """The forms of one word, in the languages that its text shows, or else in all of its script."""

    def __init__(self, word: str, languages: Collection[str] = ()) -> None:
        possible = languages_in(script_of(word))
        shown = [language for language in possible if language in languages]
        self._bare = fold(word)
        # Where the language is a guess, a short stem or part is more likely chance.
        doubt = int(not shown and len(possible) > 3)
        stems = {language: stem(word, language) for language in shown or possible}
        least = min(len(self._bare), _SHORTEST_STEM + doubt)
        self._stems = {language: found for language, found in stems.items() if len(found) >= least}
        is_long = len(self._bare) >= _SHORTEST_PART + doubt
        self.may_be_part = is_long and not _COMPOUNDING.isdisjoint(stems)
        shared = (sum(takewhile(bool, map(eq, self._bare, found))) for found in self._stems.values())
        self.prefix = self._bare[: max(min(shared, default=len(self._bare)), least - 1, 2)]
        """What every form begins with, folded."""

    def worth_within(self, other: str) -> float:
        """Of another word in lower case, or of a word that it ends in."""
        ends = [(tail, worth) for tail, worth in tails(other) if worth > PART or self.may_be_part]
        return max(min(worth, self.worth(tail)) for tail, worth in [(other, 1.0), *ends])

    def worth(self, other: str) -> float:
        bare = fold(other)
        if not bare.startswith(self.prefix):
            return 0.0
        likely = (item for item in self._stems.items() if bare.startswith(item[1][:-1]))
        if bare == self._bare or any(stem(other, language) == found for language, found in likely):
            return SAME_WORD
        is_first_part = bare.startswith(self._bare) and len(bare) >= len(self._bare) + _SHORTEST_PART
        return PART if self.may_be_part and is_first_part else 0.0
