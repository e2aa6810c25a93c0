"""Asking Bilinc within a turn's time, and checking the copy's matches against its answer."""

import queue
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from .._shared.hermes.host import start_thread
from ..memories.errors import BilincError, Choked, Refused, Unavailable
from ..memories.records import Batch, Memory
from ..recall import evidence
from ..recall.block import Found
from ..recall.finder import Finder
from ..recall.query import LONGEST_QUERY, keywords
from .client import PAGE
from .connection import Connection
from .local_copy import LocalCopy
from .refresher import Refresher

T = TypeVar("T")


class Queries:
    def __init__(self, connection: Connection, copy: LocalCopy, refresher: Refresher, finder: Finder) -> None:
        self._connection, self._copy, self._refresher, self._finder = connection, copy, refresher, finder
        self._unexpired: set[tuple[str, str | None]] = set()

    def ask(self, query: str, patience: float) -> Batch | None:
        """Bilinc's answer, for one credit, unless it is paused, fails or is slow."""
        connection = self._connection

        def search() -> Batch:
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

    def confirmed(self, chosen: list[Found], query: str, answer: Batch, patience: float) -> list[Found]:
        """``chosen`` as Bilinc holds them now. The copy may be behind about those that it did not name."""
        named = {memory.key for memory in answer.memories}
        unnamed = [i.memory for i in chosen if i.memory.key not in named and not i.memory.is_queued]
        missed = {
            m.key for m in unnamed if (m.key, m.version) not in self._unexpired and _was_due(m, query, answer)
        }
        doubted = (
            unnamed if unnamed and self._finder.is_behind(answer) else [m for m in unnamed if m.key in missed]
        )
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
                with self._finder.sparing():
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


def _was_due(memory: Memory, query: str, answer: Batch) -> bool:
    """Whether a full-text search would have named this memory, unless it has expired."""
    if len(answer.memories) == PAGE:
        return False
    shares_a_word = any(len(word) > 2 for word in set(keywords(query)) & set(keywords(memory.text)))
    return shares_a_word and not evidence.ranks_by_meaning(query, answer.memories)
