"""Whether one capture answers a question, how well, and at which passage."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from .._shared.text.folding import fold
from .._shared.text.periods import HOUR
from ..question.reading import Credits, Kind, Question
from ..question.text import flatten, pattern
from ..question.vocabulary import ADDRESS, ANY_SHAPE, CONCRETE, FIGURE
from ..server.captures import Capture

# The share of a question that a capture must match. A question that may be about the world asks more.
_ENOUGH, _ENOUGH_IF_UNSURE, _CLOSE, _CONVINCING = 0.52, 0.67, 0.76, 0.9
_NEARNESS = (1.0, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6, 0.5)
"""What a match is worth that many passages away."""
_IN_LABEL, _IN_FURNITURE = 0.95, 0.45
_REFERENCE_SITE, _PERSONAL_SITE = re.compile(pattern("reference_site")), re.compile(pattern("personal_site"))
_BYGONE_YEAR = re.compile(r"\b(?:[Ii]n|of|since|until|by) (?:1\d\d|20[01])\ds?\b")
_NARRATIVE = re.compile(r"\b(?:was|were|had|[a-z]{3,}ed) (?:\S+ ){7,}\S+\.(?: |$)")
_STATEMENT = re.compile(r"[^\w ]|[\d_]|  ")
_UNNAMED_SPEAKER = re.compile(r"(?:speaker \d+(?:, )?|unknown)*", re.IGNORECASE)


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
    is_enough: bool = True
    """False of a near miss, which only its meaning can bring in."""

    @property
    def is_convincing(self) -> bool:
        return self.coverage >= _CONVINCING and self.value == 1 and self.reading.is_statement(self.focus)


def is_unnamed(speaker: str) -> bool:
    return bool(_UNNAMED_SPEAKER.fullmatch(speaker))


def timing(question: Question, at: datetime, now: datetime) -> float:
    recency = 0.12 / (1 + max(0, (now - at) / (6 * HOUR)))
    period = question.period
    return recency + ((0.25 if period.doubtful else 0.7) * period.fit(at) if period else 0)


def value_of(passage: str, question: Question) -> float:
    """1 when it holds the kind of value asked for, and less when it holds some other particular."""
    asked = {term.text for term in question.terms}

    def is_news(pattern: re.Pattern[str]) -> bool:
        return any(fold(value[0]) not in asked for value in pattern.finditer(passage))

    return 1 if is_news(question.answer_shape.pattern) else 0.4 if is_news(CONCRETE) else 0


def judge(reading: Reading, question: Question, now: datetime) -> Hit | None:
    hit = best_passage(reading, question, now)
    return hit if hit and hit.is_enough else None


def best_passage(reading: Reading, question: Question, now: datetime) -> Hit | None:
    """The best of those that match enough, or else the nearest miss."""
    shares = {place: question.share(credits) for place, credits in enumerate(reading.credits) if credits}
    matched = sorted(shares, key=lambda place: -shares[place])[:20]
    content = [place for place in range(len(reading.passages)) if place not in reading.furniture]
    longest = sorted(content, key=lambda place: -len(reading.passages[place]))[:3]
    # A page that keeps repeating the words explains the subject. The event itself names it once.
    repeats = sum(share >= 0.5 for share in shares.values())
    standing = timing(question, reading.capture.at, now) - 0.04 * min(max(repeats - 1, 0), 3)
    if reading.is_literal:
        standing += 0.1
    if question.heard and reading.capture.is_speech:
        standing += 0.2
    places = matched + longest if reading.labelled or not matched else matched
    hits = (_hit_at(place, matched, reading, question, standing) for place in dict.fromkeys(places))
    judged = (replace(hit, is_enough=_is_enough(hit, question)) for hit in hits)
    return max(judged, key=lambda hit: (hit.is_enough, hit.score), default=None)


def _hit_at(focus: int, matched: list[int], reading: Reading, question: Question, standing: float) -> Hit:
    near = {term: credit * _IN_LABEL for term, credit in reading.labelled.items()}
    if reading.capture.is_speech and is_unnamed(reading.capture.speaker) and matched:
        near |= {term: 0.5 for term in question.terms if term.text == question.speaker}
    for place in matched:
        worth = _NEARNESS[min(abs(place - focus), len(_NEARNESS) - 1)]
        worth *= _IN_FURNITURE if place in reading.furniture else 1
        for term, credit in reading.credits[place].items():
            near[term] = max(near.get(term, 0), credit * worth)
    coverage = question.share(near)
    lacks_a_string = any(term.kind is Kind.EXACT and term not in near for term in question.terms)
    if lacks_a_string or question.lacks_a_name(near):
        coverage *= 0.5
    passage = reading.passages[focus]
    following = "" if focus + 1 in reading.furniture else "".join(reading.passages[focus + 1 : focus + 2])
    value = max(value_of(passage, question), 0.6 * value_of(following, question))
    substance = 0.3 * question.share(reading.credits[focus])
    substance += value * (0.4 if question.answer_shape.is_required else 0.25)
    if passage.endswith("?") or reading.repeats_label(focus):
        substance *= 0.4
    elif not reading.is_statement(focus):
        substance *= 0.5
    substance = (substance + 0.1) * (_IN_FURNITURE if focus in reading.furniture else 1)
    return Hit(reading, focus, coverage, value, coverage + substance + standing)


def _is_enough(hit: Hit, question: Question) -> bool:
    if not question.terms or hit.reading.is_literal:
        return True
    if hit.coverage < (_ENOUGH if question.witnessed else _ENOUGH_IF_UNSURE):
        return False
    shape, nearby = question.answer_shape, hit.reading.content_near(hit.focus, 4)
    has_shape = bool(shape.pattern.search(nearby))
    if question.witnessed:
        if hit.coverage < _CLOSE and hit.value < 1 and _is_background(hit, question):
            return False
        # A sum or a date can be spelled in ways we don't know, so a close match is let off.
        is_close = hit.coverage >= 0.85 and len(question.key_terms) > 1
        return has_shape or is_close or not shape.is_required
    is_vouched_for = hit.coverage >= _CLOSE or (hit.value == 1 and len(question.terms) > 1)
    if len(question.terms) == 1 and shape is not ANY_SHAPE:  # One word in common may well be chance.
        is_vouched_for = is_vouched_for and (hit.value == 1 or shape.is_required)
    return is_vouched_for and (has_shape or not shape.is_required) and not _is_background(hit, question)


def _is_background(hit: Hit, question: Question) -> bool:
    """Whether this is an article on the subject, and not something that happened to the person."""
    reading, capture = hit.reading, hit.reading.capture
    site = f"{capture.url} {capture.window}".lower()
    if not capture.is_web_page or _PERSONAL_SITE.search(site):
        return False
    if _REFERENCE_SITE.search(site) or _BYGONE_YEAR.search(reading.passages[hit.focus]):
        return True
    if reading.is_address(hit.focus) or not reading.credits[hit.focus]:
        return True
    if _NARRATIVE.search(reading.passages[hit.focus]) and not question.answer_shape.is_required:
        return True
    is_heading = len(reading.passages[hit.focus]) < 60 and hit.focus + 1 not in reading.furniture
    return not any(map(FIGURE.search, reading.passages[hit.focus : hit.focus + 1 + is_heading]))
