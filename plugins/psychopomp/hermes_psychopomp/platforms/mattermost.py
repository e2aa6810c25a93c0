"""Mattermost: reactions, and a channel's unaddressed talk."""

import json
from contextlib import suppress
from typing import Any

from .._shared.hermes.adapters import wrap
from .sighting import HISTORY, Ear, Sighting, Undo


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    async def around(handle: Any, event: dict[str, Any]) -> Any:
        with suppress(KeyError, TypeError, ValueError):
            data = event["data"]
            if event["event"] == "reaction_added":
                await ear.see([Sighting(json.loads(data["reaction"])["user_id"])])
            elif event["event"] == "posted":
                await ear.see(_sightings([json.loads(data["post"])], is_private=data["channel_type"] == "D"))
        return await handle(event)

    return [wrap(adapter, "_handle_ws_event", around)]


async def missed(native: Any, adapter: Any, chat_id: str) -> list[Sighting]:
    history = await adapter._api_get(f"channels/{chat_id}/posts?per_page={HISTORY}")
    return _sightings(list(history["posts"].values()), is_private=True)


def _sightings(posts: list[dict[str, Any]], *, is_private: bool) -> list[Sighting]:
    return [
        Sighting(p["user_id"], p["channel_id"], is_private, p["message"], p["id"], p["create_at"] / 1000)
        for p in posts
        if not p.get("type") and not (p.get("props") or {}).keys() & {"from_webhook", "from_bot"}
    ]
