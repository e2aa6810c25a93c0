"""The live adapters: what comes in through them, and what goes out."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .inbound import Door


class Platforms:
    """One for each profile. Outside a gateway no adapter comes, and nothing more is imported."""

    def __init__(self) -> None:
        self._door: Door | None = None

    def attach(self, native: Any, adapter: Any) -> None:
        from .inbound import Door

        self._door = self._door or Door()
        self._door.attach(native, adapter)

    def close(self) -> None:
        if self._door:
            self._door.close()

    def chat_command(self, words: str) -> str | None:
        from .replies import slash_command

        reply = slash_command(words, self._door.post if self._door else None)
        if self._door:
            self._door.wake()
        return reply
