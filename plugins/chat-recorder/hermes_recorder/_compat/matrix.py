from asyncio import AbstractEventLoop
from typing import Any

from .messages import Message
from .platforms.matrix import MatrixConnection


class MatrixLink(MatrixConnection):
    def __init__(
        self, platform: str, adapter: Any = None, loop: AbstractEventLoop | None = None, client: Any = None
    ) -> None:
        super().__init__(platform, adapter, loop, client)

    @property
    def client(self) -> Any:
        return self.native

    def message_in(self, event: Any) -> Message | None:
        return self.reader.message_in(event)
