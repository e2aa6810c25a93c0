"""Signal: reactions, stickers and groups. Its server keeps what arrives while the gateway is down."""

from typing import Any

from .._shared.hermes.adapters import wrap
from .sighting import Ear, Sighting, Undo

# A phone sends receipts and key updates by itself.
_BY_A_PERSON = ("message", "attachments", "reaction", "sticker", "contacts")


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    async def around(handle: Any, wrapped: dict[str, Any]) -> Any:
        envelope = wrapped.get("envelope", wrapped)
        data = (envelope.get("editMessage") or envelope).get("dataMessage") or {}
        sender = envelope.get("sourceNumber") or envelope.get("sourceUuid") or envelope.get("source")
        if sender and any(map(data.get, _BY_A_PERSON)):
            await ear.see([Sighting(str(sender))])
        return await handle(wrapped)

    return [wrap(adapter, "_handle_envelope", around)]
