"""Telegram's own updates: every message singly, before Hermes filters, merges or queues it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from ... import PLUGIN_ID
from ..._shared.platforms import backlog
from ..._shared.privacy.markers import WRITING
from ...messages import Fetch, Message, privacy
from ...recording.intake import Intake
from ..connection import Connection, Record
from ..history import unanswered
from .reading import Reader

# A group of its own, ahead of any handler that might stop an update.
_GROUP = -7391


class TelegramConnection(Connection):
    is_native = has_queue = True

    @cached_property
    def reader(self) -> Reader:
        return Reader(self)

    def listen(self, record: Record) -> Callable[[], None]:
        """This hears the updates that come by webhook, and any that ``read_queue`` came too late for."""
        from telegram import Update
        from telegram.ext import TypeHandler

        connection = self

        class Observer(TypeHandler):  # type: ignore[misc]
            # Hermes counts an update as accepted once a plugin's callback runs, so this one never matches.
            def check_update(self, update: object) -> bool:
                if isinstance(update, Update) and not connection._has_polled(update):
                    record(lambda: connection.reader.message_in(update))
                return False

        observer = Observer(Update, None)
        self.native.add_handler(observer, _GROUP)
        return lambda: self.native.remove_handler(observer, _GROUP)

    def read_queue(self, record: Record, intake: Intake) -> Callable[[], None]:
        def read(updates: Sequence[Any], is_backlog: bool) -> Awaitable[None] | None:
            if not updates:
                return None
            intake.numbered(self.platform, [update.update_id for update in updates])
            # Telegram Desktop puts an album's caption on its last file.
            captioned = (each.message for each in updates if each.message and each.message.caption)
            letters = {raw.media_group_id for raw in captioned if WRITING.search(raw.caption)} - {None}
            for update in updates:
                record(partial(self._message_in, update, letters, is_backlog))
            return asyncio.wrap_future(intake.saved(self.platform))

        return backlog.read_updates(self.native, self.adapter, PLUGIN_ID, read)

    def _message_in(self, update: Any, letters: set[str], is_backlog: bool) -> Message | None:
        message = self.reader.message_in(update)
        if message and message.album in letters and not WRITING.search(message.text):
            return privacy.withheld(message)
        return unanswered(message) if message and is_backlog else message

    def _has_polled(self, update: Any) -> bool:
        bot = self.native.updater.bot
        return hasattr(bot, "has_shown") and bool(bot.has_shown(update.update_id))

    def refetch(self, fields: Mapping[str, str]) -> Fetch | None:
        return self.file(fields["file_id"]) if "file_id" in fields else None

    def file(self, file_id: str) -> Fetch:
        return self.fetch(self._download, file_id)

    async def _download(self, file_id: str) -> bytes:
        file = await self.native.bot.get_file(file_id)
        return bytes(await file.download_as_bytearray())
