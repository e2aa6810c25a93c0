"""An import's messages, all read and sorted on disk before any is written."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from .bundles import Refused
from .model import Past

_LAST_SECOND = 2**32


class Known(NamedTuple):
    """A message as the vault has it, for the replies to it."""

    id: str
    day: str
    block_id: str
    sender: str


class Staging:
    def __init__(self) -> None:
        # SQLite keeps a database without a name in a private file, which even a kill does not leave behind.
        self._database = sqlite3.connect("")
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            CREATE TABLE past (chat, id, at, record, UNIQUE (chat, id));
            CREATE INDEX in_order ON past (chat, at);
            CREATE TABLE known (chat, id, record, PRIMARY KEY (chat, id)) WITHOUT ROWID;
            CREATE TABLE answered (chat, id, PRIMARY KEY (chat, id)) WITHOUT ROWID;
            """
        )

    def add(self, past: Past) -> bool:
        """False if the source has given that message before."""
        if not 0 < past.at < _LAST_SECOND:
            raise Refused(f"Message {past.id} has an impossible time, {past.at}.")
        if past.reply_to:
            self._database.execute("INSERT OR IGNORE INTO answered VALUES (?, ?)", (past.chat, past.reply_to))
        row = past.chat, past.id, past.at, json.dumps(past)
        return bool(self._database.execute("INSERT OR IGNORE INTO past VALUES (?, ?, ?, ?)", row).rowcount)

    def in_order(self, chat: str) -> Iterator[Past]:
        rows = self._database.execute("SELECT record FROM past WHERE chat = ? ORDER BY at, rowid", [chat])
        return (Past(*json.loads(record)) for (record,) in rows)

    def remember(self, past: Past, known: Known) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO known SELECT chat, id, ? FROM answered WHERE chat = ? AND id = ?",
            (json.dumps(known), past.chat, past.id),
        )

    def answered_by(self, past: Past) -> Known | None:
        query = "SELECT record FROM known WHERE chat = ? AND id = ?"
        row = past.reply_to and self._database.execute(query, (past.chat, past.reply_to)).fetchone()
        return Known(*json.loads(row[0])) if row else None

    def close(self) -> None:
        self._database.close()
