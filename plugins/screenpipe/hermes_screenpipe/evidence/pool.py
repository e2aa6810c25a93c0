"""The captures met during one search: each distinct one read once, if it may be shown at all."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from heapq import nlargest
from itertools import islice, takewhile
from math import inf
from operator import itemgetter
from typing import NamedTuple

from .._shared.search.gate import SPEECH, admitted
from .._shared.text.folding import fold
from ..question.reading import Question
from ..question.text import flatten
from ..question.vocabulary import CONTROL
from ..server.captures import Capture, Excerpt
from .echo import Echo
from .excerpts import excerpt_of
from .matching import Matcher
from .privacy import Exclusions, redacted
from .ranking import Hit, Reading, best_passage, timing, value_of
from .speech import Speech

_WORTH_READING, _IN_TITLE = 0.35, 0.5
_READ_PER_PAGE, _CHARACTERS_PER_PAGE, _LINES_TO_SKIM = 60, 300_000, 200
_MOST_PASSAGES = 4000
"""Judging comes after the last request, so it has to be brief."""
_CLOCK = re.compile(r"\d\d?(?::\d\d)+")
_TAB_STRIP = re.compile(r" [x×] .+ [x×] +\+")
_MENU_BAR = re.compile(r"\b(?:File|Shell) +Edit\b|\bEdit +View\b|\bWindow +Help\b")

Likeness = tuple[str, ...]
"""What near-identical captures have in common."""


class _Kept(NamedTuple):
    capture: Capture
    passages: list[str]
    prospect: float
    is_literal: bool


class Evidence:
    def __init__(self, question: Question, exclusions: Exclusions, echo: Echo, now: datetime) -> None:
        self.matcher = Matcher(question)
        self._question, self._exclusions, self._echo, self._now = question, exclusions, echo, now
        self._speech = Speech(question, self.matcher, exclusions, echo, now)
        self._best_timing: dict[Likeness, float] = {}
        self._guesses: dict[str, float] = {}
        self._kept: dict[Likeness, _Kept] = {}
        self._windows_showing: dict[str, set[str]] = defaultdict(set)

    def add(self, captures: Iterable[Capture], seconds_left: Callable[[], float]) -> None:
        captures = list(captures)
        if self._question.terms:
            self._speech.add(capture for capture in captures if capture.is_speech)
            captures = [capture for capture in captures if not capture.is_speech]
        kept_for_reading = seconds_left() / 2
        fresh: dict[Likeness, tuple[Capture, float]] = {}
        for capture in takewhile(lambda _: seconds_left() > kept_for_reading, captures):
            lines = capture.text.splitlines()
            likeness = (capture.app, capture.window, capture.speaker, *filter(self._is_lasting, lines))
            fit = timing(self._question, capture.at, self._now)
            if fit > self._best_timing.get(likeness, -1):
                self._best_timing[likeness] = fit
                fresh[likeness] = capture, self._promise(capture)
                for line in lines:
                    self._windows_showing[line.strip()].add(capture.window)
        readable = (
            (likeness, capture)
            for likeness, capture in takewhile(lambda _: seconds_left(), self._most_promising(fresh))
            if self._exclusions.allow(capture) and not self._echo.shows_in(capture)
        )
        characters = 0
        for likeness, capture in islice(readable, _READ_PER_PAGE):
            self._keep(likeness, redacted(capture))
            if (characters := characters + len(capture.text)) > _CHARACTERS_PER_PAGE:
                break

    def hits(self, reconsider: Callable[[list[Hit]], list[Hit]] = list, seconds: float = inf) -> list[Hit]:
        """The best first, each saying something that no better one says. ``reconsider`` gets near misses.

        Screens are judged from the most promising down, for ``seconds`` at most.
        """
        deadline = time.monotonic() + seconds
        judged, passages = list(self._speech.hits()), 0
        for kept in sorted(self._kept.values(), key=lambda kept: -kept.prospect):
            if hit := best_passage(self._read(kept), self._question, self._now):
                judged.append(hit)
            passages += len(kept.passages)
            if passages > _MOST_PASSAGES or time.monotonic() >= deadline:
                break
        judged = reconsider(judged)
        # Once one utterance has passed the gate, the talk around the subject may follow it.
        spoken = [hit for hit in judged if hit.reading.spoken]
        opened = [hit.evidence for hit in spoken] if any(hit.is_enough for hit in spoken) else []
        following = admitted(opened, self._question.for_the_gate, SPEECH)
        judged = [hit for hit in judged if hit.is_enough or hit.evidence in following]
        versions: dict[str, dict[str, Hit]] = defaultdict(dict)
        for hit in sorted(judged, key=lambda hit: -hit.score):
            gist = self._gist(hit)
            versions[flatten(_CLOCK.sub("", gist))].setdefault(flatten(gist), hit)
        # Two lines that differ by a time may be two trains. More than that is one line and a running clock.
        distinct = (
            hit for hits in versions.values() for hit in islice(hits.values(), 1 if len(hits) > 2 else 2)
        )
        return sorted(distinct, key=lambda hit: -hit.score)

    def excerpt(self, hit: Hit) -> Excerpt:
        return excerpt_of(hit, self._question, self.matcher)

    def _is_lasting(self, line: str) -> bool:
        """False of the clock, by which alone most frames differ."""
        return len(line) > 60 or not _CLOCK.search(line) or bool(self.matcher.credits(line))

    def _promise(self, capture: Capture) -> float:
        """A quick guess at its worth: its terms, and more for a line that has them beside a value."""
        if not self._question.terms:
            return 1
        anywhere = self._guess(f"{capture.labels} {capture.text}")
        if anywhere < _WORTH_READING:
            return 0
        lines = capture.text.splitlines()[:_LINES_TO_SKIM]
        in_title = _IN_TITLE * self._guess(capture.labels)
        return anywhere + in_title + self._best_line({line: self._guess(line) for line in lines})

    def _guess(self, text: str) -> float:
        if text not in self._guesses:
            self._guesses[text] = self._question.share(dict.fromkeys(self.matcher.might_match(fold(text)), 1))
        return self._guesses[text]

    def _best_line(self, shares: dict[str, float]) -> float:
        best = ((line[:300], share) for line, share in nlargest(3, shares.items(), key=itemgetter(1)))
        return max(
            (share * (1 + value_of(line, self._question)) / 3 for line, share in best if not _is_menu(line)),
            default=0,
        )

    def _most_promising(self, fresh: dict[Likeness, tuple[Capture, float]]) -> list[tuple[Likeness, Capture]]:
        """A window's further frames count for less, so that no window crowds out the rest."""
        taken: Counter[tuple[str, str]] = Counter()
        worth = {}
        for likeness in sorted(fresh, key=lambda likeness: -self._best_timing[likeness]):
            capture, promise = fresh[likeness]
            if promise:
                worth[likeness] = promise - 0.02 * min(taken[capture.app, capture.window], 10)
                taken[capture.app, capture.window] += 1
        return [(likeness, fresh[likeness][0]) for likeness in sorted(worth, key=lambda key: -worth[key])]

    def _keep(self, likeness: Likeness, capture: Capture) -> None:
        if passages := capture.passages():
            found = [self.matcher.credits(text) for text in (capture.labels, *passages)]
            anywhere = dict(
                sorted((item for credits in found for item in credits.items()), key=itemgetter(1))
            )
            shares = {passage: self._question.share(self.matcher.credits(passage)) for passage in passages}
            prospect = self._question.share(anywhere) + self._best_line(shares) + self._best_timing[likeness]
            is_literal = self._question.is_spelled_out_in(f"{capture.labels} {capture.text}")
            self._kept[likeness] = _Kept(capture, passages, prospect, is_literal)

    def _read(self, kept: _Kept) -> Reading:
        capture, passages = kept.capture, kept.passages
        furniture = {place for place, passage in enumerate(passages) if self._is_furniture(passage)}
        if len(passages[-1]) < 30 and not self._is_lasting(passages[-1]):
            furniture.add(len(passages) - 1)
        if len(furniture) == len(passages):  # Then it may be the content that repeats, or that has columns.
            furniture = {place for place in furniture if _is_menu(passages[place])}
        return Reading(
            capture,
            passages,
            credits=[self.matcher.credits(passage) for passage in passages],
            labelled=self.matcher.credits(capture.labels),
            furniture=set() if capture.is_speech else furniture,
            is_literal=kept.is_literal,
        )

    def _is_furniture(self, passage: str) -> bool:
        """Menus, tab strips and sidebars: what stays the same from one window to the next."""
        cells = passage.count("  ")
        is_toolbar = cells >= 3 and len(passage) < 25 * cells and not re.search(r"\d\d", passage)
        is_everywhere = len(self._windows_showing.get(passage, ())) >= 3
        return is_toolbar or is_everywhere or _is_menu(passage)

    def _gist(self, hit: Hit) -> str:
        capture, passages = hit.reading.capture, hit.reading.passages
        if not self._question.terms and not capture.is_speech:
            return f"{capture.app} {capture.window}"
        # A bare heading says nothing by itself: its value is on the next line.
        focus, *following = passages[hit.focus : hit.focus + 2]
        is_heading = len(focus) <= 40 and not re.search(r"\d", focus)
        return " ".join([focus, *filter(self._is_lasting, following * is_heading)])


def _is_menu(passage: str) -> bool:
    if _TAB_STRIP.search(passage):
        return True
    if len(passage) >= 100:
        return False
    is_row_of_controls = not re.search(r"[\d.,:;!?]", passage) and len(re.findall(CONTROL, passage)) >= 2
    return is_row_of_controls or bool(_MENU_BAR.search(passage))
