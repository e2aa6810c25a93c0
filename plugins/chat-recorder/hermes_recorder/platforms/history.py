"""Filling a hole from a platform's history, in order, before the messages that have arrived since."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from .._shared.hermes.failures import describe
from ..messages import Message
from ..recording.coverage import Position
from ..recording.intake import Intake
from .connection import Connection

_EVERY_CHAT = ""
_PAUSES = (2, 10)
_SECONDS_FOR_A_STEP = 60
_CHATS_AT_ONCE = 4

logger = logging.getLogger(__name__)


class CatchUp:
    """While it works, the platform's new messages wait in it. A kill loses none: they are history too."""

    def __init__(self, connection: Connection, intake: Intake) -> None:
        self._connection, self._intake, self._platform = connection, intake, connection.platform
        self._wanted: set[str] = set()
        self._waiting: dict[str, list[Message]] = {}
        self._task: asyncio.Task[None] | None = None
        self._is_open = True

    def listen(self) -> Callable[[], None]:
        """Catch up now, and whenever the connection has missed something. Any thread may undo that."""
        self._connection.on_missed.append(self._missed)
        self._missed(_EVERY_CHAT)
        return self._close

    def _missed(self, chat_id: str) -> None:
        self._wanted.add(chat_id)
        if self._task is None and self._is_open:
            self._intake.divert(self._platform, self._wait)
            self._task = asyncio.get_running_loop().create_task(
                self._run(), context=self._intake.profile.copy()
            )

    def _wait(self, message: Message) -> None:
        self._waiting.setdefault(message.chat.id, []).append(message)

    def _close(self) -> None:
        """What came in stays unrecorded, so that the next start takes up the hole where it begins."""
        self._is_open = False
        if task := self._task:
            self._release(lambda message: message.is_outbound or bool(message.change))
            with suppress(RuntimeError):  # The loop has closed.
                task.get_loop().call_soon_threadsafe(task.cancel)

    def _release(self, is_kept: Callable[[Message], bool] = lambda _: True) -> None:
        self._intake.divert(self._platform, None)
        waiting, self._waiting, self._task = self._waiting, {}, None
        for messages in waiting.values():
            for message in filter(is_kept, messages):
                self._intake.admit(message)

    async def _run(self) -> None:
        try:
            while self._wanted:
                wanted, self._wanted = self._wanted, set()
                await self._fill_all(wanted)
        except Exception as error:
            logger.warning("Catching up on %s failed: %s", self._platform, describe(error))
        if self._is_open:
            self._release()

    async def _fill_all(self, wanted: set[str]) -> None:
        started, turns = time.time(), asyncio.Semaphore(_CHATS_AT_ONCE)
        positions, complete = await asyncio.wrap_future(self._intake.positions(self._platform))
        chat_ids, is_complete = wanted - {_EVERY_CHAT}, False
        if _EVERY_CHAT in wanted:
            chat_ids |= positions.keys()
            with suppress(Exception):  # The next start asks again, from as far back.
                chat_ids |= set(await asyncio.wait_for(self._connection.chat_ids(), _SECONDS_FOR_A_STEP))
                is_complete = True
        for pause in (0, *_PAUSES):
            await asyncio.sleep(pause if chat_ids else 0)
            fills = {
                chat_id: self._fill(chat_id, positions.setdefault(chat_id, Position("", complete, 0)), turns)
                for chat_id in chat_ids
            }
            filled = await asyncio.gather(*fills.values())
            chat_ids = {chat_id for chat_id, is_filled in zip(fills, filled, strict=True) if not is_filled}
        for chat_id in chat_ids:
            self._intake.give_up(self._connection.chat(chat_id), (positions[chat_id].at, started))
        if is_complete:
            self._intake.caught_up(self._platform, started)

    async def _fill(self, chat_id: str, position: Position, turns: asyncio.Semaphore) -> bool:
        try:
            async with turns, asyncio.timeout(_SECONDS_FOR_A_STEP) as step:
                after = datetime.fromtimestamp(position.at, UTC)
                async for message in self._connection.history(chat_id, position.id, after):
                    self._take(message)
                    if not message.change:
                        position.id, position.at = message.id, message.time.timestamp()
                    step.reschedule(asyncio.get_running_loop().time() + _SECONDS_FOR_A_STEP)
                    await asyncio.sleep(0)
        except Exception as error:
            logger.info("A chat's history on %s could not be read: %s", self._platform, describe(error))
            return False
        return True

    def _take(self, message: Message) -> None:
        def is_twin(other: Message) -> bool:
            return (other.id, other.change, other.change_id) == (
                message.id,
                message.change,
                message.change_id,
            )

        if not self._is_open:
            return
        waiting = self._waiting.get(message.chat.id, [])
        twin = next((number for number, other in enumerate(waiting) if is_twin(other)), None)
        if twin is None:
            self._intake.admit(unanswered(message))
            return
        for earlier in waiting[: twin + 1]:
            self._intake.admit(earlier)
        del waiting[: twin + 1]


def unanswered(message: Message) -> Message:
    """A message that Hermes will never see, so that nothing waits for Hermes to read its file."""
    return replace(message, attachment=message.attachment and replace(message.attachment, patience=0))
