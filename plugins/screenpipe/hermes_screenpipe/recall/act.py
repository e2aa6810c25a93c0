"""One act of recall: the retrieval that the hook, the tools and the command all share."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, TypeVar

from pydantic import TypeAdapter

from .._shared.search.meaning import Meaning
from .._shared.text.periods import Clock
from ..activity.reading import read
from ..activity.spells import Span
from ..activity.timeline import Timeline
from ..evidence.echo import Echo
from ..evidence.pool import Evidence
from ..evidence.privacy import Exclusions, ExclusionSettings
from ..evidence.ranking import Hit
from ..evidence.sense import by_meaning
from ..question.reading import Question
from ..server.cache import Cache
from ..server.captures import Excerpt
from ..server.client import Client, Server
from ..server.devices import Replies, ask_all, named
from .retrieval import RIVAL, Findings, Search

T = TypeVar("T")

TURN_SECONDS = 1.5
TOOL_SECONDS = 5.0
"""Longer than a turn's share: someone asked for this, and ``/health`` alone may take two."""
_SECONDS_FOR_MEANING = 0.5
_GRACE_IN_A_TURN, _GRACE_IN_A_TOOL = 0.1, 0.5
"""How long a sleeping computer has to show that it has woken."""
_STORED = TypeAdapter(list[Excerpt])


class RecallSettings(ExclusionSettings, Protocol):
    @property
    def history_hours(self) -> float: ...
    @property
    def injection_char_budget(self) -> int: ...


@dataclass(frozen=True)
class Found:
    excerpts: list[Excerpt]
    complaints: list[str]
    """Why there may be more."""
    searched: tuple[Server, ...]


@dataclass(frozen=True)
class Recall:
    settings: RecallSettings
    servers: tuple[Server, ...]
    clock: Clock
    cache: Cache | None = None
    recent_questions: tuple[str, ...] = ()
    meaning: Meaning | None = None
    """None while search by meaning is off."""
    is_turn: bool = False

    @cached_property
    def exclusions(self) -> Exclusions:
        return Exclusions(self.settings)

    def ask(self, seconds: float, work: Callable[[Client], T]) -> Replies[T]:
        """It raises when no computer answers."""
        is_any_awake = not all(server.is_asleep for server in self.servers)
        grace = _GRACE_IN_A_TURN if self.is_turn else _GRACE_IN_A_TOOL if is_any_awake else seconds
        replies = ask_all(self.servers, seconds, work, grace)
        replies.require_one()
        return replies

    def evidence(self, question: Question) -> Evidence:
        return Evidence(question, self.exclusions, Echo(self.recent_questions), self.clock.now)

    def asking(self, message: str) -> "Recall":
        return replace(self, recent_questions=tuple(dict.fromkeys((*self.recent_questions, message))))

    def timeline(self, span: Span, seconds: float) -> Timeline:
        replies = self.ask(seconds, lambda client: read(client, self.exclusions, span, self.clock.now))
        return Timeline(span, self.clock, replies)

    def find(self, question: Question, span: Span, most: int, seconds: float) -> Found:
        replies = self.ask(seconds, lambda client: self._find_on(client, question, span, most))
        excerpts = [excerpt for findings in replies.given.values() for excerpt in findings.excerpts]
        if len(replies.given) > 1:
            distinct: dict[object, Excerpt] = {}
            for excerpt in sorted(excerpts, key=lambda excerpt: -excerpt.score):
                distinct.setdefault(excerpt.passages[0].text, excerpt)
            least = RIVAL * max((e.score for e in excerpts), default=0) if self.is_turn else 0
            excerpts = [excerpt for excerpt in distinct.values() if excerpt.score >= least][:most]
        cut_short = [named(server, found.fault) for server, found in replies.given.items() if found.fault]
        return Found(excerpts, [*replies.complaints, *cut_short], tuple(replies.given))

    def _find_on(self, client: Client, question: Question, span: Span, most: int) -> Findings:
        moments = (*span, *((question.period.start, question.period.end) if question.period else ()))
        minutes = [int(moment.timestamp() // 60) for moment in moments]
        sought = (replace(question, period=None, language=None), minutes, most, self.recent_questions)
        source = (self.settings, client.server, client.server.key, bool(self.meaning))
        key = hashlib.sha256(repr((sought, source)).encode()).hexdigest()
        if self.cache and (stored := self.cache.get(key)):
            return Findings(_STORED.validate_json(stored))

        def reconsider(hits: list[Hit]) -> list[Hit]:
            if not (self.meaning and question.terms):
                return hits
            patience = (
                client.seconds_left() if question.typed else min(client.seconds_left(), _SECONDS_FOR_MEANING)
            )
            return by_meaning(self.meaning, question, patience, hits)

        search = Search(question, self.evidence(question), client, span, self.exclusions)
        findings = search.run(most, reconsider)
        if findings.fault and not findings.excerpts:
            raise findings.fault
        if self.cache and findings.excerpts and not findings.fault:
            self.cache.put(key, _STORED.dump_json(findings.excerpts).decode())
        return findings
