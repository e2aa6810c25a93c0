"""The one thread that touches the vault, so that the gateway's loop never waits for a disk."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from .._shared.failures import Outage, describe, never_raises
from .._shared.host import start_thread
from .._shared.settings import SettingsError

Job: TypeAlias = Callable[[], object]

MOST_WAITING = 50_000
_TICK_SECONDS = 1.0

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
        is_open, next_tick = True, 0.0
        while is_open or self._stalled:
            with suppress(queue.Empty):
                item = self._inbox.get(timeout=max(next_tick - time.monotonic(), 0))
                if isinstance(item, tuple):
                    self._accept(*item)
                else:
                    self._catch_up()
                    if item is None:
                        is_open = False
                    else:
                        item.set()
            if time.monotonic() >= next_tick:
                self._catch_up()
                next_tick = time.monotonic() + _TICK_SECONDS

    def _accept(self, lane: str, job: Job) -> None:
        if lane not in self._stalled:
            if not self._is_done(job):
                self._stalled[lane] = deque([job])
        elif self.waiting < MOST_WAITING:
            self._stalled[lane].append(job)
        else:
            self._lose(f"{MOST_WAITING} are already waiting")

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
            self._lose(describe(error))
        return True

    def _lose(self, reason: str) -> None:
        self.lost += 1
        if self.lost == 1:
            logger.error(
                "A chat message could not be recorded: %s. `hermes chat-recorder status` counts more.", reason
            )
