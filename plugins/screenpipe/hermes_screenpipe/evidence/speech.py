"""What was said: each utterance ranked by the shared index, among its neighbours and under its speaker."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate, pairwise

from .._shared.search.index import Index, Item
from .._shared.search.ranking import rarity
from .._shared.text.folding import words
from ..question.reading import Credits, Kind, Question, Term
from ..server.captures import PAUSE, Capture, spoken_once
from .echo import Echo
from .matching import SAME_WORD, Matcher
from .privacy import Exclusions, redacted_speech
from .ranking import Hit, Reading, is_unnamed, timing, value_of

_CANDIDATES = 24
_NEARNESS = {-2: 0.6, -1: 0.85, 0: 1.0, 1: 0.7, 2: 0.5}
"""What a match is worth that many utterances away."""
_REDACTED_TOGETHER = range(min(_NEARNESS) - 3, max(_NEARNESS) + 1)
_CLOSE, _ENOUGH, _ENOUGH_IF_NAMED, _ENOUGH_BY_NAME_ALONE = 0.78, 0.52, 0.38, 0.62
"""The share of a question that must be matched. Naming someone who spoke is evidence in itself."""
_PASSING = 0.2
"""A term of no more weight says where something was heard, and not what it was about."""
_UNHEARD = 20
"""Utterances assumed beyond those at hand, so that on a quiet day no word looks common."""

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
        self._weights: dict[Term, float] = {}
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
        counts = Counter(word for said in utterances for word in set(words(f"{said.speaker} {said.text}")))
        spellings = self._matcher.spellings(counts)
        for term, found in spellings.items():
            holders = sum(counts[word] for word, credit in found.items() if credit >= SAME_WORD)
            self._weights[term] = term.weight * rarity(max(holders, 1), len(utterances) + _UNHEARD)
        if not (self._question.typed or self._is_worth_indexing(spellings)):
            return []
        # The index knows a word's forms. Only for one that was never said is it given slips and synonyms.
        others = (found for found in spellings.values() if max(found.values(), default=0) <= SAME_WORD)
        query = " ".join([self._question.words, *(word for found in others for word in list(found)[:3])])
        index = Index()
        index.put(Item(str(n), said.text, said.speaker, str(calls[n])) for n, said in enumerate(utterances))
        scores = {int(found.item.key): found.score for found in index.search(query, _CANDIDATES)}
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
                hits.append(self._judge(exchange, scores.get(place, 0) / best))
        return hits

    def _is_worth_indexing(self, spellings: dict[Term, dict[str, float]]) -> bool:
        """False when none of the question's words was said, or none of the names in it."""
        said = {term: 1.0 for term, found in spellings.items() if found or term.kind is not Kind.WORD}
        return bool(said) and not self._question.lacks_a_name(said)

    def _showable(self, exchange: Exchange) -> Exchange:
        """Redacted together, because a password can come a breath after the word "password"."""
        if not all(map(self._exclusions.allow, exchange.values())):
            return {}
        return {
            distance: said
            for distance, said in zip(exchange, redacted_speech(list(exchange.values())), strict=True)
            if distance in _NEARNESS and said.text and not self._echo.shows_in(said)
        }

    def _judge(self, exchange: Exchange, standing: float) -> Hit:
        """``standing`` is the index's score, as a share of its best."""
        question, own = self._question, exchange[0]
        near: Credits = {
            term: 0.5 for term in question.terms if term.text == question.speaker and is_unnamed(own.speaker)
        }
        for distance, said in exchange.items():
            for term, credit in (
                self._matcher.credits(said.text) | self._matcher.credits(said.speaker)
            ).items():
                near[term] = max(near.get(term, 0), credit * _NEARNESS[distance])
        people = self._matcher.credits(" ".join(said.speaker for said in exchange.values()))
        is_literal = question.is_spelled_out_in(f"{own.labels} {own.text}")
        coverage = self._share(near)
        if any(term.kind is Kind.EXACT and term not in near for term in question.terms):
            coverage *= 0.5
        is_enough = is_literal or self._is_enough(exchange, coverage, near, people)
        passages, spoken = _passages(exchange)
        credits = [self._matcher.credits(passage) for passage in passages]

        def worth(place: int) -> float:
            about = self._share({term: c for term, c in credits[place].items() if term not in people})
            return (
                about * (0.4 if passages[place].endswith("?") else 1) + min(len(passages[place]), 100) / 1000
            )

        reading = Reading(
            own, passages, credits, self._matcher.credits(own.speaker), set(), is_literal, spoken
        )
        value = value_of(own.text, question)
        # The scale is that of a screen's score, since the two compete for a turn's room.
        score = (
            0.5 * coverage + standing * max(coverage, 0.6) + 0.1 * (value + is_literal + 2 * question.heard)
        )
        score += timing(question, own.at, self._now) * (1 if question.period else 0.3)
        return Hit(reading, max(spoken, key=worth), coverage, value, score, is_enough)

    def _is_enough(self, exchange: Exchange, coverage: float, near: Credits, people: Credits) -> bool:
        question = self._question
        if question.lacks_a_name(near):
            return False
        if max(people.values(), default=0) > SAME_WORD:
            subject = {term for term in question.terms if term not in people and term.weight > _PASSING}
            if subject.isdisjoint(near):
                return not subject or coverage >= _ENOUGH_BY_NAME_ALONE
            # Someone who searches on purpose would rather see the nearest things that this person said.
            return coverage >= _ENOUGH_IF_NAMED or bool(question.typed)
        shape = question.answer_shape
        has_shape = not shape.is_required or any(
            shape.pattern.search(said.text) for said in exchange.values()
        )
        if question.witnessed:
            return coverage >= (_ENOUGH if has_shape else _CLOSE)
        return has_shape and coverage >= _CLOSE

    def _share(self, credits: Credits) -> float:
        return sum(self._weights[term] * credit for term, credit in credits.items()) / sum(
            self._weights.values()
        )


def _passages(exchange: Exchange) -> tuple[list[str], range]:
    """The utterance's sentences between its neighbours, and which of the passages they are."""
    is_dialogue = len({said.speaker for said in exchange.values()}) > 1

    def quoted(said: Capture) -> str:
        return f"{said.speaker or 'Someone'}: {said.text}" if is_dialogue else said.text

    before = [quoted(said) for distance, said in exchange.items() if distance < 0]
    after = [quoted(said) for distance, said in exchange.items() if distance > 0]
    own = exchange[0].sentences()
    return [*before, *own, *after], range(len(before), len(before) + len(own))
