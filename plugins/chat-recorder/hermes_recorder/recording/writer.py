"""The one thread that touches the vault, so that the gateway's loop never waits for a disk."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeAlias, TypeVar

from .._shared.hermes.failures import Outage, describe, never_raises
from .._shared.hermes.host import start_thread
from .._shared.settings.parsers import SettingsError

Job: TypeAlias = Callable[[], object]
T = TypeVar("T")

MOST_WAITING = 50_000
_TICK_SECONDS, _IDLE_TICK_SECONDS = 1.0, 30.0
_SLOWING = 1 / 20
"""The pause between ticks grows to this share of the time since the last job."""

logger = logging.getLogger(__name__)


class Writer:
    """Runs each chat's jobs in order. When the disk or a setting fails one, that chat waits and retries."""

    def __init__(self, tick: Callable[["Writer"], object]) -> None:
        self.outage = Outage(logger, "Writing to the chat vault")
        self.lost = 0
        self._tick = never_raises(tick, "chat-recorder's housekeeping")
        self._inbox: queue.SimpleQueue[tuple[str, Job] | threading.Event | None] = queue.SimpleQueue()
        self._stalled: dict[str, deque[Job]] = {}
        self._thread = start_thread(self._run, "chat-recorder-writer")

    @property
    def waiting(self) -> int:
        return sum(map(len, self._stalled.values()))

    def submit(self, lane: str, job: Job) -> None:
        self._inbox.put((lane, job))

    def ask(self, question: Callable[[], T]) -> Future[T]:
        """Run ``question`` once all that was submitted has been tried. No stalled chat holds it up."""
        answer: Future[T] = Future()

        def run() -> None:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(question())
                except Exception as error:
                    answer.set_exception(error)

        self.submit("", run)
        return answer

    def flush(self, timeout: float) -> bool:
        """Wait until all that was submitted has been tried."""
        done = threading.Event()
        self._inbox.put(done)
        return done.wait(timeout)

    def close(self, timeout: float) -> None:
        """Stop once all that was submitted is written. Until then a stalled chat keeps retrying."""
        self._inbox.put(None)
        self._thread.join(timeout)

    def _run(self) -> None:
        is_open, next_tick, worked_at = True, 0.0, time.monotonic()
        while is_open or self._stalled:
            with suppress(queue.Empty):
                item = self._inbox.get(timeout=max(next_tick - time.monotonic(), 0))
                if isinstance(item, tuple):
                    self._accept(*item)
                    worked_at = time.monotonic()
                    next_tick = min(next_tick, worked_at + _TICK_SECONDS)
                else:
                    self._catch_up()
                    if item is None:
                        is_open = False
                    else:
                        item.set()
            if time.monotonic() >= next_tick:
                self._catch_up()
                idle = 0 if self._stalled else time.monotonic() - worked_at
                next_tick = time.monotonic() + min(max(idle * _SLOWING, _TICK_SECONDS), _IDLE_TICK_SECONDS)

    def _accept(self, lane: str, job: Job) -> None:
        if lane not in self._stalled:
            if not self._is_done(job):
                self._stalled[lane] = deque([job])
        elif self.waiting < MOST_WAITING:
            self._stalled[lane].append(job)
        else:
            self.lose(f"{MOST_WAITING} are already waiting")

    def _catch_up(self) -> None:
        for lane, jobs in list(self._stalled.items()):
            while jobs and self._is_done(jobs[0]):
                jobs.popleft()
            if not jobs:
                del self._stalled[lane]
        if not self._stalled:
            self.outage.ended()
        self._tick(self)

    def _is_done(self, job: Job) -> bool:
        try:
            job()
        except (OSError, SettingsError) as error:
            self.outage.began(describe(error))
            return False
        except Exception as error:
            self.lose(describe(error))
        return True

    def lose(self, reason: str) -> None:
        self.lost += 1
        if self.lost == 1:
            logger.error(
                "A chat message could not be recorded: %s. `hermes chat-recorder status` counts more.", reason
            )
