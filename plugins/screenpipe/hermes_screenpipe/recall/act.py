"""One act of recall: the retrieval that the hook, the tools and the command all share."""

import hashlib
import json
import threading
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from itertools import starmap
from typing import Any, Protocol

from .._shared.search.meaning import Meaning
from .._shared.text.periods import Clock
from ..evidence.echo import Echo
from ..evidence.pool import Evidence
from ..evidence.privacy import Exclusions, ExclusionSettings
from ..evidence.ranking import Hit
from ..evidence.sense import by_meaning
from ..question.intent import Intent
from ..question.reading import Question, read_question
from ..server.cache import Cache
from ..server.captures import Excerpt, Passage
from ..server.client import Client, Server
from ..server.faults import Fault
from .retrieval import Findings, Search, search_range

TURN_SECONDS = 1.5
_SECONDS_TO_RANK = 0.1
_SECONDS_FOR_MEANING = 0.5
_EXCERPTS_PER_TURN = 5


class RecallSettings(ExclusionSettings, Protocol):
    @property
    def history_hours(self) -> float: ...


@dataclass(frozen=True)
class Recall:
    settings: RecallSettings
    server: Server
    clock: Clock
    turnstile: threading.Lock
    cache: Cache | None = None
    recent_questions: tuple[str, ...] = ()
    meaning: Meaning | None = None
    """None while search by meaning is off."""

    def connect(self, seconds: float) -> Client:
        return Client(self.server, seconds, self.turnstile)

    def evidence(self, question: Question) -> Evidence:
        return Evidence(question, Exclusions(self.settings), Echo(self.recent_questions), self.clock.now)

    def asking(self, message: str) -> "Recall":
        return replace(self, recent_questions=tuple(dict.fromkeys((*self.recent_questions, message))))

    def for_turn(self, message: str, intent: Intent) -> Findings | None:
        """None when the message gives nothing to search for."""
        question = read_question(message, intent, self.clock)
        if not (
            question.has_subject or (question.period and intent.witnessed and question.is_about_activity)
        ):
            return None
        span = search_range(question, self.clock.now, self.settings.history_hours)
        try:
            with self.connect(TURN_SECONDS - _SECONDS_TO_RANK) as client:
                return self.asking(message).find(client, question, span, _EXCERPTS_PER_TURN)
        except Fault as fault:
            return Findings([], fault)

    def find(
        self, client: Client, question: Question, span: tuple[datetime, datetime], most: int
    ) -> Findings:
        moments = (*span, *((question.period.start, question.period.end) if question.period else ()))
        minutes = [int(moment.timestamp() // 60) for moment in moments]
        sought = (
            replace(question, period=None, language=None),
            minutes,
            most,
            self.recent_questions,
            bool(self.meaning),
        )
        key = hashlib.sha256(
            repr((sought, self.settings, self.server.url, self.server.key)).encode()
        ).hexdigest()
        if self.cache and (stored := self.cache.get(key)):
            return Findings([_revived(**fields) for fields in json.loads(stored)])

        def reconsider(hits: list[Hit]) -> list[Hit]:
            if not (self.meaning and question.terms):
                return hits
            patience = (
                client.seconds_left() if question.typed else min(client.seconds_left(), _SECONDS_FOR_MEANING)
            )
            return by_meaning(self.meaning, question, patience, hits)

        findings = Search(question, self.evidence(question), client, span).run(most, reconsider)
        if self.cache and findings.excerpts and not findings.fault:
            self.cache.put(key, json.dumps(list(map(asdict, findings.excerpts)), default=str))
        return findings


def _revived(at: str, passages: list[Any], spoken: Iterable[int] = (), **fields: Any) -> Excerpt:
    restored = tuple(starmap(Passage, passages))
    return Excerpt(at=datetime.fromisoformat(at), passages=restored, spoken=tuple(spoken), **fields)
