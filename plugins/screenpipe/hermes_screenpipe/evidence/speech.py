"""What was said: each utterance ranked by the shared index, among its neighbours and under its speaker."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import accumulate, pairwise

from .._shared.search import ranking as engine
from .._shared.search.gate import coverage
from .._shared.search.index import Index
from .._shared.search.ranking import NEARNESS, Item
from .._shared.search.spelling import RESPELLED
from .._shared.search.terms import terms_of
from .._shared.text.folding import fold
from ..question.reading import Kind, Question, Term
from ..server.captures import PAUSE, Capture, spoken_once
from .echo import Echo
from .matching import Matcher
from .privacy import Exclusions
from .ranking import WITHOUT_ITS_SHAPE, WITHOUT_ITS_STRING, Hit, Reading, judged, timing, value_of
from .spoken import redacted_speech

_CANDIDATES = 24
_NEARNESS = NEARNESS | {0: 1.0}
_REDACTED_TOGETHER = range(min(_NEARNESS) - 3, max(_NEARNESS) + 1)
_UNNAMED_SPEAKER = re.compile(r"(?:speaker \d+(?:, )?|unknown)*", re.IGNORECASE)
_BY_AN_UNNAMED_SPEAKER = 0.5
"""How well a name is matched when Screenpipe does not know who spoke."""
_FOR_COVERAGE, _FOR_STANDING, _FOR_A_SIGN = 0.5, 0.85, 0.1
"""What adds to a score. The scale is that of a screen's, since the two compete for a turn's room."""
_ASKING, _WITHOUT_A_PERIOD = 0.4, 0.3
"""Factors for a sentence that is a question, and for recency where no time was named."""

Exchange = dict[int, Capture]
"""An utterance, at 0, and its neighbours by their distance."""


class Speech:
    """Its index is in memory, and lasts for one search."""

    def __init__(
        self, question: Question, matcher: Matcher, exclusions: Exclusions, echo: Echo, now: datetime
    ) -> None:
        self._question, self._matcher, self._now = question, matcher, now
        self._exclusions, self._echo = exclusions, echo
        self._heard: dict[Capture, None] = {}
        self._hits: list[Hit] | None = []

    def add(self, utterances: Iterable[Capture]) -> None:
        count = len(self._heard)
        self._heard.update(dict.fromkeys(utterances))
        if len(self._heard) > count:
            self._hits = None

    def hits(self) -> list[Hit]:
        if self._hits is None:
            self._hits = self._rank(spoken_once(self._heard))
        return self._hits

    def _rank(self, utterances: list[Capture]) -> list[Hit]:
        calls = [0, *accumulate(later.at - earlier.at > PAUSE for earlier, later in pairwise(utterances))]
        question, everything = self._question, "\n".join(f"{said.speaker} {said.text}" for said in utterances)
        if not (question.typed or self._matcher.might_match(fold(everything))):
            return []
        index = Index()
        index.put(Item(str(n), said.text, said.speaker, str(calls[n])) for n, said in enumerate(utterances))
        found = index.search(question.for_the_index, _CANDIDATES)
        scores = {int(hit.item.key): hit.score for hit in found}
        known = {keyword.term: value for hit in found[:1] for keyword, value in hit.rarities.items()}
        rarities = {term: known.get(terms_of(term.text)[0], 1.0) for term in question.terms}
        best = max(scores.values(), default=0) or 1
        # What holds every word of an explicit search counts, even if those are all words such as "it".
        spelled_out = (n for n, said in enumerate(utterances) if self._question.is_spelled_out_in(said.text))
        hits = []
        for place in dict.fromkeys([*scores, *list(spelled_out)[-_CANDIDATES:]]):
            near = (
                d
                for d in _REDACTED_TOGETHER
                if 0 <= place + d < len(calls) and calls[place + d] == calls[place]
            )
            exchange = self._showable({distance: utterances[place + distance] for distance in near})
            if 0 in exchange:
                hits.append(self._judge(exchange, scores.get(place, 0) / best, rarities))
        return hits

    def _showable(self, exchange: Exchange) -> Exchange:
        """Redacted together, because a password can come a breath after the word "password"."""
        if not all(map(self._exclusions.allow, exchange.values())):
            return {}
        return {
            distance: said
            for distance, said in zip(exchange, redacted_speech(list(exchange.values())), strict=True)
            if distance in _NEARNESS and said.text and not self._echo.shows_in(said)
        }

    def _judge(self, exchange: Exchange, standing: float, rarities: dict[Term, float]) -> Hit:
        """``standing`` is the index's score, as a share of its best."""
        question, own = self._question, exchange[0]
        is_unnamed = _UNNAMED_SPEAKER.fullmatch(own.speaker)
        near = {
            term: _BY_AN_UNNAMED_SPEAKER
            for term in question.terms
            if is_unnamed and term.text == question.speaker
        }
        for distance, said in exchange.items():
            for term, credit in (
                self._matcher.credits(said.text) | self._matcher.credits(said.speaker)
            ).items():
                near[term] = max(near.get(term, 0), credit * _NEARNESS[distance])
        speakers = ", ".join(dict.fromkeys(said.speaker for said in exchange.values()))
        people = [term for term, credit in self._matcher.credits(speakers).items() if credit >= RESPELLED]
        shape, trust = question.answer_shape, 1.0
        if any(term.kind is Kind.EXACT and term not in near for term in question.terms):
            trust = WITHOUT_ITS_STRING
        elif shape.is_required and not (
            people or any(shape.pattern.search(s.text) for s in exchange.values())
        ):
            trust = WITHOUT_ITS_SHAPE
        evidence = engine.Hit(
            Item("", own.text, own.speaker),
            standing,
            question.keywords({term: credit * trust for term, credit in near.items()}, people),
            question.keywords(rarities, people),
        )
        passages, spoken = _passages(exchange)
        credits = [self._matcher.credits(passage) for passage in passages]

        def worth(place: int) -> tuple[float, int]:
            about = sum(t.weight * rarities[t] * c for t, c in credits[place].items() if t not in people)
            return about * (_ASKING if passages[place].endswith("?") else 1), len(passages[place])

        is_literal = question.is_spelled_out_in(f"{own.labels} {own.text}")
        reading = Reading(
            own, passages, credits, self._matcher.credits(own.speaker), set(), is_literal, spoken
        )
        value, covered = value_of(own.text, question), coverage(evidence.matched, evidence.rarities)
        score = _FOR_COVERAGE * covered + _FOR_STANDING * standing
        score += _FOR_A_SIGN * (value + is_literal + 2 * question.heard)
        score += timing(question, own.at, self._now) * (1 if question.period else _WITHOUT_A_PERIOD)
        hit = judged(Hit(reading, max(spoken, key=worth), covered, value, score, evidence), question)
        if people and question.typed:
            # Someone who searches on purpose would rather see the nearest things that this person said.
            is_nearest = bool(near.keys() - people) or len(people) == len(question.terms)
            return replace(hit, is_enough=hit.is_enough or is_nearest)
        is_by_another = people and not question.witnessed and reading.labelled.keys().isdisjoint(people)
        return replace(hit, is_enough=False) if is_by_another else hit


def _passages(exchange: Exchange) -> tuple[list[str], range]:
    """The utterance's sentences between its neighbours, and which of the passages they are."""
    is_dialogue = len({said.speaker for said in exchange.values()}) > 1

    def quoted(said: Capture) -> str:
        return f"{said.speaker or 'Someone'}: {said.text}" if is_dialogue else said.text

    before = [quoted(said) for distance, said in exchange.items() if distance < 0]
    after = [quoted(said) for distance, said in exchange.items() if distance > 0]
    own = exchange[0].sentences()
    return [*before, *own, *after], range(len(before), len(before) + len(own))
