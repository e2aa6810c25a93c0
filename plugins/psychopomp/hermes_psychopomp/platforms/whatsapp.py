"""WhatsApp: whatever the bridge passes on, before the adapter's gate."""

from typing import Any

from .._shared.hermes.adapters import wrap
from .sighting import Ear, Sighting, Undo


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    async def around(build: Any, data: dict[str, Any]) -> Any:
        sender, chat, message_id = (str(data.get(key) or "") for key in ("senderId", "chatId", "messageId"))
        # What is typed on the bot's own phone bears the other person's id.
        if sender and not data.get("fromOwner") and not chat.endswith(("@broadcast", "@newsletter")):
            await ear.see(
                [Sighting(sender, chat, not data.get("isGroup"), data.get("body") or "", message_id)]
            )
        return await build(data)

    return [wrap(adapter, "_build_message_event", around)]
