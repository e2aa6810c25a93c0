"""An import's messages, all read and sorted on disk before any is written."""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..vault.sections import digest
from .model import UNREADABLE, Passed, Past

_SCHEMA = """
CREATE TABLE past (chat, id, at, record, UNIQUE (chat, id));
CREATE INDEX in_order ON past (chat, at);
CREATE TABLE passed (chat, id, PRIMARY KEY (chat, id)) WITHOUT ROWID;
CREATE TABLE known (chat, id, record, PRIMARY KEY (chat, id)) WITHOUT ROWID;
CREATE TABLE answered (chat, id, PRIMARY KEY (chat, id)) WITHOUT ROWID;
"""


class Known(NamedTuple):
    """A message as the vault has it, for the replies to it."""

    id: str
    day: str
    block_id: str
    sender: str


@dataclass
class Extent:
    """What the source has of one chat."""

    first: float = math.inf
    last: float = 0.0
    senders: set[str] = field(default_factory=set)
    threads: set[str] = field(default_factory=set)
    holes: list[tuple[float, float]] = field(default_factory=list)
    """The times around entries of which not even the id could be read."""

    def include(self, at: float) -> None:
        self.first, self.last = min(self.first, at), max(self.last, at)


class Staging:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.extents: dict[str, Extent] = defaultdict(Extent)
        self._previous: Past | None = None
        self._is_in_hole = False
        database.executescript(_SCHEMA)

    def add(self, past: Past, *, is_verbatim: bool) -> bool:
        """False if the source has given that message before."""
        extent = self.extents[past.chat]
        extent.include(past.at)
        extent.senders.add(past.sender)
        extent.threads.add(past.thread)
        if self._is_in_hole and self._previous and self._previous.chat == past.chat:
            extent.holes.append((min(self._previous.at, past.at), max(self._previous.at, past.at)))
        self._previous, self._is_in_hole = past, False
        if past.reply_to:
            self._database.execute("INSERT OR IGNORE INTO answered VALUES (?, ?)", (past.chat, past.reply_to))
        if self._insert(past):
            return True
        query = "SELECT record FROM past WHERE chat = ? AND id = ?"
        first = Past(*json.loads(self._database.execute(query, (past.chat, past.id)).fetchone()[0]))
        is_other = is_verbatim and (first.text, first.file_name) != (past.text, past.file_name)
        return is_other and self._insert(
            past._replace(id=f"{past.id}~{digest(past.text, past.file_name, length=6)}")
        )

    def _insert(self, past: Past) -> bool:
        row = past.chat, past.id, past.at, json.dumps(past)
        return bool(self._database.execute("INSERT OR IGNORE INTO past VALUES (?, ?, ?, ?)", row).rowcount)

    def add_passed(self, passed: Passed) -> None:
        if passed.at:
            self.extents[passed.chat].include(passed.at)
        if passed.id:
            self._database.execute("INSERT OR IGNORE INTO passed VALUES (?, ?)", (passed.chat, passed.id))
        self._is_in_hole |= passed.reason == UNREADABLE and not passed.id

    def passed_ids(self, chat: str) -> Iterator[str]:
        return (each for (each,) in self._database.execute("SELECT id FROM passed WHERE chat = ?", (chat,)))

    def in_order(self, chat: str, since: float = 0, until: float = math.inf) -> Iterator[Past]:
        query = "SELECT record FROM past WHERE chat = ? AND at >= ? AND at < ? ORDER BY at, rowid"
        return (
            Past(*json.loads(record)) for (record,) in self._database.execute(query, (chat, since, until))
        )

    def remember(self, chat: str, message_id: str, known: Known) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO known SELECT chat, id, ? FROM answered WHERE chat = ? AND id = ?",
            (json.dumps(known), chat, message_id),
        )

    def answered_by(self, past: Past) -> Known | None:
        query = "SELECT record FROM known WHERE chat = ? AND id = ?"
        row = past.reply_to and self._database.execute(query, (past.chat, past.reply_to)).fetchone()
        return Known(*json.loads(row[0])) if row else None
