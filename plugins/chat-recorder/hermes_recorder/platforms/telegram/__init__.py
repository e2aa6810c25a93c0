"""Telegram's own updates: every message singly, before Hermes filters, merges or queues it."""

from collections.abc import Callable, Mapping
from functools import cached_property

from ...messages import Fetch
from ..connection import Connection, Record
from .reading import Reader

# A group of its own, ahead of any handler that might stop an update.
_GROUP = -7391


class TelegramConnection(Connection):
    is_native = True

    @cached_property
    def reader(self) -> Reader:
        return Reader(self)

    def listen(self, record: Record) -> Callable[[], None]:
        """Pass ``record`` a way to read each update. Returns the undo."""
        from telegram import Update
        from telegram.ext import TypeHandler

        connection = self

        class Observer(TypeHandler):  # type: ignore[misc]
            # Hermes counts an update as accepted once a plugin's callback runs, so this one never matches.
            def check_update(self, update: object) -> bool:
                if isinstance(update, Update):
                    record(lambda: connection.reader.message_in(update))
                return False

        observer = Observer(Update, None)
        self.native.add_handler(observer, _GROUP)
        return lambda: self.native.remove_handler(observer, _GROUP)

    def refetch(self, fields: Mapping[str, str]) -> Fetch | None:
        return self.file(fields["file_id"]) if "file_id" in fields else None

    def file(self, file_id: str) -> Fetch:
        return self.fetch(self._download, file_id)

    async def _download(self, file_id: str) -> bytes:
        file = await self.native.bot.get_file(file_id)
        return bytes(await file.download_as_bytearray())
