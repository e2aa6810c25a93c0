"""A message or a query, reduced to the terms worth searching for and how much each one matters."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from .._shared.privacy.markers import CONCEALED, REDACTED, conceal_typed
from .._shared.privacy.redact import redact
from .._shared.search.gate import Message
from .._shared.search.terms import LIGHT, Keyword, names
from .._shared.text.folding import fold
from .._shared.text.periods import Clock, Period, find_period
from .intent import REMEMBERING, REPORTS, WH, WITNESSED, Intent
from .languages import Language
from .text import UNSPACED, WORD, mended, pattern, whole_words
from .vocabulary import ACTIONS, ANSWER_SHAPES, ANY_SHAPE, FILLER, HEARD, SOURCES, VAGUE, Shape

_MOST_TERMS, _MOST_PHRASES = 10, 2
_LONGEST_PLAIN = 12
_EXACT, _SUBJECT, _ACTION, _VAGUE, _SOURCE = 1.5, 1.0, 0.7, LIGHT, 0.15
"""The weight of a quoted string, a noun, a verb, a vague word, and a word for where something was seen."""
_ASKED_FOR, _ASIDE = 0.6, 0.2
"""Factors for the name of what is asked for, which captures leave out, and for why someone asks."""
_WORTH_SENDING, _MOST_SENT = 0.4, 4
"""Terms that weigh this share of the weightiest go to Screenpipe, up to so many."""

_CONTROLS = re.compile(r"[\x00-\x08\ud800-\udfff]")
_QUOTED = re.compile(r'["“`]([^"“”`]{2,120})["”`]')
_PUNCTUATED = re.compile(r"[^\W_]+(?:(?:[.:/@_\\]+|-(?=\w*\d)|(?<=\d)[-,])[^\W_]+)+")
_CLAUSE_END = re.compile(rf"[,;!?\n，。？]|[.:](?: |$)| - |\b(?:but|because|so)\b|\band(?= (?:i|now|{WH})\b)")
_ASKS = re.compile(rf"\b{WH}\b")
# "which *branch* was…" and "what was the *width* of…": captures give the value, often without its name.
_ASKED = re.compile(
    r"\b(?:what|which|how) ((?:\w+ ){1,3}?)(?:was(?! i )|were(?! we )|is|are|did|does|do|had|has)\b"
    r"|\b(?:what|whats|what's)(?: was| were| is| are)? the "
    r"((?:\w+ ){1,3}?(?=(?:of|for|on|from|in|at)\b)|\w+\W*$)"
)
_QUALIFIER = re.compile(rf"(\w+) {pattern('qualifier')}\b")
_DEED = re.compile(r"\b(?:i|we|s?he|they|(?:want|wanted|meant|need|supposed|going|me|us) to) (?=(\w+))")
_SPEAKER = re.compile(rf"(\w+) (?:just |was )?(?:{REPORTS})\b")
_LISTENED, _LONG_AGO = whole_words("listened"), whole_words("long_ago")
_ACTIVITY = re.compile(r"\b(?:i|we|my screen)\b")
_POSSESSIVE = re.compile(r"'(?:s|d|ll|re|ve|m)\b|(?<=n)'(?=t\b)")
_UNSPACED_RUN = re.compile(r"[\u30a0-\u30ff]{2,}|[\u0e00-\u0e7f\u3400-\u9fff]+")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_KOREAN_PARTICLE = re.compile(r"(?<=[가-힣]{2})(?:에서|으로|[이가은는을를의에도])$")


class Kind(StrEnum):
    WORD = "word"
    """Matches in any of its forms."""
    EXACT = "exact"
    """A quoted phrase, or a string such as ``db.internal:5432``."""
    FRAGMENT = "fragment"
    """Part of a run of Chinese, Japanese, Korean or Thai."""


class Term(NamedTuple):
    text: str
    weight: float
    kind: Kind = Kind.WORD


Credits = dict[Term, float]
"""How well each term is matched, from 0 to 1."""


@dataclass(frozen=True)
class Question:
    terms: tuple[Term, ...] = ()
    """The weightiest first."""
    language: Language | None = None
    period: Period | None = None
    long_ago: bool = False
    heard: bool = False
    is_about_activity: bool = False
    """As "what was I reading?" is, which needs no terms."""
    speaker: str | None = None
    answer_shape: Shape = ANY_SHAPE
    witnessed: bool = True
    typed: str = ""
    """The words of an explicit search, less its time. A capture that holds them all is always a hit."""
    phrases: tuple[str, ...] = ()
    """Terms that were typed side by side, such as "booth number". The weightiest first."""
    names: tuple[str, ...] = ()
    """Terms that were typed with a capital."""
    words: str = ""
    """All of it but its time, for the index."""
    message: str = ""
    spellings: tuple[tuple[str, str], ...] = ()
    """Folded words, each with the way it was typed. Screenpipe's index folds less than we do."""

    @property
    def has_subject(self) -> bool:
        """False of "any plans for the weekend?", whose words could be about anything."""
        return bool(self.terms) and (self.witnessed or self.terms[0].weight > _VAGUE)

    @property
    def for_the_index(self) -> str:
        """Without the words that only say how it was heard. A name keeps its capital."""
        sought = {term.text for term in self.terms if term.weight > _SOURCE}
        kept = [
            word
            for word in WORD.findall(self.words)
            if word not in FILLER - {"when"} and word not in SOURCES - sought
        ]
        return (
            " ".join(word.title() if word in self.names else self.as_typed(word) for word in kept)
            or self.words
        )

    @property
    def for_the_gate(self) -> Message:
        return Message(self.message, is_personal=self.witnessed)

    def keywords(self, credits: Mapping[Term, float], people: Collection[Term] = ()) -> dict[Keyword, float]:
        """Credits as the gate takes them."""
        return {
            Keyword(term.text, term.text, term.weight, term.text in self.names or term in people): credit
            for term, credit in credits.items()
        }

    @property
    def key_terms(self) -> list[Term]:
        """The terms to send to Screenpipe."""
        return [term for term in self.terms if term.weight >= self.terms[0].weight * _WORTH_SENDING][
            :_MOST_SENT
        ]

    def is_spelled_out_in(self, text: str) -> bool:
        return bool(self.typed) and set(WORD.findall(self.typed)) <= set(WORD.findall(fold(text)))

    def as_typed(self, folded: str) -> str:
        def respelled(word: re.Match[str]) -> str:
            for bare, typed in self.spellings:
                for end in range(1, len(typed) + 1) if bare.startswith(word[0]) else ():
                    if fold(typed[:end]) == word[0]:
                        return typed[:end]
            return word[0]

        return WORD.sub(respelled, folded)

    def share(self, credits: Credits) -> float:
        matched = sum(term.weight * credit for term, credit in credits.items())
        return matched and matched / sum(term.weight for term in self.terms)


