"""The one interface to a chat platform: its facts, what happens on it, and its history."""

from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias

from ..hermes.adapters import wrap
from ..hermes.protocols import Adapter, Client, Event, Undo

PHONE = r"\+[1-9](?:[ ()\-]{0,2}\d){6,14}"
A_PHONE = "a phone number with its country code, such as +447700900123"

Kind: TypeAlias = Literal["message", "edit", "deletion", "gesture", "unreadable", "other"]
"""A gesture, such as a reaction, shows only that someone is there. An unreadable message lacks its key."""


@dataclass(frozen=True)
class Activity:
    """Something that happened in a chat, whether or not Hermes will take notice. Never the bot's own."""

    kind: Kind
    sender_id: str
    chat_id: str = ""
    id: str = ""
    """The message that was sent, edited or deleted."""
    at: float = 0
    text: str = ""
    is_direct: bool | None = None
    raw: Any = field(default=None, repr=False)
    """As the platform gave it."""
    change_id: str = ""
    """The id of an edit or a deletion, where it has one of its own."""
    is_automatic: bool = False
    """A bot or a device did it, so it shows nobody to be there."""
    is_dropped: bool = False
    """Hermes will certainly not see it."""


Hear: TypeAlias = Callable[[Activity], Awaitable[object] | None]
"""It runs on the gateway's loop and never raises. Hermes goes on once what it returns is done."""
ReadQueue: TypeAlias = Callable[[Sequence[Activity], bool], Awaitable[object] | None]
"""Takes a batch, and whether that is a backlog. It is acknowledged once what this returns is done."""


@dataclass(frozen=True)
class AddressForm:
    pattern: str
    advice: str
    group: str = "(?!)"
    """How the id of a chat with several people begins."""
    doubt: tuple[str, str] = ("(?!)", "")
    """Ids of a possible form that are more often a mistake, and what to say of them."""


class Platform:
    """This class serves any adapter. A module in ``known`` overrides what its platform can do better.

    There, ``adapter`` is annotated with a protocol, whose private names are the ones that the module needs.
    """

    adapter_class: ClassVar[str] = ""
    needs_client: ClassVar[bool] = False
    address: ClassVar[AddressForm | None] = None
    allow_list: ClassVar[str] = ""
    """The variable that admits people, where the adapter drops a stranger's message or invitation."""
    largest_file: ClassVar[int] = 25_000_000
    """The bytes of a file that a bot can send, with the service's default settings."""
    has_history: ClassVar[bool] = False
    queue_seconds: ClassVar[float] = 0
    """For how long it keeps what nobody fetches. Without a queue or a history, a break loses them."""
    downtime_advice: ClassVar[str] = ""
    replays: ClassVar[bool] = False
    """Whether a client that connects may be shown old messages again."""

    def __init__(self, name: str, adapter: Adapter, client: Client = None, listener: str = "") -> None:
        self.name, self.adapter, self.client, self.listener = name, adapter, client, listener
        self.on_missed: list[Callable[[str, float], object]] = []
        self._parts_read: dict[str, dict[Hashable, list[Activity]]] = {}

    def listen(self, hear: Hear) -> list[Undo]:
        """Pass on each activity before Hermes has it."""
        return []

    def read_queue(self, read: ReadQueue) -> list[Undo]:
        """Pass on each batch before the platform may forget it. An empty one ends the backlog."""
        return []

    def missed(self, chat_id: str = "", since: float = 0) -> None:
        """Say, on the gateway's loop, that the messages of one chat or of all may not have been heard."""
        for catch_up in self.on_missed:
            catch_up(chat_id, since)

    async def history(self, chat_id: str, after_id: str, after: float) -> AsyncIterator[Activity]:
        """What followed a message or else a time, oldest first. It raises unless all of it can be had."""
        for activity in list[Activity]():
            yield activity

    async def unheard(self, chat_id: str, after: float) -> list[Activity]:
        """What may have come since ``after`` without reaching Hermes."""
        return [activity async for activity in self.history(chat_id, "", after)]

    async def chat_ids(self) -> list[str]:
        """The chats that may have a history, besides those that are known to have had a message."""
        return []

    def is_open(self, chat_id: str) -> bool:
        """Whether Hermes's lists of channels let the bot into a chat."""
        return True

    def admits(self, user_id: str, chat_type: str, chat_id: str) -> bool | None:
        """Whether Hermes admits a sender. None is unknown."""
        if not hasattr(self.adapter, "_is_sender_authorized"):
            return None
        return self.adapter._is_sender_authorized(user_id, chat_type, chat_id)

    def message_id(self, event: Event) -> str:
        """The id that one of Hermes's events has as an activity."""
        return str(event.message_id or "").strip()

    def account(self) -> str:
        """How a person finds the bot, in any language, such as "@bot (Telegram)"."""
        return ""

    async def title(self, chat_id: str) -> str:
        return str((await self.adapter.get_chat_info(chat_id)).get("name") or "")

    async def name_of(self, user_id: str, chat_id: str) -> str:
        """Someone's name in a chat, or without ``user_id`` the bot's."""
        return ""

    async def download(self, file_id: str) -> bytes:
        raise FileNotFoundError("the platform cannot be asked for the file again")

    async def _in_order(
        self,
        chat_id: str,
        known: list[Activity],
        parts: Mapping[Hashable, Callable[[], Awaitable[list[Activity]]]],
    ) -> list[Activity]:
        """A chat's threads, or other parts, as one history. After a failure it goes on from there."""
        read = self._parts_read.setdefault(chat_id, {})
        for key, read_part in parts.items():
            if key not in read:
                read[key] = await read_part()
        self._parts_read.pop(chat_id, None)
        found = {
            activity.id: activity for part in (known, *map(read.__getitem__, parts)) for activity in part
        }
        return sorted(found.values(), key=lambda activity: (activity.at, activity.id))


async def tell(hear: Hear, read: Callable[..., Activity | None], *event: object) -> None:
    """An event of a shape that we do not know must still reach Hermes."""
    try:
        activity = read(*event)
    except (LookupError, TypeError, ValueError, AttributeError):
        activity = Activity("unreadable", "")
    if activity and (hearing := hear(activity)):
        await hearing


def before(instance: object, method: str, step: Callable[[Any], Awaitable[object]]) -> Undo:
    """Show ``step`` the argument of one instance's async method, before the method has it."""

    async def around(call_next: Callable[[object], Awaitable[object]], argument: object) -> object:
        await step(argument)
        return await call_next(argument)

    return wrap(instance, method, around)
