"""The thread that empties the outbox. It lives only while there is something to send."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.host import start_thread
from ..memories.errors import BilincError, Choked, Refused
from ..memories.writes import Queued, Receipt, Write
from .connection import PAUSE, Connection
from .delivery import deliver
from .outbox import Outbox

DELAY_NOTE = "delay"
_CHOKES_BEFORE_OVERTAKING = 3
_LOCK_PATIENCE = 0.5

logger = logging.getLogger(__name__)


class Sender:
    def __init__(
        self,
        connection: Connection,
        outbox: Outbox,
        errand: Callable[[], bool],
        on_delivered: Callable[[Write], object],
    ) -> None:
        """``errand`` runs between deliveries, with the right to send. It returns whether it is finished."""
        self._connection, self._outbox, self._errand = connection, outbox, errand
        self._on_delivered = on_delivered
        self._outage = Outage(logger, "Bilinc's outbox")
        self._changed = threading.Condition()
        self._is_running = self._is_busy = self._is_wanted = self._is_urgent = False
        self._outcomes: dict[str, Receipt | Refused | None] = {}
        self._retry_choked_at = 0.0

    def wake(self, *, urgent: bool = False) -> None:
        """Start a round. An urgent one, which someone asked for, ignores any pause."""
        with self._changed:
            self._is_wanted = True
            self._is_urgent |= urgent
            if not self._is_running:
                start_thread(self._run, "bilinc-sender")
                self._is_running = True
            self._changed.notify_all()

    def settle(self, patience: float | None) -> bool:
        """Wait until all that can be sent now has been, and say whether that came about in time."""
        with self._changed:
            return self._changed.wait_for(self._is_idle, patience)

    def submit(self, write: Write, patience: float) -> Receipt | Refused | Queued:
        """Queue a write behind the others, and wait a while to tell its author what became of it."""
        self._outcomes[write.id] = None
        try:
            self._outbox.add(write)
            self.wake(urgent=True)
            with self._changed:
                self._changed.wait_for(lambda: self._outcomes[write.id] or self._is_idle(), patience)
            left = self._outbox.get(write.id)
        finally:
            outcome = self._outcomes.pop(write.id)
        if left and left.refusal:
            self._outbox.remove(left)  # Its author hears of it now.
            return outcome or Refused(left.refusal)
        if outcome or not left:
            return outcome or Receipt()  # Without an outcome, another process sent it.
        return Queued(self._outage.reason or self._outbox.note(DELAY_NOTE) or "Bilinc has not answered yet")

    def _is_idle(self) -> bool:
        return not (self._is_wanted or self._is_busy)

    def _run(self) -> None:
        while True:
            with self._changed:
                urgent, self._is_urgent, self._is_wanted, self._is_busy = self._is_urgent, False, False, True
            is_finished = self._round(urgent)
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
                if is_finished and not self._is_wanted:
                    self._is_running = False
                    return
                self._changed.wait_for(lambda: self._is_wanted, self._connection.pause_left or PAUSE)

    def _round(self, urgent: bool) -> bool:
        try:
            with self._outbox.sending(_LOCK_PATIENCE):
                self._send_all(urgent)
                is_finished = self._errand()
                self._send_all(urgent=False)
            is_finished = is_finished and not self._outbox.next()
        except TimeoutError:
            self.wake(urgent=urgent)  # Another process is sending, and may die at it.
            return False
        except Exception as error:
            self._outage.began(describe(error))
            return False
        self._outage.ended()
        return is_finished

    def _send_all(self, urgent: bool) -> None:
        stuck: frozenset[str] = frozenset()
        delay = None
        while write := self._outbox.next(stuck):
            if write.chokes and not urgent and time.monotonic() < self._retry_choked_at:
                delay, may_overtake = self._outbox.note(DELAY_NOTE), write.chokes >= _CHOKES_BEFORE_OVERTAKING
            elif not (urgent or self._connection.is_open()):
                delay, may_overtake = self._connection.problem, False
            elif error := self._send(write):
                delay = str(error)
                may_overtake = isinstance(error, Choked) and self._count_choke(write)
            else:
                continue
            if not may_overtake:
                break
            stuck |= {write.key}
        self._outbox.set_note(DELAY_NOTE, delay)

    def _send(self, write: Write) -> BilincError | None:
        """Deliver or refuse a write, or return what keeps it waiting."""
        outcome: Receipt | Refused | None
        try:
            with self._connection.watching() as api:
                outcome = deliver(write, api, self._outbox)
        except Refused as error:
            outcome = error
        except BilincError as error:
            return error
        if isinstance(outcome, Receipt) and outcome.was_needed:
            self._connection.confirm()
        if isinstance(outcome, Receipt):
            self._on_delivered(write)
        with self._changed:
            is_awaited = write.id in self._outcomes
            if is_awaited:
                self._outcomes[write.id] = outcome
            try:
                self._file(write, outcome)
            finally:
                self._changed.notify_all()
        if isinstance(outcome, Refused) and not is_awaited:
            logger.warning("A memory was not written to Bilinc: %s. See `hermes bilinc status`.", outcome)
        return None

    def _file(self, write: Write, outcome: Receipt | Refused | None) -> None:
        if isinstance(outcome, Refused):
            self._outbox.replace(write, replace(write, refusal=str(outcome)))
        elif outcome:
            self._outbox.remove(write)

    def _count_choke(self, write: Write) -> bool:
        """Note that the server failed on this write, and say whether the others may overtake it."""
        self._retry_choked_at = time.monotonic() + PAUSE
        write = self._outbox.get(write.id) or write
        self._outbox.replace(write, replace(write, chokes=write.chokes + 1))
        return write.chokes + 1 >= _CHOKES_BEFORE_OVERTAKING
