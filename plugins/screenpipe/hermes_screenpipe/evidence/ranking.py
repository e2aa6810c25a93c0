"""Whether one capture answers a question, how well, and at which passage."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from .._shared.search import ranking as engine
from .._shared.search.gate import SCREENS, SPEECH, admitted
from .._shared.text.folding import fold
from .._shared.text.periods import HOUR
from ..question.reading import Credits, Kind, Question
from ..question.text import flatten, pattern
from ..question.vocabulary import ADDRESS, ANY_SHAPE, CONCRETE, FIGURE
from ..server.captures import Capture

_CONVINCING = 0.9
"""With this share of a question beside its kind of value, a search goes no further."""
_NEARNESS = (1.0, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6, 0.5)
"""What a match is worth that many passages away."""
_IN_LABEL, _IN_FURNITURE = 0.95, 0.45
WITHOUT_ITS_STRING, WITHOUT_ITS_SHAPE = 0.5, 0.62
_IN_AN_ARTICLE, _WITHOUT_A_VALUE = 0.69, 0.88
"""What is left of the evidence without the quoted words or the kind of answer, or in doubt."""
_RECENT, _IN_PERIOD, _IN_DOUBTFUL_PERIOD = 0.12, 0.7, 0.25
_LITERAL, _REPEATED = 0.1, -0.04
_OWN_TERMS, _VALUE, _REQUIRED_VALUE, _ANY_PASSAGE = 0.3, 0.25, 0.4, 0.1
"""What adds to a score, beside the share of the question that is matched."""
_OTHER_PARTICULAR, _ON_THE_NEXT_LINE, _NO_STATEMENT = 0.4, 0.6, 0.45
"""Factors for a value of another kind, for one that follows, and for a question or a heading."""
_MOST_JUDGED, _LONGEST_JUDGED, _REACH, _LONGEST_HEADING = 20, 3, 4, 60
_REFERENCE_SITE, _PERSONAL_SITE = re.compile(pattern("reference_site")), re.compile(pattern("personal_site"))
_BYGONE_YEAR = re.compile(r"\b(?:[Ii]n|of|since|until|by) (?:1\d\d|20[01])\ds?\b")
_NARRATIVE = re.compile(r"\b(?:was|were|had|[a-z]{3,}ed) (?:\S+ ){7,}\S+\.(?: |$)")
_STATEMENT = re.compile(r"[^\w ]|[\d_]|  ")


@dataclass(frozen=True)
class Reading:
    """A redacted capture, and the question's terms in it."""

    capture: Capture
    passages: list[str]
    credits: list[Credits]
    labelled: Credits
    """The terms in its app, title, address and speaker."""
    furniture: set[int]
    is_literal: bool
    """Whether it holds every word of an explicit search."""
    spoken: range = range(0)
    """Of speech, the passages of the utterance itself."""

    def repeats_label(self, place: int) -> bool:
        words = flatten(self.passages[place]).removeprefix("subject ")
        return words in flatten(self.capture.window) or words in flatten(self.capture.url)

    def is_address(self, place: int) -> bool:
        passage, url = self.passages[place], self.capture.url
        if url:
            return "/" in passage and passage in url
        return self.capture.is_web_page and bool(ADDRESS.search(passage))

    def is_statement(self, place: int) -> bool:
        """False of a bare run of words, as a heading, a row of tags or a list of tabs is."""
        return self.capture.is_speech or bool(_STATEMENT.search(self.passages[place]))

    def content_near(self, focus: int, reach: int) -> str:
        places = range(max(0, focus - reach), min(len(self.passages), focus + reach + 1))
        return "\n".join(
            self.passages[p] for p in places if p == focus or not (p in self.furniture or self.is_address(p))
        )


@dataclass(frozen=True)
class Hit:
    reading: Reading
    focus: int
    coverage: float
    """The share of the question that is matched at or near the focus."""
    value: float
    score: float
    evidence: engine.Hit
    """What the gate judges."""
    is_enough: bool = False

    @property
    def is_convincing(self) -> bool:
        return self.coverage >= _CONVINCING and self.value == 1 and self.reading.is_statement(self.focus)


def timing(question: Question, at: datetime, now: datetime) -> float:
    recency = _RECENT / (1 + max(0, (now - at) / (6 * HOUR)))
    period = question.period
    return recency + (
        (_IN_DOUBTFUL_PERIOD if period.doubtful else _IN_PERIOD) * period.fit(at) if period else 0
    )


def value_of(passage: str, question: Question) -> float:
    """1 when it holds the kind of value asked for, and less when it holds some other particular."""
    asked = {term.text for term in question.terms}

    def is_news(pattern: re.Pattern[str]) -> bool:
        return any(fold(value[0]) not in asked for value in pattern.finditer(passage))

    return 1 if is_news(question.answer_shape.pattern) else _OTHER_PARTICULAR if is_news(CONCRETE) else 0


