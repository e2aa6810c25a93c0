"""One connected platform: listening to it, and asking it things from the recorder's threads."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from typing import Any, ClassVar, TypeAlias

from ..messages import Chat, Fetch, Message, real_title
from ..recording.intake import Intake

Record: TypeAlias = Callable[[Callable[[], Message | list[Message] | None]], object]
"""Takes a way to read an event's messages, and records them. It never raises, and does not wait."""

_LOOKUP_SECONDS = 3


@dataclass(frozen=True)
class Connection:
    """Without an adapter, as under isolation, every answer is unknown.

    A platform's module overrides what its platform can do better.
    """

    is_native: ClassVar[bool] = False
    """Whether ``listen`` hears every message. Hermes's event for a message it has heard is passed over."""
    has_history: ClassVar[bool] = False
    """Whether ``history`` works."""
    has_queue: ClassVar[bool] = False
    """Whether the platform keeps its messages until they are fetched. With neither, a break is a gap."""

    platform: str
    adapter: Any = None
    loop: asyncio.AbstractEventLoop | None = None
    native: Any = None
    """The platform's own client, where Hermes hands it to plugins."""

    @classmethod
    def can_serve(cls, native: Any) -> bool:
        """Whether Hermes has handed over the client that ``listen`` needs."""
        return bool(native) or not cls.is_native

    def listen(self, record: Record) -> Callable[[], None]:
        """Pass ``record`` a way to read each of the platform's own events. Returns the undo."""
        return lambda: None

    async def history(self, chat_id: str, after_id: str, after: datetime) -> AsyncIterator[Message]:
        """A chat's messages after that one, oldest first, without the bot's own. Some overlap does no harm.

        ``after_id`` is empty for a chat that has had no message yet. Raise if they cannot all be had.
        """
        for message in list[Message]():
            yield message

    async def chat_ids(self) -> list[str]:
        """The chats that ``history`` may be asked about, besides those that have had a message."""
        return []

    def missed(self, chat_id: str = "") -> None:
        """Say, on the gateway's loop, that messages of one chat or of all may not have been passed on."""
        for catch_up in self.on_missed:
            catch_up(chat_id)

    @cached_property
    def on_missed(self) -> list[Callable[[str], None]]:
        return []

    def read_queue(self, record: Record, intake: Intake) -> Callable[[], None]:
        """With ``has_queue``, record each message before the platform may forget it. Returns the undo."""
        return lambda: None

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        """Improve on the messages that ``events.messages_of`` has read from one of Hermes's events."""
        return messages

    def place_of(self, event: Any) -> tuple[str, str]:
        """The ids under which the vault knows the chat and the message of one of Hermes's events."""
        return str(event.source.chat_id), str(event.message_id or "")

    def sent_id(self, result: Any) -> str:
        """The id of a message that the adapter has sent."""
        return str(getattr(result, "message_id", None) or "")

    def authorization(self, user_id: str, chat_type: str, chat_id: str) -> Callable[[], bool | None]:
        """Whether Hermes admits a sender. It has no public way to ask."""
        check = getattr(self.adapter, "_is_sender_authorized", None)
        return partial(check, user_id, chat_type, chat_id) if check else lambda: None

    def chat(self, chat_id: str) -> Chat:
        return Chat(self.platform, chat_id, find_title=partial(self.look_up, self.title, chat_id))

    async def title(self, chat_id: str) -> str:
        return real_title((await self.adapter.get_chat_info(chat_id)).get("name"), chat_id)

    async def bot_name(self, chat_id: str) -> str:
        return ""

    def refetch(self, fields: Mapping[str, str]) -> Fetch | None:
        """How to download a file again, given its section's fields."""
        return None

    def look_up(self, question: Callable[..., Coroutine[Any, Any, str]], *about: str) -> str:
        """Wait for a name from the gateway's loop. No name is worth holding up or losing a message."""
        if self.loop and self.loop.is_running():
            answer = asyncio.run_coroutine_threadsafe(question(*about), self.loop)
            with suppress(Exception):
                return answer.result(_LOOKUP_SECONDS)
            answer.cancel()
        return ""

    def fetch(self, download: Callable[..., Coroutine[Any, Any, bytes]], *about: Any) -> Fetch:
        """A platform's client works only on the gateway's loop."""

        def on_gateway_loop() -> Awaitable[bytes]:
            assert self.loop
            return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(download(*about), self.loop))

        return on_gateway_loop
