"""Searching a store's table, together with Bilinc's own answer where there is one."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from .._shared.hermes.failures import Outage, describe
from .._shared.search.gate import Message
from .._shared.search.index import Index
from .._shared.search.index_query import storable
from .._shared.search.ranking import Hit
from ..memories.records import Batch, Memory
from ..memories.spaces import Space
from . import evidence
from .block import Found
from .cues import cued
from .query import LONGEST_QUERY
from .table import Row, Table, item_of
from .upkeep import Upkeep

_DEPTH, _MOST_OF_THEIRS, _VOUCHED = 30, 20, 6
_PATIENCE_WITH_MODEL, _PATIENCE_WHILE_IT_LOADS = 0.4, 2.0
_NO_QUOTES = dict.fromkeys(map(ord, '"“”„«»'), " ")


@dataclass(frozen=True)
class Matches:
    found: list[Found]
    """The best first."""
    convincing: list[Found]


class Finder:
    def __init__(self, table: Table, upkeep: Upkeep) -> None:
        self._table, self._upkeep = table, upkeep
        self._outage = Outage(logging.getLogger(__name__), "Searching bilinc's memories")
        self._state: str | None = None

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """Go on without the table if it fails."""
        try:
            yield
        except Exception as error:
            self._outage.began(describe(error))
            self._upkeep.hasten()

    def match(self, space: Space, question: Message, answer: Batch | None) -> Matches:
        in_space = (memory for memory in (answer.memories if answer else ()) if space.name(memory.key))
        theirs = {storable(memory.key): memory for memory in islice(in_space, _MOST_OF_THEIRS)}
        text, hits, rows = question.text.translate(_NO_QUOTES), [], {}
        with self.sparing():
            hits = self._search_table(space, text, list(theirs))
            rows = self._table.rows(hit.item.key for hit in hits)
            self._outage.ended()
            if answer and answer.state != self._state:
                self._state = answer.state
                if self.is_behind(answer):
                    self._upkeep.hasten()
        live = {key: row for key, row in rows.items() if row.is_live}
        news = {key: memory for key, memory in theirs.items() if _is_news(memory, live.get(key))}
        hits = [hit for hit in hits if hit.item.key in live and hit.item.key not in news]
        if news:
            self._upkeep.hasten(news.values())
            hits += _weighed_apart(space, text, news, list(theirs))
        is_by_meaning = answer and evidence.ranks_by_meaning(text, answer.memories)
        vouched = list(theirs)[:_VOUCHED] if is_by_meaning else []
        convincing = {hit.item.key for hit in evidence.convincing(hits, question, vouched)}
        convincing |= cued(question.text, [*(row.memory for row in live.values()), *news.values()])
        wanted = [hit for hit in hits if hit.matched or hit.item.key in convincing or hit.item.key in theirs]
        keys = [hit.item.key for hit in evidence.ordered(wanted, question, vouched)]
        found = {key: Found(space.name(key) or "", news.get(key) or live[key].memory, text) for key in keys}
        return Matches(list(found.values()), [found[key] for key in keys if key in convincing])

    def _search_table(self, space: Space, text: str, ranked: list[str]) -> list[Hit]:
        """Every candidate is kept, so that many weak matches cannot crowd out what the server chose."""
        is_loaded = (meaning := self._table.meaning) and meaning.is_loaded
        return self._table.index.search(
            text,
            2 * _DEPTH + len(ranked),
            scopes=space.labels,
            ranked=ranked,
            patience=_PATIENCE_WITH_MODEL if is_loaded else _PATIENCE_WHILE_IT_LOADS,
            depth=_DEPTH,
        )

    def is_behind(self, answer: Batch) -> bool:
        with self.sparing():
            return answer.state is None or answer.state != self._table.note("state")
        return True

    @property
    def problem(self) -> str | None:
        return self._outage.reason


def _is_news(memory: Memory, row: Row | None) -> bool:
    return not (row and (row.standing == "queued" or row.text == memory.text))


def _weighed_apart(space: Space, query: str, memories: dict[str, Memory], ranked: Sequence[str]) -> list[Hit]:
    """Hits for what the copy lacks. A turn never waits to write to it."""
    index = Index()
    index.put(
        item_of(space, key, memory.text[:LONGEST_QUERY], memory.cues) for key, memory in memories.items()
    )
    # Word counts among these few say little, so the server's order weighs more than usual.
    extra = {key: 2 / (3 + place) for place, key in enumerate(ranked)}
    hits = index.search(query, len(memories), ranked=ranked)
    return [replace(hit, score=hit.score + extra[hit.item.key]) for hit in hits]
