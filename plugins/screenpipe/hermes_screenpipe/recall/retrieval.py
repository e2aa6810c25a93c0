"""Turning a question into a few searches of a server that matches every word exactly."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import combinations, filterfalse, islice, pairwise, product

from .._shared.text.folding import UNSPACED
from .._shared.text.periods import HOUR
from ..activity.meetings import outside_private_meetings
from ..activity.spells import Span, joined
from ..evidence.matching import as_stored
from ..evidence.pool import Evidence
from ..evidence.privacy import Exclusions
from ..evidence.ranking import Hit
from ..evidence.spoken import LEAD_IN, redacted_speech
from ..question.reading import Kind, Question, Term
from ..server.captures import PAUSE, Capture, Excerpt, conversations, spoken_once
from ..server.client import Client, Lookup
from ..server.faults import Fault

MOST_REQUESTS = 24
_LONG_AGO_HOURS = 72
_FIRST_PAGE, _LATER_PAGE, _PREFIX_PAGE, _SPEECH_PAGE = 150, 400, 100, 1000
_SECONDS_FOR_A_REQUEST = 0.15
_SECONDS_TO_JUDGE_LATE = 0.05
"""What was found is still judged when the requests have used all their time."""
RIVAL = 0.72
"""A lesser hit is shown when it scores this share of the best."""
_CONTEXT = 3 * PAUSE + LEAD_IN
"""An utterance is shown with two before it, and those are redacted with what came before them."""
_BETWEEN_LETTERS = re.compile(rf"(?<=[{UNSPACED}])(?=[{UNSPACED}])")


@dataclass(frozen=True)
class Findings:
    excerpts: list[Excerpt]
    fault: Fault | None = None
    """What cut the search short."""


def search_range(question: Question, now: datetime, hours: float) -> tuple[datetime, datetime]:
    start = now - HOUR * (max(hours, _LONG_AGO_HOURS) if question.long_ago else hours)
    end = now + timedelta(minutes=1)  # Screenpipe's clock may be ahead of ours.
    if not (period := question.period):
        return start, end
    if not question.terms:
        return min(period.start, now), min(period.end, end)
    if period.doubtful:
        return min(start, period.start), end
    return min(period.start - period.slack, now), min(period.end + period.slack, end)


class Search:
    def __init__(
        self, question: Question, evidence: Evidence, client: Client, span: Span, exclusions: Exclusions
    ) -> None:
        self._question, self._evidence, self._client, self._span = question, evidence, client, span
        self._exclusions = exclusions
        self._heard: list[Span] = []
        """Where all speech has been fetched, and not only what matched."""
        self._more: dict[Lookup, int | None] = {}
        """Each query that was sent, and the offset of its next page."""

    def run(self, most: int, reconsider: Callable[[list[Hit]], list[Hit]] = list) -> Findings:
        def best() -> list[Hit]:
            return self._evidence.hits(reconsider, self._client.seconds_left() + _SECONDS_TO_JUDGE_LATE)[
                :most
            ]

        fault, hits = None, None
        try:
            plan = self._plan() if self._question.terms else self._survey()
            for query in islice(filterfalse(self._is_answered, plan), MOST_REQUESTS):
                if self._more and self._client.seconds_left() < _SECONDS_FOR_A_REQUEST:
                    raise Fault("slow")
                self._fetch(query)
            hits = best()
            # A password is known by what was said before it, which a search for words may not have brought.
            moments = [hit.reading.capture.at for hit in hits if self._lacks_context(hit)]
            for span in joined((at - _CONTEXT - PAUSE, at + PAUSE) for at in moments):
                hits = None
                self._evidence.add(self._listen(span), self._client.seconds_left)
        except Fault as error:
            fault = error
        hits = [hit for hit in (best() if hits is None else hits) if not self._lacks_context(hit)]
        least = RIVAL * hits[0].score if hits and self._question.terms else 0
        rivals = [
            hit
            for hit in hits
            if hit.score >= least or hit.reading.is_literal or (self._question.typed and hit.reading.spoken)
        ]
        device = self._client.server.name
        return Findings(
            [replace(self._evidence.excerpt(h), score=h.score, device=device) for h in rivals], fault
        )

    def _lacks_context(self, hit: Hit) -> bool:
        at = hit.reading.capture.at
        return bool(hit.reading.spoken) and not any(a <= at - _CONTEXT and at <= b for a, b in self._heard)

    def _survey(self) -> Iterator[Lookup]:
        """With no words to go by, as in "what did I read today?", samples from across the period."""
        start, end = self._span
        yield Lookup(speech=True)
        for quarter in (4, 3, 2, 1):
            self._span = start + (end - start) * (quarter - 1) / 4, start + (end - start) * quarter / 4
            self._more.clear()
            yield Lookup()

    def _plan(self) -> Iterator[Lookup]:
        """The most selective queries first, since the deadline may fall at any point."""
        matcher, terms = self._evidence.matcher, self._question.key_terms
        everything = _all_of(terms)
        yield everything
        yield Lookup(as_stored(everything.words))
        # OCR may have put spaces between letters, each of which Screenpipe then takes for a word.
        yield Lookup(_BETWEEN_LETTERS.sub("-", everything.words))
        if typed := self._question.typed:
            yield Lookup(typed)
        yield from self._speech_queries(terms)
        if self._more.get(everything):
            yield from self._narrower(terms)
        yield from self._deeper([everything], pages=2)
        respelled = Lookup(" ".join(map(matcher.usual_form, terms)))
        yield respelled
        yield from self._deeper([respelled], pages=2)
        if len(terms) > 2:
            yield from map(_all_of, combinations(terms[:3], 2))
        if len(terms) > 1 and self._is_convinced():
            return
        loose = [term for term in terms if term.kind is not Kind.EXACT]
        probes = {term: Lookup(matcher.prefix(term), prefixes=True) for term in loose}
        yield from probes.values()
        if common := [term for term in loose if self._more.get(probes[term])]:
            yield from self._narrower(common)
        for pair in combinations(common[:3], 2):
            spellings = sorted(
                product(*(enumerate(matcher.forms(term)) for term in pair)), key=lambda s: s[0][0] + s[1][0]
            )
            yield from (Lookup(f"{one} {other}") for (_, one), (_, other) in spellings[: 9 // len(common)])
        if len(terms) <= 2:
            # Prefix search loses today's frames among thousands of older matches. Plain search does not.
            yield from (_all_of([term]) for term in loose)
        if len(terms) == 1 and (synonyms := matcher.synonyms(terms[0])):
            yield Lookup(" ".join(synonyms), prefixes=True)
        if any(term.kind is Kind.FRAGMENT for term in terms):
            yield from (Lookup(_BETWEEN_LETTERS.sub("-", term.text)) for term in terms[:2])
            pairs = (
                a + b for term in terms[:2] if term.kind is Kind.FRAGMENT for a, b in pairwise(term.text)
            )
            yield Lookup(" ".join(pairs) or terms[0].text, prefixes=True)
            yield Lookup()  # The index cannot see inside a run of such characters.
        yield from self._deeper([query for query in self._more if query != Lookup(speech=True)], pages=2)

    def _is_convinced(self) -> bool:
        """It leaves most of the time that remains for the final judging."""
        best = self._evidence.hits(seconds=self._client.seconds_left() / 4)[:1]
        return any(hit.is_convincing for hit in best)

    def _narrower(self, terms: list[Term]) -> Iterator[Lookup]:
        """For words that are on too many frames: where they stand side by side, or in a window's title."""
        # Screenpipe ignores quotation marks, but a hyphen makes a phrase.
        yield from (Lookup(phrase.replace(" ", "-")) for phrase in self._question.phrases)
        yield from (Lookup(title=term.text) for term in terms[:2] if term.kind is Kind.WORD)

    def _speech_queries(self, terms: list[Term]) -> Iterator[Lookup]:
        # Speech has no prefix search, but there is little of it: one page often holds it all.
        yield Lookup(speech=True)
        if not self._more[Lookup(speech=True)]:
            return
        if typed := self._question.typed:
            yield Lookup(typed, speech=True)
        speaker = self._question.speaker
        if speaker:
            yield Lookup(speech=True, speaker=speaker)
        forms = [self._evidence.matcher.forms(term) for term in terms if term.text != speaker]
        spellings = (words[rank] for rank in range(3) for words in forms if words[rank:])
        yield from (Lookup(word, speech=True) for word in islice(spellings, 5))

    def _deeper(self, queries: list[Lookup], pages: int) -> Iterator[Lookup]:
        """Further pages, for when one window's frames fill the first."""
        for _ in range(pages):
            queries = [
                replace(query, offset=offset) for query in queries if (offset := self._more.get(query))
            ]
            yield from queries

    def _is_answered(self, query: Lookup) -> bool:
        """Whether this query, or a plain search for fewer of its words, has already given all it has."""
        words = set(query.words.split())
        return query in self._more or any(
            more is None
            and query == Lookup(query.words)
            and earlier == Lookup(earlier.words, offset=earlier.offset)
            and set(earlier.words.split()) <= words
            for earlier, more in self._more.items()
        )

    def _fetch(self, query: Lookup) -> None:
        start, end = self._span
        if query == Lookup(speech=True):
            heard = self._listen((start - _CONTEXT, end))
            self._more[query] = None if self._heard[-1][0] <= start else _SPEECH_PAGE
            if not self._question.terms:
                heard = list(conversations(s for s in redacted_speech(spoken_once(heard)) if s.at >= start))
            self._evidence.add(heard, self._client.seconds_left)
            return
        limit = _LATER_PAGE if query.offset else _FIRST_PAGE
        limit = _SPEECH_PAGE if query.speech else _PREFIX_PAGE if query.prefixes else limit
        page = self._client.search(
            replace(query, words=self._question.as_typed(query.words)), start, end, limit
        )
        self._more[query] = page.next_offset
        self._evidence.add(self._allowed(page.captures), self._client.seconds_left)

    def _listen(self, span: Span) -> list[Capture]:
        """The latest speech of a span, whatever it says."""
        page = self._client.search(Lookup(speech=True), *span, _SPEECH_PAGE)
        oldest = min((said.at for said in page.captures), default=span[1])
        self._heard.append((oldest + PAUSE if page.next_offset else span[0], span[1]))
        return self._allowed(page.captures)

    def _allowed(self, captures: list[Capture]) -> list[Capture]:
        return outside_private_meetings(captures, self._client, self._exclusions, self._span[1] + HOUR)


def _all_of(terms: Iterable[Term]) -> Lookup:
    return Lookup(" ".join(term.text for term in terms))
