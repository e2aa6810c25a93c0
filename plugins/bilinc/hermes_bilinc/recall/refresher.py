"""The thread that keeps the local copy. Turns start it, and it lives only while there is work."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.host import start_thread
from .._shared.search.meaning import ModelError
from ..server.connection import Connection
from ..server.errors import BilincError
from ..server.outbox import Outbox, OutboxError
from ..server.records import Memory
from ..server.spaces import digest
from .local_copy import LocalCopy
from .refresh import refresh

INTERVAL = 300.0


class Refresher:
    def __init__(self, copy: LocalCopy, connection: Connection, outbox: Outbox) -> None:
        self._copy, self._connection, self._outbox = copy, connection, outbox
        self._outage = Outage(logging.getLogger(__name__), "Bilinc's local copy")
        self._changed = threading.Condition()
        self._is_running = self._is_wanted = self._is_copying = self._has_waited = False
        self._due = -math.inf
        self._recalled: dict[str, Memory] = {}
        self.problem: str | None = None
        """Why Bilinc did not answer the last round."""

    def hasten(self, recalled: Iterable[Memory] = ()) -> None:
        """The copy is known to be behind. ``recalled`` are memories that it lacks."""
        with self._changed:
            self._due = -math.inf
            self._recalled |= {memory.key: memory for memory in recalled}

    def wake(self) -> None:
        """Start a round if one is due."""
        with self._changed:
            if time.time() >= self._due:
                self._due, self._is_wanted = time.time() + INTERVAL, True
                if not self._is_running:
                    start_thread(self._run, "bilinc-refresher")
                    self._is_running = True

    def settle(self, patience: float | None, *, with_meaning: bool = False) -> bool:
        """Wait until the copy is as current as it can be, and say whether that came about in time."""

        def is_done() -> bool:
            return not (self._is_running if with_meaning else self._is_wanted or self._is_copying)

        with self._changed:
            return self._changed.wait_for(is_done, patience)

    def await_first_round(self, patience: float) -> None:
        """An empty copy is worth a moment's wait, once."""
        if not self._has_waited:
            self._has_waited = True
            with suppress(OSError, sqlite3.Error):
                if not (self._copy.note("refreshed") and len(self._copy.index)):
                    self.settle(max(patience, 0))

    def claim(self) -> None:
        account = self._connection.api.account
        self._copy.belong_to(digest(f"{account.url} {account.key}", 16))

    def follow_outbox(self) -> None:
        with suppress(OutboxError):  # The sender reports it.
            self._copy.follow(self._outbox.waiting())

    def update(self, *, in_full: bool = False) -> None:
        """One round, in the caller's thread. It raises what keeps the copy from being current."""
        self.claim()
        self.follow_outbox()
        with self._changed:
            recalled, self._recalled = self._recalled, {}
        try:
            self._copy.store(recalled.values(), were_recalled=True)
            self._copy.tidy()
            if in_full or not self._connection.is_down:
                refresh(self._copy, self._connection.api, in_full=in_full)
        finally:
            self._copy.tidy()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._is_running = self._is_copying = self._is_wanted
                self._is_wanted = False
                self._changed.notify_all()
                if not self._is_running:
                    return
            try:
                self._round()
            except Exception as error:
                self._outage.began(describe(error))

    def _round(self) -> None:
        if self._copy.meaning:
            self._copy.meaning.warm()
        try:
            self.update()
            self._outage.ended()
            self.problem = None
        except BilincError as error:
            # Recall and the sender report an outage, and doctor asks for itself.
            logging.getLogger(__name__).debug("The local copy was not refreshed: %s", error)
            self.problem = str(error)
            self.hasten()
        expiry = self._copy.next_expiry()
        with self._changed:
            self._due = min(self._due, expiry, time.time() + (self._connection.pause_left or INTERVAL))
            self._is_copying = False
            self._changed.notify_all()
        with suppress(ModelError):  # The model reports its own outage.
            self._copy.index.embed(should_stop=lambda: self._is_wanted)
