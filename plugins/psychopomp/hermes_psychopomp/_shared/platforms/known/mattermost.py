# Generated from shared/runtime/platforms/known/mattermost.py by `nox -s vendor`. Do not edit.
"""Mattermost: the events of its socket, and its channels' posts."""

import asyncio
import itertools
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from ...hermes.host import secret
from ...hermes.protocols import Adapter, Json, Undo
from ..base import Activity, AddressForm, Hear, Kind, Platform, before, tell

_KINDS: dict[object, Kind] = {"posted": "message", "post_edited": "edit", "post_deleted": "deletion"}
_PAGE = 200


class _Adapter(Adapter, Protocol):
    _bot_user_id: str
    _handle_ws_event: Callable[[Json], Awaitable[None]]
    _api_get: Callable[[str], Awaitable[Any]]
    _download_attachments: Callable[[list[str]], Awaitable[tuple[list[str], list[str]]]]


class Mattermost(Platform):
    adapter: _Adapter
    adapter_class = "plugins.platforms.mattermost.adapter:MattermostAdapter"
    address = AddressForm(r"[a-z0-9]{26}", "the 26 characters of a channel's id")
    has_history = True

    def listen(self, hear: Hear) -> list[Undo]:
        return [before(self.adapter, "_handle_ws_event", lambda event: tell(hear, self._in_event, event))]

    async def history(self, chat_id: str, after_id: str, after: float) -> AsyncIterator[Activity]:
        start = round(after * 1000)
        self._channel_types[chat_id] = (await self._get(f"channels/{chat_id}"))["type"]
        new: Json = {}
        for page in itertools.count():  # Newest first. Asking by time would stop at 1,000 posts.
            posts = await self._posts(chat_id, f"page={page}&per_page={_PAGE}")
            new |= {post["id"]: post for post in posts if post["create_at"] > start}
            if len(posts) < _PAGE or posts[-1]["create_at"] <= start:
                break
        news = [self._activity("message", post) for post in new.values()]
        # An edit leaves the earlier text behind as a deleted post, which names its original.
        for post in await self._posts(chat_id, f"since={start}"):
            if post["id"] not in new and not post.get("original_id"):
                news.append(self._activity("deletion" if post["delete_at"] else "edit", post))
        for activity in sorted((each for each in news if each and each.at > after), key=lambda each: each.at):
            yield activity

    async def chat_ids(self) -> list[str]:
        return [channel["id"] for channel in await self._get("users/me/channels")]

    def is_open(self, chat_id: str) -> bool:
        listed = secret("MATTERMOST_ALLOWED_CHANNELS") or self.adapter.config.extra.get("allowed_channels")
        allowed = {
            str(each).strip() for each in (listed.split(",") if isinstance(listed, str) else listed or ())
        }
        # Until its history is read, a channel may yet turn out to be a direct one.
        return not allowed - {""} or chat_id in allowed or self._channel_types.get(chat_id, "D") == "D"

    async def title(self, chat_id: str) -> str:
        """A direct channel is named after its two members' ids."""
        channel = await self._get(f"channels/{chat_id}")
        if channel["type"] != "D":
            return str(channel["display_name"] or channel["name"])
        other = set(channel["name"].split("__")) - {self.adapter._bot_user_id}
        return await self.name_of(other.pop(), chat_id) if other else ""

    async def name_of(self, user_id: str, chat_id: str) -> str:
        if user_id not in self._names:
            user = await self._get(f"users/{user_id or self.adapter._bot_user_id}")
            self._names[user_id] = user["username"]
        return self._names[user_id]

    async def download(self, file_id: str) -> bytes:
        paths, _ = await self.adapter._download_attachments([file_id])
        if not paths:
            raise ConnectionError("Mattermost did not give the file")
        try:
            return await asyncio.to_thread(Path(paths[0]).read_bytes)
        finally:
            Path(paths[0]).unlink()

    @cached_property
    def _channel_types(self) -> dict[str, str]:
        """Only a new post's event says what kind of channel it is in."""
        return {}

    @cached_property
    def _names(self) -> dict[str, str]:
        return {}

    def _in_event(self, event: Json) -> Activity | None:
        name, data = event.get("event"), event.get("data") or {}
        if name == "hello":  # The socket has opened, or opened again.
            self.missed()
        elif name == "reaction_added":
            return Activity("gesture", json.loads(data["reaction"])["user_id"])
        elif name in _KINDS:
            channel = (post := json.loads(data["post"]))["channel_id"]
            self._channel_types[channel] = data.get("channel_type") or self._channel_types.get(channel, "")
            return self._activity(_KINDS[name], post)
        return None

    def _activity(self, kind: Kind, post: Json) -> Activity | None:
        channel = post["channel_id"]
        if kind == "deletion":  # It does not say by whom.
            return Activity(kind, "", channel, post["id"], post.get("delete_at", 0) / 1000 or time.time())
        at = post["edit_at" if kind == "edit" else "create_at"]  # Pinning is an edit without this time.
        if (
            not at
            or post["user_id"] == self.adapter._bot_user_id
            or post.get("type", "").startswith("system_")
        ):
            return None
        is_automatic = bool(
            post.get("type") or (post.get("props") or {}).keys() & {"from_webhook", "from_bot"}
        )
        said = at / 1000, post.get("message") or "", self._channel_types.get(channel) == "D"
        return Activity(kind, post["user_id"], channel, post["id"], *said, post, is_automatic=is_automatic)

    async def _get(self, path: str) -> Any:
        if (answer := await self.adapter._api_get(path)) == {}:  # Hermes has logged why.
            raise ConnectionError(f"Mattermost did not give {path}")
        return answer

    async def _posts(self, channel: str, query: str) -> list[Json]:
        listing = await self._get(f"channels/{channel}/posts?{query}")
        return [listing["posts"][post_id] for post_id in listing["order"] or ()]
