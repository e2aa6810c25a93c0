"""One profile's line to Bilinc, and whether automatic work may use it now."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._shared.hermes.failures import Outage
from ..memories.errors import Barred, BilincError, Choked, Unavailable
from .account import Account
from .client import Api

PAUSE = 60.0
_LONGEST_PAUSE = 3600.0


class Connection:
    def __init__(self, account: Account, clock: Callable[[], float] = time.monotonic) -> None:
        self.api = Api(account)
        self._clock = clock
        self._outage = Outage(logging.getLogger(__name__), "Bilinc memory")
        self._lock = threading.Lock()
        self._resume_at = 0.0
        self._is_barred = False

    def use(self, account: Account) -> None:
        """Follow a change of key or address, which deserves a try at once."""
        if account != self.api.account:
            self.api, self._resume_at, self._is_barred = Api(account), 0.0, False

    @property
    def problem(self) -> str | None:
        return self._outage.reason

    @property
    def pause_left(self) -> float:
        return max(0.0, self._resume_at - self._clock())

    @property
    def is_down(self) -> bool:
        """Whether even a free call is pointless."""
        return self.pause_left > 0 and not self._is_barred

    def is_open(self) -> bool:
        """Whether to make an automatic billed call. While barred, it asks the free status once a minute."""
        with self._lock:
            if self.pause_left:
                return False
            if not self._is_barred:
                return True
            self._resume_at = self._clock() + PAUSE
        try:
            if self.api.plan().is_spent:
                return False
        except BilincError:
            return False
        self._resume_at, self._is_barred = 0.0, False
        return True

    @contextmanager
    def watching(self) -> Iterator[Api]:
        """Pause if a call made inside shows that others would fail too."""
        try:
            yield self.api
        except (Unavailable, Barred) as error:
            if not isinstance(error, Choked):
                self.pause(error)
            raise

    def confirm(self) -> None:
        """A billed call succeeded. Free ones prove nothing: they work on a spent plan."""
        with self._lock:
            self._resume_at, self._is_barred = 0.0, False
            self._outage.ended()

    def pause(self, error: BilincError) -> None:
        wanted = error.retry_after if isinstance(error, Unavailable) else 0
        with self._lock:
            self._resume_at = self._clock() + min(max(PAUSE, wanted), _LONGEST_PAUSE)
            self._is_barred = isinstance(error, Barred)
            self._outage.began(str(error))
