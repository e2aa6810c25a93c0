from asyncio import AbstractEventLoop
from typing import Any

from .messages import Message
from .platforms.telegram import TelegramConnection


class TelegramLink(TelegramConnection):
    def __init__(
        self,
        platform: str,
        adapter: Any = None,
        loop: AbstractEventLoop | None = None,
        application: Any = None,
        _unfinished_letters: object = None,
    ) -> None:
        super().__init__(platform, adapter, loop, application)

    @property
    def application(self) -> Any:
        return self.native

    def message_in(self, update: Any) -> Message | None:
        return self.reader.message_in(update)
