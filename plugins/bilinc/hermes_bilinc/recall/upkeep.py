"""The thread that keeps a table current and indexed. Turns start it, and it lives only while it has work."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.host import start_thread
from .._shared.search.meaning import ModelError
from ..memories.errors import BilincError, Unavailable
from ..memories.records import Memory
from .table import Table

INTERVAL = 300.0


class Upkeep:
    def __init__(self, table: Table, is_current: Callable[[], bool]) -> None:
        """A conversation can outlast its store, which must then neither ask a server nor make files again."""
        self._table, self._is_current = table, is_current
        self._outage = Outage(logging.getLogger(__name__), "Keeping bilinc's files")
        self._changed = threading.Condition()
        self._is_running = self._is_wanted = self._is_updating = False
        self._due = self._began = -math.inf
        self.problem: str | None = None
        """Why Bilinc did not answer the last round."""

    def hasten(self, recalled: Iterable[Memory] = ()) -> None:
        """A round is due. ``recalled`` are memories of Bilinc's that the table lacks."""
        with self._changed:
            self._due = -math.inf

    def wake(self) -> None:
        """Start a round if one is due."""
        with self._changed:
            if time.time() >= self._due:
                if not (self._is_wanted or self._is_updating):
                    self._began = time.monotonic()
                self._due, self._is_wanted = time.time() + INTERVAL, True
                if not self._is_running:
                    start_thread(self._run, "bilinc-upkeep")
                    self._is_running = True

    def settle(self, patience: float | None, *, with_meaning: bool = False) -> bool:
        """Wait until the table is as current as it can be, and say whether that came about in time."""

        def is_done() -> bool:
            return not (self._is_running if with_meaning else self._is_wanted or self._is_updating)

        with self._changed:
            return self._changed.wait_for(is_done, patience)

    def await_round(self, patience: float) -> None:
        """``patience`` counts from the round's start, so one slow round delays no second turn."""
        if not self.problem:
            self.settle(max(self._began + patience - time.monotonic(), 0))

    def update(self, *, in_full: bool = False) -> None:
        """One round, in the caller's thread. It raises what keeps the table from being current."""
        self._table.tidy()

    def _pause_left(self) -> float:
        return 0.0

    def _run(self) -> None:
        while True:
            with self._changed:
                self._is_running = self._is_updating = self._is_wanted
                self._is_wanted = False
                self._changed.notify_all()
                if not self._is_running:
                    return
            try:
                if self._is_current():
                    self._round()
            except Exception as error:
                self._outage.began(describe(error))

    def _round(self) -> None:
        if self._table.meaning:
            self._table.meaning.warm()
        retry = math.inf
        try:
            self.update()
            self._outage.ended()
            self.problem = None
        except BilincError as error:
            # Recall and the sender report an outage, and doctor asks for itself.
            logging.getLogger(__name__).debug("The local copy was not refreshed: %s", error)
            self.problem = str(error)
            retry = time.time() + (error.retry_after if isinstance(error, Unavailable) else 0)
        expiry = self._table.next_expiry()
        with self._changed:
            self._due = min(self._due, expiry, retry, time.time() + (self._pause_left() or INTERVAL))
            self._is_updating = False
            self._changed.notify_all()
        with suppress(ModelError):  # The model reports its own outage.
            self._table.index.embed(should_stop=lambda: self._is_wanted)