def judged(hit: Hit, question: Question) -> Hit:
    """What holds every word of an explicit search always counts. The gate decides the rest."""
    bars = SPEECH if hit.reading.capture.is_speech else SCREENS
    is_enough = not question.terms or hit.reading.is_literal
    return replace(hit, is_enough=is_enough or bool(admitted([hit.evidence], question.for_the_gate, bars)))


def best_passage(reading: Reading, question: Question, now: datetime) -> Hit | None:
    """The best of those that match enough, or else the nearest miss."""
    shares = {place: question.share(credits) for place, credits in enumerate(reading.credits) if credits}
    matched = sorted(shares, key=lambda place: -shares[place])[:_MOST_JUDGED]
    content = [place for place in range(len(reading.passages)) if place not in reading.furniture]
    longest = sorted(content, key=lambda place: -len(reading.passages[place]))[:_LONGEST_JUDGED]
    # A page that keeps repeating the words explains the subject. The event itself names it once.
    repeats = sum(2 * share >= 1 for share in shares.values())
    standing = timing(question, reading.capture.at, now) + _REPEATED * min(max(repeats - 1, 0), 3)
    standing += _LITERAL * reading.is_literal
    places = matched + longest if reading.labelled or not matched else matched
    hits = (_hit_at(place, matched, reading, question, standing) for place in dict.fromkeys(places))
    return max(
        (judged(hit, question) for hit in hits), key=lambda hit: (hit.is_enough, hit.score), default=None
    )


def _hit_at(focus: int, matched: list[int], reading: Reading, question: Question, standing: float) -> Hit:
    near = {term: credit * _IN_LABEL for term, credit in reading.labelled.items()}
    for place in matched:
        worth = _NEARNESS[min(abs(place - focus), len(_NEARNESS) - 1)]
        worth *= _IN_FURNITURE if place in reading.furniture else 1
        for term, credit in reading.credits[place].items():
            near[term] = max(near.get(term, 0), credit * worth)
    if any(term.kind is Kind.EXACT and term not in near for term in question.terms):
        near = {term: credit * WITHOUT_ITS_STRING for term, credit in near.items()}
    passage, shape = reading.passages[focus], question.answer_shape
    following = "" if focus + 1 in reading.furniture else "".join(reading.passages[focus + 1 : focus + 2])
    value = max(value_of(passage, question), _ON_THE_NEXT_LINE * value_of(following, question))
    substance = _OWN_TERMS * question.share(reading.credits[focus])
    substance += value * (_REQUIRED_VALUE if shape.is_required else _VALUE)
    if passage.endswith("?") or reading.repeats_label(focus) or not reading.is_statement(focus):
        substance *= _NO_STATEMENT
    substance = (substance + _ANY_PASSAGE) * (_IN_FURNITURE if focus in reading.furniture else 1)
    trust, coverage = _trust(reading, focus, value, question), question.share(near)
    evidence = engine.Hit(
        engine.Item("", passage),
        0.0,
        question.keywords({term: credit * trust for term, credit in near.items()}),
        question.keywords(dict.fromkeys(question.terms, 1.0)),
    )
    return Hit(reading, focus, coverage, value, coverage + substance + standing, evidence)


def _trust(reading: Reading, focus: int, value: float, question: Question) -> float:
    """From 0 to 1, how far a match here is evidence. One word in common may well be chance."""
    shape, is_one_word = question.answer_shape, len(question.key_terms) == 1
    trust = 1.0
    if shape.is_required and not shape.pattern.search(reading.content_near(focus, _REACH)):
        trust = 0 if is_one_word else WITHOUT_ITS_SHAPE
    if question.witnessed:
        return min(trust, _IN_AN_ARTICLE) if value < 1 and _is_background(reading, focus, question) else trust
    lacks_its_value = len(question.terms) == 1 and shape is not ANY_SHAPE and not shape.is_required
    if (value < 1 and lacks_its_value) or _is_background(reading, focus, question):
        return 0
    return trust if value == 1 and question.terms[1:] else min(trust, _WITHOUT_A_VALUE)


def _is_background(reading: Reading, focus: int, question: Question) -> bool:
    """Whether this is an article on the subject, and not something that happened to the person."""
    capture = reading.capture
    site = f"{capture.url} {capture.window}".lower()
    if not capture.is_web_page or _PERSONAL_SITE.search(site):
        return False
    if _REFERENCE_SITE.search(site) or _BYGONE_YEAR.search(reading.passages[focus]):
        return True
    if reading.is_address(focus) or not reading.credits[focus]:
        return True
    if _NARRATIVE.search(reading.passages[focus]) and not question.answer_shape.is_required:
        return True
    is_heading = len(reading.passages[focus]) < _LONGEST_HEADING and focus + 1 not in reading.furniture
    return not any(map(FIGURE.search, reading.passages[focus : focus + 1 + is_heading]))
