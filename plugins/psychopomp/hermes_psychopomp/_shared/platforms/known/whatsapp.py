# Generated from shared/runtime/platforms/known/whatsapp.py by `nox -s vendor`. Do not edit.
"""WhatsApp: whatever Hermes's bridge passes on, before the adapter's gate."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from ...hermes.protocols import Adapter, Json, Undo
from ..base import A_PHONE, PHONE, Activity, AddressForm, Hear, Platform, before, tell


class _Adapter(Adapter, Protocol):
    _build_message_event: Callable[[Json], Awaitable[object]]
    _is_group_allowed: Callable[[str], bool]
    _classify_bridge_message: Callable[[Json], object]
    _collect_bridge_media: Callable[[Json, object], Awaitable[tuple[list[str], list[str]]]]
    build_source: Callable[..., object]


class Whatsapp(Platform):
    adapter: _Adapter
    adapter_class = "plugins.platforms.whatsapp.adapter:WhatsAppAdapter"
    address = AddressForm(
        rf"[\d-]+@(?:s\.whatsapp\.net|lid|g\.us)|{PHONE}|[1-9]\d{{6,14}}", A_PHONE, r".*@g\.us"
    )
    allow_list = "WHATSAPP_ALLOWED_USERS"

    def listen(self, hear: Hear) -> list[Undo]:
        return [before(self.adapter, "_build_message_event", lambda data: tell(hear, _activity, data))]

    async def title(self, chat_id: str) -> str:
        """Where the bridge knows no name, it gives the id's digits."""
        name = await super().title(chat_id)
        return "" if name == chat_id.partition("@")[0] else name


def _activity(data: Json) -> Activity | None:
    sender, chat, message_id = (str(data.get(key) or "") for key in ("senderId", "chatId", "messageId"))
    # What is typed on the bot's own phone bears the other person's id.
    if not sender or data.get("fromOwner") or chat.endswith(("@broadcast", "@newsletter")):
        return None
    return Activity(
        "message", sender, chat, message_id, text=data.get("body") or "", is_direct=not data.get("isGroup")
    )