def read_question(
    message: str, intent: Intent | None, clock: Clock, *, is_explicit: bool = False
) -> Question:
    """``intent`` is None for a query that is keywords and not a question."""
    message = _CONTROLS.sub(" ", message)
    whole = fold(redact(conceal_typed(message)).replace(REDACTED, " ").replace(CONCEALED, " "))
    language = intent.language if intent else None
    whole = whole if language or not intent else mended(whole)
    period, text = find_period(_QUOTED.sub(" ", whole), clock)
    strings = [*_QUOTED.findall(whole), *filter(_is_not_prose, _PUNCTUATED.findall(text))]
    exact = [Term(string, _EXACT, Kind.EXACT) for string in strings]
    typed = " ".join(filter(WORD.search, [*_QUOTED.findall(whole), *text.split()])) if is_explicit else ""
    text = _PUNCTUATED.sub(" ", text)
    words = _foreign_terms(text, language) if language else _english_terms(text, is_question=bool(intent))
    terms = {term.text: term for term in sorted([*exact, *words], key=_importance) if WORD.search(term.text)}
    if typed and not (terms or period):
        terms = {typed: Term(typed, _SUBJECT, Kind.EXACT)}
    speakers = (name for name in _SPEAKER.findall(text) if name in terms and name not in SOURCES)
    return Question(
        terms=tuple(sorted(terms.values(), key=_importance, reverse=True)[:_MOST_TERMS]),
        language=language,
        period=period,
        long_ago=bool(_LONG_AGO.search(whole)),
        heard=bool(_LISTENED.search(text) or HEARD & terms.keys()),
        is_about_activity=bool(language or _ACTIVITY.search(text)),
        speaker=next(speakers, None),
        answer_shape=next((shape for asking, shape in ANSWER_SHAPES if asking.search(whole)), ANY_SHAPE),
        witnessed=is_explicit or not intent or intent.witnessed,
        typed=typed if terms else "",
        phrases=_phrases(text, terms),
        names=tuple(name for name in sorted(names(message)) if name in terms and not language),
        words=" ".join([*(term.text for term in exact), text]),
        message=message,
        spellings=tuple((fold(word), word) for word in WORD.findall(message.lower()) if not word.isascii()),
    )


