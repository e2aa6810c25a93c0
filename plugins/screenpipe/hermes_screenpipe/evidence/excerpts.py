"""Cutting a hit down to the passages around its answer."""

import re

from .._shared.text.folding import fold
from ..question.reading import Kind, Question
from ..question.text import WORD
from ..server.captures import Excerpt, Passage
from .matching import Matcher
from .privacy import label, one_line
from .ranking import Hit, value_of

_LONGEST = 500


def excerpt_of(hit: Hit, question: Question, matcher: Matcher) -> Excerpt:
    capture, lines = hit.reading.capture, hit.reading.passages
    nearby = range(max(0, hit.focus - 40), min(len(lines), hit.focus + 40))
    worth = {place: _worth_beside(hit, place, question) for place in nearby if place != hit.focus}
    own = [place for place in hit.reading.spoken if place != hit.focus]
    worth |= {place: 10 + worth[place] for place in own if place in worth}
    passages: list[Passage] = []
    for place in [hit.focus, *sorted((p for p in worth if worth[p] > 0), key=lambda p: -worth[p])]:
        if sum(len(passage.text) for passage in passages) < _LONGEST:
            text = one_line(lines[place])
            passages.append(Passage(place, text, _pivot(text, question, matcher)))
    return Excerpt(
        at=capture.at,
        app=_without_brackets(label(capture.app, 30)),
        window=label(capture.window),
        url=label(capture.url),
        speaker=_without_brackets(label(capture.speaker, 40)),
        frame_id=capture.frame_id,
        passages=tuple(passages),
        spoken=tuple(hit.reading.spoken),
    )


def _without_brackets(name: str) -> str:
    return re.sub(r"[\[\]]", "", name)


def _worth_beside(hit: Hit, place: int, question: Question) -> float:
    reading, distance = hit.reading, place - hit.focus
    fresh = {term: c for term, c in reading.credits[place].items() if term not in reading.credits[hit.focus]}
    nearness = 1 / distance if distance > 0 else 0.7 / -distance
    value = value_of(reading.passages[place], question)
    worth = nearness + 0.6 * question.share(fresh) + value * (0.25 + 0.6 * nearness) - 0.15
    if place in reading.furniture:
        return worth * 0.2 - 0.3
    return worth * 0.2 if reading.repeats_label(place) else worth


def _pivot(passage: str, question: Question, matcher: Matcher) -> int:
    matches = [word.end() for word in WORD.finditer(passage) if matcher.credits(word[0])]
    strings = (fold(passage).find(term.text) for term in question.terms if term.kind is not Kind.WORD)
    matches += [place for place in strings if place >= 0]
    middle = sum(matches) // len(matches) if matches else 0
    values = (value.start() for value in question.answer_shape.pattern.finditer(passage))
    return min(values, key=lambda place: abs(place - middle), default=middle)
