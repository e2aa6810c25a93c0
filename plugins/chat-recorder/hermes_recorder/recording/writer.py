"""The one thread that touches the vault, so that the gateway's loop never waits for a disk."""

import logging
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol, TypeAlias, TypeVar

from .._shared.hermes.failures import Outage, describe, never_raises
from .._shared.hermes.host import start_thread
from .._shared.settings.parsers import SettingsError
from .spool import Spool, free_spools

Job: TypeAlias = Callable[[], object]
T = TypeVar("T")

MOST_UNSAVED = 50_000
_MOST_IN_MEMORY = 5_000
_TICK_SECONDS, _IDLE_TICK_SECONDS = 1.0, 30.0
"""Between these, the pause before a tick is as long as the time since the last job."""

logger = logging.getLogger(__name__)


class Work(Protocol):
    def tick(self, writer: "Writer") -> None: ...
    def sync(self) -> None: ...
    def restore(self, content: bytes) -> tuple[str, Job]:
        """The lane and the job of a message from the spool."""


@dataclass(eq=False)
class _Item:
    job: Job
    dump: Callable[[], bytes] | None = None
    """For a message that is not in the spool, how to put it there."""
    spooled: tuple[Spool, int] | None = None


class Writer:
    """Runs each chat's jobs in order. When the disk or a setting fails one, that chat waits in the spool."""

    def __init__(self, work: Work, spools: Path) -> None:
        self.outage = Outage(logger, "Writing to the chat vault")
        self.trouble = ""
        """Why a second try has failed too, unless another process merely holds the vault."""
        self.lost = self.waiting = 0
        self._work, self._folder, self._spools = work, spools, list[Spool]()
        self._tick = never_raises(work.tick, "chat-recorder's housekeeping")
        self._inbox: queue.SimpleQueue[tuple[str, _Item] | threading.Event | None] = queue.SimpleQueue()
        self._stalled: dict[str, deque[_Item]] = {}
        self._unsaved: deque[_Item] = deque()
        self._when_saved: list[Job] = []
        self._is_open = True
        self._thread = threading.current_thread()

    @property
    def unsaved(self) -> int:
        """How many messages wait only in memory."""
        return len(self._unsaved)

    @property
    def is_idle(self) -> bool:
        """For its own thread: whether all that was submitted is in the vault or the spool."""
        return self._inbox.empty() and not self._unsaved

    def start(self) -> None:
        self._thread = start_thread(self._run, "chat-recorder-writer")

    def submit(self, lane: str, job: Job, dump: Callable[[], bytes] | None = None) -> None:
        self._inbox.put((lane, _Item(job, dump)))

    def ask(self, question: Callable[[], T], *, when_saved: bool = False) -> Future[T]:
        """Run ``question`` once all that was submitted has been tried, or is in the vault or the spool."""
        answer: Future[T] = Future()

        def run() -> None:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(question())
                except Exception as error:
                    answer.set_exception(error)

        self.submit("", partial(self._answer_when_saved, run) if when_saved else run)
        return answer

    def flush(self, timeout: float) -> bool:
        """Wait until all that was submitted has been tried."""
        done = threading.Event()
        self._inbox.put(done)
        return done.wait(timeout)

    def close(self, timeout: float) -> None:
        """Stop once all that was submitted is in the vault or the spool. Until then it keeps trying."""
        self._inbox.put(None)
        self._thread.join(timeout)

    def lose(self, reason: str) -> None:
        self.lost += 1
        if self.lost == 1:
            logger.error(
                "A chat message could not be recorded: %s. `hermes chat-recorder status` counts more.", reason
            )

    def _run(self) -> None:
        next_tick, worked_at = 0.0, time.monotonic()
        self._adopt_spools()
        while self._is_open or self._unsaved:
            with suppress(queue.Empty):
                item = self._inbox.get(timeout=max(next_tick - time.monotonic(), 0))
                if isinstance(item, tuple):
                    self._accept(*item)
                    worked_at = time.monotonic()
                    next_tick = min(next_tick, worked_at + _TICK_SECONDS)
                else:
                    self._catch_up()
                    if item is None:
                        self._is_open = False
                    else:
                        item.set()
            if time.monotonic() >= next_tick:
                self._catch_up()
                idle = 0 if self._stalled else time.monotonic() - worked_at
                next_tick = time.monotonic() + min(max(idle, _TICK_SECONDS), _IDLE_TICK_SECONDS)
        for spool in self._spools:
            spool.close()

    def _accept(self, lane: str, item: _Item) -> None:
        if lane not in self._stalled and self._is_done(item):
            return
        if item.dump and self.unsaved >= MOST_UNSAVED:
            self.lose(f"{MOST_UNSAVED} are already waiting in memory")
            return
        self._stalled.setdefault(lane, deque()).append(item)
        self.waiting += bool(item.dump or item.spooled)
        if item.dump:
            self._unsaved.append(item)
            if self.unsaved == 1:  # Else the spool is failing too, and the next tick tries it.
                self._spool()

    def _catch_up(self) -> None:
        for lane, items in list(self._stalled.items()):
            while items and self._is_done(item := items[0], is_retry=True):
                self.waiting -= bool(items.popleft().dump or item.spooled)
                if item.dump:
                    self._unsaved.remove(item)
            if not items:
                del self._stalled[lane]
        if not self._stalled:
            self.outage.ended()
            self.trouble = ""
        self._adopt_spools()
        self._spool()
        self._answer_when_saved()
        self._tick(self)

    def _is_done(self, item: _Item, *, is_retry: bool = False) -> bool:
        try:
            try:
                item.job()
            except (OSError, SettingsError):
                raise
            except Exception as error:
                self.lose(describe(error))
            if item.spooled:
                item.job = self._work.sync  # What may have to be tried again is the rest.
                item.job()
                item.spooled[0].remove(item.spooled[1])
        except (OSError, SettingsError) as error:
            self.outage.began(describe(error))
            if is_retry and not isinstance(error, TimeoutError):
                self.trouble = describe(error)
            return False
        return True

    def _spool(self) -> None:
        with suppress(OSError):
            while self._unsaved and self._spools:
                item, spool = self._unsaved[0], self._spools[0]
                if content := item.dump and never_raises(item.dump, "Spooling a message")():
                    item.spooled = spool, spool.add(content)
                    if self.waiting > _MOST_IN_MEMORY:
                        item.job = partial(self._replay, *item.spooled)
                else:
                    self.waiting -= 1  # It can only wait in memory, and must not hold up the others.
                self._unsaved.popleft().dump = None

    def _replay(self, spool: Spool, offset: int) -> None:
        self._work.restore(spool.read(offset))[1]()

    def _adopt_spools(self) -> None:
        """The first spool is the one with room in reserve. Any other is let go once it is empty."""
        with suppress(OSError):
            for spool in free_spools(self._folder, self._spools):
                try:
                    offsets = spool.scan(self.lose)
                except OSError:
                    spool.close()
                    raise
                self._spools.append(spool)
                for offset in offsets:
                    lane, _ = never_raises(self._work.restore, "Reading the spool")(spool.read(offset)) or (
                        "?",
                        None,
                    )
                    self._accept(lane, _Item(partial(self._replay, spool, offset), spooled=(spool, offset)))
            self._spools.sort(key=lambda spool: spool.path)
            for spool in [spool for spool in self._spools[1:] if spool.is_empty]:
                self._spools.remove(spool)
                os.truncate(spool.path, 0)
                spool.close()
            if self._spools[0].path.stem == "0":
                self._spools[0].reserve()

    def _answer_when_saved(self, *answers: Job) -> None:
        self._when_saved += answers
        if self._when_saved and not self._unsaved:
            with suppress(OSError):
                self._work.sync()
                if self.waiting and self._spools:
                    self._spools[0].sync()
                while self._when_saved:
                    self._when_saved.pop(0)()
