"""Seeing Telegram's updates before they are acknowledged, including the backlog that Hermes drops at a start.

Telegram forgets an update once a later offset is asked for. A ``Tap`` stands in for the bot that Hermes polls
with, and puts that off until its readers have saved the update. Hermes gets each update at once, as without
the tap, and gets none of a backlog that it meant to drop. All plugins share one tap, whoever made it.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..hermes.failures import describe
from ..hermes.protocols import Adapter, Client, Undo

Read: TypeAlias = Callable[[list[Client], bool], Awaitable[object] | None]
"""Takes updates, and whether they are a backlog that Hermes will not see. It runs on the gateway's loop and
must not block it. The updates are acknowledged once what it returns is done."""

PRIVATE_NAMES = {
    f"plugins.platforms.telegram.adapter:TelegramAdapter.{name}": "Hermes may reconnect for nothing"
    for name in ("_updates_received_total", "_polling_pending_stuck_count")
}

_BATCH = 100
_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 1.0
_SECONDS_BEFORE_A_STOP = 2
_LONGEST_WAIT_SECONDS = 15
_LONGEST_RELOAD_SECONDS = 60
_IDS_REMEMBERED = 4096

logger = logging.getLogger(__name__)


def read_updates(application: Client, adapter: Adapter, name: str, read: Read) -> Undo:
    """Show ``read`` every update once, in order. Call it on the gateway's loop, when the adapter connects.

    The first call that is not for a backlog, which may have no updates, says that the backlog is over.
    Returns the undo, for any thread. What arrives after it is kept for a reloaded plugin of that ``name``.
    """
    updater = application.updater
    if not hasattr(updater.bot, "add_reader"):
        updater.bot = Tap(updater.bot, adapter)
    undo: Undo = updater.bot.add_reader(name, read)
    return undo


@dataclass
class _Absent:
    """Stands in for a reader while its plugin reloads."""

    since: float = field(default_factory=time.monotonic)
    missed: list[tuple[list[Client], bool, asyncio.Future[object]]] = field(default_factory=list)

    def __call__(self, updates: list[Client], is_backlog: bool) -> Awaitable[object] | None:
        if time.monotonic() - self.since > _LONGEST_RELOAD_SECONDS:
            while self.missed:  # The plugin is not coming back.
                self.missed.pop()[2].set_result(None)
            return None
        self.missed.append((updates, is_backlog, asyncio.get_running_loop().create_future()))
        return self.missed[-1][2]


@dataclass(frozen=True)
class _Unsaved:
    ids: list[int]
    saving: asyncio.Future[Any]
    since: float = field(default_factory=time.monotonic)


class Tap:
    def __init__(self, bot: Client, adapter: Adapter) -> None:
        self._bot, self._adapter = bot, adapter
        self._readers: dict[str, Read] = {}
        self._shown: dict[int, bool] = {}
        """Whether each recent update was backlog, by its id."""
        self._unsaved: deque[_Unsaved] = deque()
        self._overdue: asyncio.Future[Any] | None = None
        self._dropped_at: float | None = None
        """When Hermes meant to drop the backlog, for as long as some of that is left."""
        self._is_first_batch = self._is_live = False
        self._asked = self._after_backlog = self._polled_from = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bot, name)

    def add_reader(self, name: str, read: Read) -> Callable[[], None]:
        earlier, self._readers[name] = self._readers.get(name), read
        for updates, is_backlog, saved in earlier.missed if isinstance(earlier, _Absent) else ():
            _show([read], updates, is_backlog).add_done_callback(saved.set_result)
        if self._is_live:
            _show([read], [], False)

        def undo() -> None:
            if self._readers[name] is read:
                self._readers[name] = _Absent()

        return undo

    def has_shown(self, update_id: int) -> bool:
        return update_id in self._shown

    async def delete_webhook(self, drop_pending_updates: bool | None = None, **options: Any) -> Any:
        if drop_pending_updates:
            self._dropped_at, self._is_first_batch, self._is_live = time.time(), True, False
        return await self._bot.delete_webhook(drop_pending_updates=False, **options)

    async def set_webhook(self, **options: Any) -> Any:
        """A backlog can be fetched only while there is no webhook. Later updates do not pass the tap."""
        while self._dropped_at is not None:
            await self.get_updates(offset=0, timeout=0)
        await self._wait_for_readers(is_last=True)
        if self._after_backlog:
            await self._bot.get_updates(offset=self._after_backlog, limit=1, timeout=0)
        self._go_live()
        return await self._bot.set_webhook(**options | {"drop_pending_updates": False})

    async def get_updates(self, offset: int, timeout: Any, **options: Any) -> list[Client]:
        is_dropping = self._dropped_at is not None
        if offset != self._asked:  # Hermes has taken an update since, so its own offset is the later one.
            self._asked, self._after_backlog = offset, 0
        if not is_dropping:
            self._go_live()
        await self._wait_for_readers(is_last=not timeout)  # A poll that does not wait comes before a stop.
        start = self._unsaved[0].ids[0] if self._unsaved else self._after_backlog or offset
        # An offset that is repeated within half a second gets one update only. The one before it is as good.
        self._polled_from = start - 1 if self._unsaved and start == self._polled_from else start
        batch = await self._bot.get_updates(
            offset=self._polled_from, timeout=0 if is_dropping else timeout, **options
        )
        new = [update for update in batch if update.update_id not in self._shown]
        backlog = self._backlog_among(new, is_full=len(batch) >= _BATCH)
        live = new[len(backlog) :]
        self._offer(backlog, is_backlog=True)
        self._offer(live, is_backlog=False)
        # Hermes asks again for what it was given and did not take, as when it stops and starts polling.
        again = [u for u in batch[: len(batch) - len(new)] if u.update_id >= offset]
        wanted = [update for update in again if not self._shown[update.update_id]] + live
        if backlog:
            self._after_backlog = backlog[-1].update_id + 1
        if hasattr(self._adapter, "_updates_received_total"):
            # Hermes takes updates that were fetched and never dispatched for a sign that it is stuck.
            self._adapter._updates_received_total -= len(batch) - len(wanted)
        if self._unsaved and hasattr(self._adapter, "_polling_pending_stuck_count"):
            self._adapter._polling_pending_stuck_count = 0  # It takes unacknowledged ones for that too.
        return wanted

    def _backlog_among(self, updates: list[Client], *, is_full: bool) -> list[Client]:
        """All of the first batch is backlog. A longer backlog ends at a message that was sent since."""
        if (dropped_at := self._dropped_at) is None:
            return []
        later = (n for n, update in enumerate(updates) if _sent_at(update) > dropped_at)
        count = len(updates) if self._is_first_batch else next(later, len(updates))
        self._is_first_batch = False
        if count < len(updates) or not is_full:
            self._dropped_at = None
        return updates[:count]

    def _go_live(self) -> None:
        if not self._is_live:
            self._is_live = True
            _show(list(self._readers.values()), [], False)

    def _offer(self, updates: list[Client], *, is_backlog: bool) -> None:
        if not updates:
            return
        ids = [update.update_id for update in updates]
        self._shown.update(dict.fromkeys(ids, is_backlog))
        while len(self._shown) > _IDS_REMEMBERED:
            del self._shown[next(iter(self._shown))]
        saving = _show(list(self._readers.values()), updates, is_backlog)
        # A reader that is stuck is not waited for again until it has moved.
        if self._overdue is None or self._overdue.done():
            self._unsaved.append(_Unsaved(ids, saving))

    async def _wait_for_readers(self, *, is_last: bool) -> None:
        """Wait a moment. An update is acknowledged unsaved only where Hermes would else get nothing new.

        That is when 100 have piled up, since Telegram sends no more than the oldest 100.
        """
        began = time.monotonic()
        while self._unsaved:
            oldest, is_full = self._unsaved[0], sum(len(each.ids) for each in self._unsaved) >= _BATCH
            is_reloading = any(isinstance(read, _Absent) and read.missed for read in self._readers.values())
            if not (oldest.saving.done() or (is_full and is_reloading)):
                pause = min(max((began - oldest.since) / 30, _PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
                if is_last or is_full:
                    pause = (
                        _SECONDS_BEFORE_A_STOP if is_last else oldest.since + _LONGEST_WAIT_SECONDS - began
                    )
                await asyncio.wait([oldest.saving], timeout=max(began + pause - time.monotonic(), 0))
                if not oldest.saving.done():
                    if is_full and not is_last:
                        self._overdue = oldest.saving
                        self._unsaved.clear()
                    return
            self._unsaved.popleft()


def _show(readers: list[Read], updates: list[Client], is_backlog: bool) -> asyncio.Future[Any]:
    saving = []
    for read in readers:
        try:
            saving.append(read(updates, is_backlog))
        except Exception as error:
            logger.warning("A plugin could not read Telegram's updates: %s", describe(error))
    return asyncio.gather(*filter(None, saving), return_exceptions=True)


def _sent_at(update: Client) -> float:
    message = update.message or update.edited_message or update.channel_post or update.edited_channel_post
    return float((message.edit_date or message.date).timestamp()) if message else 0.0
