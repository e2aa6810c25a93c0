"""Searching the local copy and Bilinc together. Either can answer alone."""

import logging
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from .._shared.failures import Outage, describe
from .._shared.host import start_thread
from .._shared.index import Index
from .._shared.index_query import storable
from .._shared.ranking import Hit
from ..server.client import PAGE
from ..server.connection import Connection
from ..server.errors import BilincError, Choked, Refused, Unavailable
from ..server.records import Memory, Page
from ..server.spaces import Space
from . import evidence
from .block import Found
from .evidence import Question
from .local_copy import LocalCopy, Row, item_of
from .query import LONGEST_QUERY, keywords
from .refresher import Refresher

T = TypeVar("T")

_CANDIDATES, _MOST_OF_THEIRS = 40, 25
_VOUCHED, _TELLING_PLACES = 6, 10
_NO_QUOTES = dict.fromkeys(map(ord, '"“”„«»'), " ")


@dataclass(frozen=True)
class Matches:
    found: list[Found]
    """The best first."""
    convincing: list[Found]


class Finder:
    def __init__(self, copy: LocalCopy, refresher: Refresher, connection: Connection) -> None:
        self._copy, self._refresher, self._connection = copy, refresher, connection
        self._outage = Outage(logging.getLogger(__name__), "Searching Bilinc's local copy")
        self._is_first = True
        self._state: str | None = None
        self._unexpired: set[tuple[str, str | None]] = set()

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """Go on without the copy if it fails."""
        try:
            yield
        except Exception as error:
            self._outage.began(describe(error))
            self._refresher.hasten()
        else:
            self._outage.ended()

    def ask(self, query: str, patience: float) -> Page | None:
        """Bilinc's answer, for one credit, unless it is paused, fails or is slow."""
        connection = self._connection

        def search() -> Page:
            if not connection.is_open():
                raise BilincError("paused")
            with connection.watching() as api:
                return api.search(query)

        try:
            if connection.pause_left:
                return None
            answer = _within(patience, search)
        except queue.Empty:
            connection.pause(Unavailable(f"Bilinc did not answer within {patience:g} seconds"))
        except (Choked, Refused) as error:
            connection.pause(error)
        except BilincError:
            pass
        else:
            connection.confirm()
            return answer
        return None

    def match(self, space: Space, question: Question, answer: Page | None) -> Matches:
        in_space = (memory for memory in (answer.memories if answer else ()) if space.name(memory.key))
        theirs = {storable(memory.key): memory for memory in islice(in_space, _MOST_OF_THEIRS)}
        text, hits, rows = question.text.translate(_NO_QUOTES), [], {}
        with self.sparing():
            patience, self._is_first = (
                1.5 if self._is_first else 0.4,
                False,
            )  # The model may still be loading.
            hits = self._copy.index.search(
                text, _CANDIDATES, scopes=[space.label], ranked=list(theirs), patience=patience
            )
            rows = self._copy.rows([*theirs, *(hit.item.key for hit in hits)])
            if answer and answer.state != self._state:
                self._state = answer.state
                if answer.state != self._copy.note("state"):
                    self._refresher.hasten()
        memories = {key: row.memory for key, row in rows.items() if _is_live(row)}
        news = {key: memory for key, memory in theirs.items() if _is_news(memory, rows.get(key))}
        if len(hits) < _CANDIDATES:  # Then all of theirs are hits, unless the index has been lost.
            indexed = {hit.item.key for hit in hits}
            news |= {key: memories[key] for key in theirs if key not in indexed and key not in news}
        hits = [hit for hit in hits if hit.item.key in memories and hit.item.key not in news]
        if news:
            self._refresher.hasten(theirs[key] for key in news)
            hits += _weighed_apart(space, text, news, list(theirs))
        memories |= news
        is_by_meaning = answer and evidence.ranks_by_meaning(text, answer.memories[:_TELLING_PLACES])
        vouched = list(theirs)[:_VOUCHED] if is_by_meaning else []
        hits = evidence.ordered(hits, question, vouched)
        convincing = evidence.convincing(hits, question, vouched)

        def found(chosen: list[Hit]) -> list[Found]:
            return [Found(space.name(hit.item.key) or "", memories[hit.item.key]) for hit in chosen]

        return Matches(
            found([h for h in hits if h in convincing or h.item.key in theirs or h.matched]),
            found(convincing),
        )

    def confirmed(self, chosen: list[Found], query: str, answer: Page, patience: float) -> list[Found]:
        """``chosen`` as Bilinc holds them now. The copy may be behind about those that it did not name."""
        named, is_behind = {memory.key for memory in answer.memories}, True
        with self.sparing():
            is_behind = answer.state is None or answer.state != self._copy.note("state")
        unnamed = [i.memory for i in chosen if i.memory.key not in named and not i.memory.is_queued]
        missed = {
            m.key for m in unnamed if (m.key, m.version) not in self._unexpired and _was_due(m, query, answer)
        }
        doubted = [memory for memory in unnamed if is_behind or memory.key in missed]
        verdicts: dict[str, Memory | None] = {}

        def check() -> None:
            for memory in doubted:
                verdicts[memory.key] = self._current(memory, may_have_expired=memory.key in missed)

        if doubted and patience > 0:
            try:
                _within(patience, check)
            except (queue.Empty, BilincError):
                self._refresher.hasten()
        return [replace(i, memory=now) for i in chosen if (now := verdicts.get(i.memory.key, i.memory))]

    def _current(self, memory: Memory, *, may_have_expired: bool) -> Memory | None:
        api = self._connection.api
        if not (stored := api.find(memory.key)) or stored.text != memory.text:
            self._refresher.hasten()
        elif may_have_expired:
            # Bilinc lists what has expired as if it had not, but never recalls it, even by its own words.
            if memory.key not in (m.key for m in api.recall(memory.text[:LONGEST_QUERY])):
                with self.sparing():
                    self._copy.expire([memory.key])
                self._refresher.hasten()
                return None
            self._unexpired.add((memory.key, memory.version))
        return stored


