"""Slack: every event that the app is sent, before the adapter's gate."""

from typing import Any

from .sighting import HISTORY, Ear, Sighting, Undo

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message")


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    ears = [ear]  # Bolt cannot remove a middleware, so undoing leaves this one deaf.

    async def middleware(body: Any, next: Any) -> Any:
        event = body.get("event") or {}
        for listening in ears[:]:
            if event.get("type") == "reaction_added":
                await listening.see([Sighting(str(event.get("user")))])
            elif event.get("type") == "message":
                await listening.see(_sightings([event], str(event.get("channel"))))
        return await next()

    native.use(middleware)
    return [ears.clear]


async def missed(native: Any, adapter: Any, chat_id: str) -> list[Sighting]:
    history = await native.client.conversations_history(channel=chat_id, limit=HISTORY)
    return _sightings(history["messages"], chat_id)


def _sightings(messages: list[dict[str, Any]], chat_id: str) -> list[Sighting]:
    return [
        Sighting(m["user"], chat_id, chat_id.startswith("D"), m.get("text") or "", m["ts"], float(m["ts"]))
        for m in messages
        if m.get("user") and m.get("subtype") in _WRITTEN and not m.get("bot_id")
    ]
