"""The live adapters: what comes in through them, and what goes out."""

from typing import TYPE_CHECKING

from .._shared.hermes.protocols import Adapter, Client

if TYPE_CHECKING:
    from .inbound import Inbound


class Platforms:
    """One for each profile. Outside a gateway no adapter comes, and nothing more is imported."""

    def __init__(self) -> None:
        self._inbound: Inbound | None = None

    def attach(self, client: Client, adapter: Adapter) -> None:
        from .inbound import Inbound

        self._inbound = self._inbound or Inbound()
        self._inbound.attach(client, adapter)

    def close(self) -> None:
        if self._inbound:
            self._inbound.close()

    def chat_command(self, words: str) -> str | None:
        from .replies import slash_command

        reply = slash_command(words, self._inbound.outbound if self._inbound else None)
        if self._inbound:
            self._inbound.wake()
        return reply