def _within(patience: float, work: Callable[[], T]) -> T:
    """Raises queue.Empty when time is up. No socket timeout covers name, connection and reading together."""
    outcomes: queue.SimpleQueue[T | BilincError] = queue.SimpleQueue()

    def attempt() -> None:
        try:
            outcomes.put(work())
        except BilincError as error:
            outcomes.put(error)

    start_thread(attempt, "bilinc-recall")
    if isinstance(outcome := outcomes.get(timeout=patience), BilincError):
        raise outcome
    return outcome


def _is_live(row: Row) -> bool:
    return row.text is not None and (row.expires is None or row.expires > time.time())


def _is_news(memory: Memory, row: Row | None) -> bool:
    return not (row and _is_live(row) and (row.standing == "queued" or row.text == memory.text))


def _weighed_apart(space: Space, query: str, memories: dict[str, Memory], ranked: Sequence[str]) -> list[Hit]:
    """Hits for what the copy lacks. A turn never waits to write to it."""
    index = Index()
    index.put(item_of(space, key, memory.text[:LONGEST_QUERY]) for key, memory in memories.items())
    # Word counts among these few say little, so the server's order weighs more than usual.
    extra = {key: 2 / (3 + place) for place, key in enumerate(ranked)}
    hits = index.search(query, PAGE, ranked=ranked)
    return [replace(hit, score=hit.score + extra[hit.item.key]) for hit in hits]


def _was_due(memory: Memory, query: str, answer: Page) -> bool:
    """Whether a full-text search would have named this memory, unless it has expired."""
    asked = {word for word in keywords(query) if len(word) > 2}
    if asked.isdisjoint(keywords(memory.text)) or evidence.ranks_by_meaning(
        query, answer.memories[:_TELLING_PLACES]
    ):
        return False
    return len(answer.memories) < PAGE