def _phrases(text: str, terms: dict[str, Term]) -> tuple[str, ...]:
    weights = {
        f"{one} {other}": terms[one].weight + terms[other].weight
        for one, other in pairwise(WORD.findall(text))
        if one in terms and other in terms
    }
    return tuple(nlargest(_MOST_PHRASES, weights, key=weights.__getitem__))


def _is_not_prose(string: str) -> bool:
    """False of "e.g" and "and/or"."""
    return any(word.isdigit() or (len(word) > 1 and word not in FILLER) for word in WORD.findall(string))


def _importance(term: Term) -> tuple[float, int]:
    return term.weight, len(term.text)


def _english_terms(text: str, *, is_question: bool) -> list[Term]:
    asking: list[Term] = []
    witnessing: list[Term] = []
    other: list[Term] = []
    for clause in _CLAUSE_END.split(_POSSESSIVE.sub("", text)):
        if _ASKS.search(clause) or REMEMBERING.search(clause) or not is_question:
            asking += _clause_terms(clause)
        elif WITNESSED.search(clause) or re.match(r"\s*(?:that|those|the)\b", clause):
            witnessing += _clause_terms(clause)
        else:
            other += _clause_terms(clause)
    # A rambling message says why it asks. That counts for little once the question has its subject.
    if len(text.split()) > _LONGEST_PLAIN and any(term.weight >= _ACTION for term in asking + witnessing):
        other = [term._replace(weight=term.weight * _ASIDE) for term in other]
    terms = asking + witnessing + other
    asked = {word for match in _ASKED.finditer(text) for word in WORD.findall(match[1] or match[2])}
    asked |= {*_QUALIFIER.findall(text), *_DEED.findall(text), *re.findall(r"(\w+ing) about\b", text)}
    if any(term.weight >= _ACTION and term.text not in asked for term in terms):
        return [
            term._replace(weight=term.weight * _ASKED_FOR) if term.text in asked else term for term in terms
        ]
    return terms


def _clause_terms(clause: str) -> Iterator[Term]:
    for word in WORD.findall(clause):
        if word in FILLER or (len(word) == 1 and word.isascii() and not word.isdigit()):
            continue
        if word in SOURCES:
            yield Term(word, _SOURCE)
        elif word in VAGUE or word.removesuffix("s") in VAGUE:
            yield Term(word, _VAGUE)
        elif word in ACTIONS or (word.endswith(("ed", "ing", "ly", "est")) and len(word) > 5):
            yield Term(word, _ACTION)
        else:
            yield from _script_terms(word)


def _foreign_terms(text: str, language: Language) -> list[Term]:
    text = " ".join(word for word in text.split() if not _is_korean_cue(word, language))
    text = language.asks.sub(" ", language.recalls.sub(" ", _without_unspaced_filler(text, language)))
    words = [word for word in WORD.findall(text) if word not in language.filler and len(word) > 1]
    return [term for word in words for term in _script_terms(word)]


def _is_korean_cue(word: str, language: Language) -> bool:
    return "가" <= word[0] <= "힣" and bool(language.asks.search(word) or language.recalls.search(word))


def _without_unspaced_filler(text: str, language: Language) -> str:
    filler = sorted(filter(_HAS_UNSPACED.match, language.filler), key=lambda word: (-len(word), word))
    return re.sub("|".join([language.recalls.pattern, *filler]), " ", text) if filler else text


def _script_terms(word: str) -> Iterator[Term]:
    if "가" <= word[0] <= "힣":
        yield Term(_KOREAN_PARTICLE.sub("", word), _SUBJECT, Kind.FRAGMENT)
    elif not _HAS_UNSPACED.search(word):
        yield Term(word, _SUBJECT)
    else:
        yield from (Term(latin, _SUBJECT) for latin in re.findall(r"[a-z\d]{2,}", word))
        for run in _UNSPACED_RUN.findall(word):
            # Most Chinese words are two characters long, and nothing marks where they begin.
            is_whole = len(run) <= 3 or run[0] < "\u3400"
            starts = sorted({*range(0, len(run) - 1, 2), len(run) - 2})
            pieces = [run] if is_whole else [run[start : start + 2] for start in starts]
            yield from (
                Term(piece, _SUBJECT if len(piece) > 1 else _VAGUE, Kind.FRAGMENT) for piece in pieces
            )
