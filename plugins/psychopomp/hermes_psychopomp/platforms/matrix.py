"""Matrix: reactions, stickers and a room's unaddressed talk, and what the first sync passes over."""

from functools import partial
from typing import Any
from urllib.parse import quote

from .sighting import HISTORY, Ear, Sighting, Undo

_MESSAGES = ("m.room.message", "m.room.encrypted", "m.sticker")


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    from mautrix.types import EventType

    async def handle(event: Any) -> None:
        if str(getattr(event.content, "msgtype", "")) != "m.notice":
            sent_at = event.timestamp / 1000
            await ear.see([Sighting(str(event.sender), message_id=str(event.event_id), at=sent_at)])

    undo: list[Undo] = []
    for kind in (EventType.ROOM_MESSAGE, EventType.REACTION, EventType.STICKER):
        native.add_event_handler(kind, handle)
        undo.append(partial(native.remove_event_handler, kind, handle))
    return undo


async def missed(native: Any, adapter: Any, chat_id: str) -> list[Sighting]:
    """An encrypted message has no text here, which is enough for a sign of life or a hold."""
    from mautrix.api import Method

    path = f"_matrix/client/v3/rooms/{quote(chat_id, safe='')}/messages"
    history = await native.api.request(Method.GET, path, query_params={"dir": "b", "limit": str(HISTORY)})
    return [
        Sighting(
            event["sender"],
            chat_id,
            True,
            str(event["content"].get("body", "")) if event["type"] in _MESSAGES else None,
            event["event_id"],
            event["origin_server_ts"] / 1000,
        )
        for event in history["chunk"]
        if event["type"] in (*_MESSAGES, "m.reaction") and event["content"].get("msgtype") != "m.notice"
    ]
