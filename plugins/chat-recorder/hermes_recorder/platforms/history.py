"""Filling a hole from a platform's history, in order, before the messages that have arrived since."""

import asyncio
import logging
import math
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from .._shared.hermes.failures import describe
from .._shared.hermes.protocols import Undo
from .._shared.platforms.base import Activity
from ..messages import Message
from ..recording.coverage import Hole
from ..recording.intake import Intake
from ..recording.sequels import LastingSequels
from .connection import Connection

_EVERY_CHAT = ""
_PAUSES = (2, 10)
_PAUSES_FOR_HOLES = (15, 60, 300, 900, 3600)
_SECONDS_FOR_A_STEP = 900
"""A step may be hundreds of threads, at the 50 a minute that Slack allows."""
_CHATS_AT_ONCE = 4

logger = logging.getLogger(__name__)


class CatchUp:
    """While it works, the platform's new messages wait in it. A kill loses none: they are history too."""

    def __init__(self, connection: Connection, intake: Intake) -> None:
        self._connection, self._platform, self._name = connection, connection.platform, connection.name
        self._intake, self._gaps = intake, intake.gaps
        self._wanted: set[str] = set()
        self._waiting: dict[str, list[Message]] = {}
        self._task: asyncio.Task[None] | None = None
        self._mending: asyncio.Task[None] | None = None
        self._turns = asyncio.Semaphore(_CHATS_AT_ONCE)
        self._is_open = True

    def listen(self) -> Undo:
        """Catch up now, and whenever the platform has missed something. Any thread may undo that."""
        self._platform.on_missed.append(self._missed)
        if self._platform.has_history:
            self._intake.diversions[self._name] = self._arrived
            self._missed(_EVERY_CHAT, 0)
        return self._close

    def _missed(self, chat_id: str, since: float) -> None:
        if since and not self._platform.has_history:
            self._gaps.add(self._name, (since, time.time()))
        elif self._platform.has_history and self._is_open:
            self._wanted.add(chat_id)
            self._intake.replies.catching_up.add(self._name)
            self._task = self._task or self._start(self._run())

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        return asyncio.get_running_loop().create_task(work, context=self._intake.profile.copy())

    def _arrived(self, message: Message) -> None:
        if self._task:
            self._waiting.setdefault(message.chat.id, []).append(message)
            return
        self._intake.admit(message)
        if message.kind == "gap":
            self._mend_soon()

    def _close(self) -> None:
        """What came in stays unrecorded, so that the next start takes up the hole where it begins."""
        self._is_open = False
        self._intake.diversions.pop(self._name, None)
        for task in filter(None, (self._task, self._mending)):
            with suppress(RuntimeError):  # The loop has closed.
                task.get_loop().call_soon_threadsafe(task.cancel)
        self._release()

    def _release(self) -> None:
        waiting, self._waiting, self._task = self._waiting, {}, None
        for message in chain.from_iterable(waiting.values()):
            if self._is_open or message.is_outbound or message.change:
                self._intake.admit(message)
        self._intake.replies.catching_up.discard(self._name)

    async def _run(self) -> None:
        try:
            while self._wanted:
                wanted, self._wanted = self._wanted, set()
                await self._fill_all(wanted)
        except Exception as error:
            logger.warning("Catching up on %s failed: %s", self._name, describe(error))
        if self._is_open:
            self._release()
            self._mend_soon()

    async def _fill_all(self, wanted: set[str]) -> None:
        started, covered = time.time(), await asyncio.wrap_future(self._gaps.covered(self._name))
        chat_ids, is_complete = wanted - {_EVERY_CHAT}, False
        if _EVERY_CHAT in wanted:
            chat_ids |= covered.chats.keys()
            with suppress(Exception):  # The next start asks again, from as far back.
                chat_ids |= set(await asyncio.wait_for(self._platform.chat_ids(), _SECONDS_FOR_A_STEP))
                is_complete = True

        async def fill(chat_id: str) -> None:
            last = covered.chats.get(chat_id)
            hole = Hole(last.id, last.at, math.inf) if last else Hole("", covered.complete, math.inf)
            # A chat that has failed before does not hold up the others again.
            for pause in (0,) if chat_id in covered.holes else (0, *_PAUSES):
                await asyncio.sleep(pause)
                if await self._fill(chat_id, hole, self._intake.sequels) is not None:
                    return
            self._gaps.postpone(self._connection.chat(chat_id), replace(hole, until=time.time()))

        await asyncio.gather(*map(fill, filter(self._platform.is_open, chat_ids)))
        if is_complete:
            self._gaps.caught_up(self._name, started)

    def _mend_soon(self) -> None:
        if self._mending:
            self._mending.cancel()
        self._mending = self._start(self._mend())

    async def _mend(self) -> None:
        """Try the holes that are left, less and less often. What they hold is added where the note ends."""
        for pause in chain(_PAUSES_FOR_HOLES, repeat(_PAUSES_FOR_HOLES[-1])):
            if not (holes := (await asyncio.wrap_future(self._gaps.covered(self._name))).holes):
                return
            await asyncio.sleep(pause)
            for chat_id, hole in holes.items():
                if await self._fill(chat_id, replace(hole), LastingSequels()) == 0:
                    self._gaps.filled(self._name, chat_id, hole)

    async def _fill(self, chat_id: str, hole: Hole, sequels: LastingSequels) -> int | None:
        """How many messages were unreadable, or None after a failure. It moves the hole's start on."""
        unreadable = 0
        try:
            async with self._turns, asyncio.timeout(_SECONDS_FOR_A_STEP) as step:
                async for activity in self._platform.history(chat_id, hole.id, hole.at):
                    if activity.at > hole.until:
                        break
                    self._take(activity, sequels)
                    unreadable += activity.kind == "unreadable"
                    if activity.kind == "message":
                        hole.id, hole.at = activity.id, activity.at
                    step.reschedule(asyncio.get_running_loop().time() + _SECONDS_FOR_A_STEP)
                    await asyncio.sleep(0)
        except Exception as error:
            logger.info("A chat's history on %s could not be read: %s", self._name, describe(error))
            return None
        return unreadable

    def _take(self, activity: Activity, sequels: LastingSequels) -> None:
        try:
            messages = self._connection.heard(activity) if self._is_open else []
        except Exception as error:
            self._intake.lose(describe(error))
            return
        for message in messages:
            waiting = self._waiting.get(message.chat.id, [])
            twin = next((n for n, other in enumerate(waiting, 1) if _key(other) == _key(message)), 0)
            for earlier in waiting[:twin]:
                self._intake.admit(earlier)
            del waiting[:twin]
            if not twin:
                self._intake.admit(unanswered(message), sequels)


def _key(message: Message) -> tuple[str, str, str]:
    return message.id, message.change, message.change_id


def unanswered(message: Message) -> Message:
    """A message that Hermes will never see, so that nothing waits for Hermes to read its file."""
    return replace(message, attachment=message.attachment and replace(message.attachment, patience=0))
