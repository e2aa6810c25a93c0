"""Redacted excerpts, kept for half a minute so that a repeated search does not trouble Screenpipe again."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from .._shared.hermes import host
from .._shared.hermes.failures import Outage, describe

if TYPE_CHECKING:
    from sqlite3 import Connection

MOST_ENTRIES = 32
_FILE = "data.db"
_STEPS = ("CREATE TABLE excerpts (key PRIMARY KEY, stored, excerpts)",)


class Cache:
    """When its database fails, it says so once and holds nothing: searches go on without it."""

    def __init__(self, plugin_id: str, lifetime: float = 30) -> None:
        self._plugin_id, self._lifetime = plugin_id, lifetime
        self._outage = Outage(logging.getLogger(__name__), f"The cache in plugin-data/{plugin_id}/{_FILE}")
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._sweeper: threading.Thread | None = None

    @property
    def problem(self) -> str | None:
        return self._outage.reason

    def get(self, key: str) -> str | None:
        if self._seconds_unchanged() > self._lifetime:
            return None
        with self._surviving_failure(), self._database() as database:
            row = database.execute("SELECT excerpts FROM excerpts WHERE key = ?", (key,)).fetchone()
            return str(row[0]) if row else None
        return None

    def put(self, key: str, excerpts: str) -> None:
        with self._surviving_failure(), self._database() as database:
            database.execute("REPLACE INTO excerpts VALUES (?, ?, ?)", (key, time.time(), excerpts))
            newest = f"SELECT key FROM excerpts ORDER BY stored DESC LIMIT {MOST_ENTRIES}"
            database.execute(f"DELETE FROM excerpts WHERE key NOT IN ({newest})")
            self._sweeper = self._sweeper or host.start_thread(self._sweep_until_empty, "screenpipe-cache")

    def sweep(self) -> None:
        """Erase what has expired, which a process that ended too soon may have left."""
        if self._seconds_unchanged() < math.inf:
            with self._surviving_failure(), self._database():
                pass

    def close(self) -> None:
        self._closed.set()
        if sweeper := self._sweeper:
            sweeper.join(2)

    def _seconds_unchanged(self) -> float:
        try:
            return (
                time.time() - (host.hermes_home() / "plugin-data" / self._plugin_id / _FILE).stat().st_mtime
            )
        except OSError:
            return math.inf

    def _sweep_until_empty(self) -> None:
        remaining = True
        while remaining:
            is_closed = self._closed.wait(self._lifetime / 2)
            with self._lock:
                remaining = False
                with self._surviving_failure(), self._database() as database:
                    if is_closed:
                        database.execute("DELETE FROM excerpts")
                    remaining = bool(database.execute("SELECT 1 FROM excerpts").fetchone())
                if not remaining:
                    self._sweeper = None

    @contextmanager
    def _surviving_failure(self) -> Iterator[None]:
        import sqlite3

        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._outage.began(getattr(error, "sqlite_errorname", None) or describe(error))
        else:
            self._outage.ended()

    @contextmanager
    def _database(self) -> Iterator["Connection"]:
        """A transaction on entries that have not expired."""
        from .._shared.storage.database import Database

        file = host.data_dir(self._plugin_id) / _FILE
        with self._lock, Database(file, _STEPS, is_precious=False, patience=0.05).transaction() as database:
            database.execute("DELETE FROM excerpts WHERE abs(? - stored) > ?", (time.time(), self._lifetime))
            yield database
