"""Searching the local copy and Bilinc together. Either can answer alone."""

import logging
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.host import start_thread
from .._shared.search.index import Index
from .._shared.search.index_query import storable
from .._shared.search.ranking import Hit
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

_DEPTH, _MOST_OF_THEIRS, _VOUCHED = 30, 20, 6
_PATIENCE_WITH_MODEL, _PATIENCE_WHILE_IT_LOADS = 0.4, 1.5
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
        self._patience = _PATIENCE_WHILE_IT_LOADS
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
            hits = self._search_copy(space, text, list(theirs))
            rows = self._copy.rows(hit.item.key for hit in hits)
            self._outage.ended()
            if answer and answer.state != self._state:
                self._state = answer.state
                if self._is_behind(answer):
                    self._refresher.hasten()
        live = {key: row for key, row in rows.items() if _is_live(row)}
        news = {key: memory for key, memory in theirs.items() if _is_news(memory, live.get(key))}
        hits = [hit for hit in hits if hit.item.key in live and hit.item.key not in news]
        if news:
            self._refresher.hasten(news.values())
            hits += _weighed_apart(space, text, news, list(theirs))
        is_by_meaning = answer and evidence.ranks_by_meaning(text, answer.memories)
        vouched = list(theirs)[:_VOUCHED] if is_by_meaning else []
        convincing = {hit.item.key for hit in evidence.convincing(hits, question, vouched)}
        wanted = [hit for hit in hits if hit.matched or hit.item.key in convincing or hit.item.key in theirs]
        keys = [hit.item.key for hit in evidence.ordered(wanted, question, vouched)]
        found = {key: Found(space.name(key) or "", news.get(key) or live[key].memory) for key in keys}
        return Matches(list(found.values()), [found[key] for key in keys if key in convincing])

    def confirmed(self, chosen: list[Found], query: str, answer: Page, patience: float) -> list[Found]:
        """``chosen`` as Bilinc holds them now. The copy may be behind about those that it did not name."""
        named = {memory.key for memory in answer.memories}
        unnamed = [i.memory for i in chosen if i.memory.key not in named and not i.memory.is_queued]
        missed = {
            m.key for m in unnamed if (m.key, m.version) not in self._unexpired and _was_due(m, query, answer)
        }
        doubted = unnamed if unnamed and self._is_behind(answer) else [m for m in unnamed if m.key in missed]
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

    def _search_copy(self, space: Space, text: str, ranked: list[str]) -> list[Hit]:
        """Every candidate is kept, so that many weak matches cannot crowd out what the server chose."""
        patience, self._patience = self._patience, _PATIENCE_WITH_MODEL
        return self._copy.index.search(
            text,
            2 * _DEPTH + len(ranked),
            scopes=[space.label],
            ranked=ranked,
            patience=patience,
            depth=_DEPTH,
        )

    def _is_behind(self, answer: Page) -> bool:
        with self.sparing():
            return answer.state is None or answer.state != self._copy.note("state")
        return True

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
    return not (row and (row.standing == "queued" or row.text == memory.text))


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
    if len(answer.memories) == PAGE:
        return False
    shares_a_word = any(len(word) > 2 for word in set(keywords(query)) & set(keywords(memory.text)))
    return shares_a_word and not evidence.ranks_by_meaning(query, answer.memories)
