"""Which of the watch's few words a message says, or only mentions, in any language that has a catalogue.

Nothing here moves the passage forward.
"""

import re
from dataclasses import dataclass
from functools import cache

from .._shared.text.folding import UNSPACED, fold
from ..wording.languages import languages

_LONGEST = 4000
_KEYWORDS = ("fine", "wait", "stop", "book", "status", "yes", "ok")
_MARKERS = ("polite", "doubt", "grief")
_WORDS_TO_NAME_A_LANGUAGE = 2
_PRONOUNS = {"she", "he", "they"}
_LETTER = rf"[^\W_{UNSPACED}]"
_CLAUSE_END = re.compile(r"[.,;:!?\n。、،؛]")
_SOMEONE_IS = re.compile(r"(?:[\w']+ ){0,2}(?P<who>\w+)(?: is| are|'s|'re)")


@dataclass(frozen=True)
class Reading:
    says: str
    """The keyword that the whole message amounts to."""
    of_whom: str
    """Who is said to be fine, if the message names someone."""
    asserts: frozenset[str]
    """The keywords in a clause with no denial or doubt."""
    mentions: frozenset[str]
    """Those that could change something, which thanks cannot."""
    is_question: bool
    is_doubtful: bool
    is_grave: bool
    is_bare_code: bool
    """Six digits and nothing else."""
    length: int
    """In words."""
    language: str
    """The code of the language that the message asks for."""

    def is_about(self, name: str) -> bool:
        """“That's fine” and “the children are fine” say nothing of the owner."""
        return self.of_whom in ("", *_PRONOUNS, *_words(fold(name)))


def read(text: str) -> Reading:
    """Case, accents, punctuation and emoji make no difference, but a question is never an answer."""
    plain = fold(text[:_LONGEST])
    clauses = [_words(clause) for clause in _CLAUSE_END.split(plain)]
    words = [word for clause in clauses for word in clause]
    kinds = [*map(_kind, words)]
    sure = {_kind(word) for clause in clauses if "doubt" not in map(_kind, clause) for word in clause}
    is_question, is_doubtful = any(mark in plain for mark in "?¿؟❓"), "doubt" in kinds
    says, of_whom = ("", "") if is_question or not words else _amounts_to(words, kinds, is_doubtful)
    named = [kind.removeprefix("in ") for kind in kinds if kind]
    asks_for_one = len(words) <= _WORDS_TO_NAME_A_LANGUAGE and len(named) == 1 and named[0] not in kinds
    return Reading(
        says,
        of_whom,
        frozenset(sure.intersection(_KEYWORDS)),
        frozenset(kinds).intersection(_KEYWORDS) - {"ok"},
        is_question,
        is_doubtful,
        "grief" in kinds,
        bool(re.fullmatch(r"\d{6}", "".join(words))),
        len(words),
        named[0] if asks_for_one else "",
    )


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str]]:
    """The kind of each known word or phrase, and a pattern for words that keeps those whole."""
    kinds = {fold(name): f"in {t.code}" for t in languages() for name in t.words("Names")}
    for kind in (*_MARKERS, *_KEYWORDS):
        kinds |= {fold(word): kind for t in languages() for word in t.words(kind.title())}
    # One character within a run of others is part of some longer word, but a denial must not be missed.
    whole = sorted((w for w in kinds if len(w) > 1 or kinds[w] in _MARKERS), key=len, reverse=True)
    unspaced = "|".join(re.escape(word) for word in whole if re.match(f"[{UNSPACED}]", word))
    phrases = "|".join(re.escape(word) for word in whole if re.search("[ -]", word))
    any_word = rf"(?:(?!{unspaced})[{UNSPACED}])+|{_LETTER}+(?:'{_LETTER}+)*"
    return kinds, re.compile(rf"{unspaced}|(?:{phrases})(?!{_LETTER})|{any_word}")


def _kind(word: str) -> str:
    return "doubt" if word.endswith("n't") else _vocabulary()[0].get(word, "")


def _words(plain: str) -> list[str]:
    return [word for word in _vocabulary()[1].findall(plain) if _kind(word) != "polite"]


def _amounts_to(words: list[str], kinds: list[str], is_doubtful: bool) -> tuple[str, str]:
    # Waiting does no harm, so whatever follows that word is taken as its reason.
    if kinds[0] in _KEYWORDS and (len(set(kinds)) == 1 or kinds[0] in ("wait", "stop")):
        return kinds[0], ""
    statement = None if is_doubtful else _SOMEONE_IS.fullmatch(" ".join(words[:-1]))
    return ("fine", statement["who"]) if statement and kinds[-1] == "fine" else ("", "")
