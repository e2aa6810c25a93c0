"""Mattermost's own events: every post, edit and deletion in the bot's channels that Hermes may use."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from .._shared.hermes.adapters import wrap
from .._shared.hermes.host import secret
from ..messages import Message, now
from ..text import commonmark
from . import events
from .connection import Connection, Record

_CHANGES = ("posted", "post_edited", "post_deleted")
_PAGE = 200


class MattermostConnection(Connection):
    is_native = has_history = True

    @classmethod
    def can_serve(cls, native: Any) -> bool:
        return True  # The adapter is its own client.

    def listen(self, record: Record) -> Callable[[], None]:
        async def around_event(handle: Any, event: dict[str, Any]) -> None:
            name, data = event.get("event"), event.get("data") or {}
            if name == "hello":  # The socket has opened, or opened again.
                self.missed()
            elif name in _CHANGES:
                record(lambda: self._heard(name, json.loads(data["post"]), data.get("channel_type", "")))
            await handle(event)

        return wrap(self.adapter, "_handle_ws_event", around_event)

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        post = event.raw_message
        return self._read(post, event.source.chat_type == "dm") if isinstance(post, dict) else messages

    async def title(self, chat_id: str) -> str:
        """A direct channel is named after its two members' ids."""
        channel = await self._get(f"channels/{chat_id}")
        if channel["type"] != "D":
            return str(channel["display_name"] or channel["name"])
        other = set(channel["name"].split("__")) - {self.adapter._bot_user_id}
        return await self._name_of(other.pop()) if other else ""

    async def bot_name(self, chat_id: str) -> str:
        return await self._name_of(self.adapter._bot_user_id)

    async def chat_ids(self) -> list[str]:
        return [channel["id"] for channel in await self._get("users/me/channels")]

    async def history(self, chat_id: str, after_id: str, after: datetime) -> AsyncIterator[Message]:
        start, kind = round(after.timestamp() * 1000), (await self._get(f"channels/{chat_id}"))["type"]
        self._channel_types[chat_id] = kind
        if not self._is_open(chat_id):
            return
        new: dict[str, Any] = {}
        for page in itertools.count():  # Newest first. Asking by time would stop at 1,000 posts.
            posts = await self._posts(chat_id, f"page={page}&per_page={_PAGE}")
            new |= {post["id"]: post for post in posts if post["create_at"] > start}
            if len(posts) < _PAGE or posts[-1]["create_at"] <= start:
                break
        news = [(post["create_at"], "posted", post) for post in new.values()]
        # An edit leaves the earlier text behind as a deleted post, which names its original.
        for post in await self._posts(chat_id, f"since={start}"):
            if post["id"] not in new and not post.get("original_id"):
                change = "post_deleted" if post["delete_at"] else "post_edited"
                news.append((post["delete_at"] or post["edit_at"], change, post))
        for at, change, post in sorted(news, key=lambda each: each[0]):
            for message in self._heard(change, post) if at > start else ():
                yield message

    @cached_property
    def _channel_types(self) -> dict[str, str]:
        """Only a new post's event says what kind of channel it is in."""
        return {}

    @cached_property
    def _names(self) -> dict[str, str]:
        return {}

    def _is_open(self, channel: str) -> bool:
        """Whether Hermes's ``allowed_channels`` lets the bot into a channel."""
        listed = secret("MATTERMOST_ALLOWED_CHANNELS") or self.adapter.config.extra.get("allowed_channels")
        allowed = {
            str(each).strip() for each in (listed.split(",") if isinstance(listed, str) else listed or ())
        }
        return not allowed - {""} or channel in allowed or self._channel_types.get(channel) == "D"

    def _heard(self, change: str, post: dict[str, Any], channel_type: str = "") -> list[Message]:
        channel = post["channel_id"]
        if channel_type:
            self._channel_types[channel] = channel_type
        if not self._is_open(channel):
            return []
        if change == "post_deleted":
            time = _time(post["delete_at"]) if post.get("delete_at") else now()
            return [Message(self.chat(channel), post["id"], time, change="deleted", needs_original=True)]
        # The bot's own sends are recorded as they go out, where it is known which are confidential.
        if post["user_id"] == self.adapter._bot_user_id or post.get("type", "").startswith("system_"):
            return []
        messages = self._read(post, self._channel_types.get(channel) == "D")
        if change == "posted":
            return messages
        edit = replace(messages[0], change="edited", kind="text", attachment=None)
        return [replace(edit, time=_time(post["edit_at"]))] if post["edit_at"] else []  # Or it was pinned.

    def _read(self, post: dict[str, Any], is_direct: bool) -> list[Message]:
        channel, user, thread = post["channel_id"], post["user_id"], post.get("root_id") or ""
        message = Message(
            replace(self.chat(channel), is_direct=is_direct),
            post["id"],
            _time(post["create_at"]),
            text=post.get("message") or "",
            sender_id=user,
            find_sender=partial(self.look_up, self._name_of, user),
            reply_to=thread,
            thread=thread,
            formatting=commonmark.read,
            is_authorized=self.authorization(user, "dm" if is_direct else "group", channel),
        )
        listed = (post.get("metadata") or {}).get("files") or [
            {"id": each} for each in post.get("file_ids") or ()
        ]
        files = [
            events.remote_file(
                file.get("name"),
                file.get("mime_type"),
                file.get("size"),
                self.fetch(self._download, file["id"]),
            )
            for file in listed
        ]
        return events.with_files(message, files)

    async def _get(self, path: str) -> Any:
        if (answer := await self.adapter._api_get(path)) == {}:  # Hermes has logged why.
            raise ConnectionError(f"Mattermost did not give {path}")
        return answer

    async def _posts(self, channel: str, query: str) -> list[dict[str, Any]]:
        listing = await self._get(f"channels/{channel}/posts?{query}")
        return [listing["posts"][post_id] for post_id in listing["order"] or ()]

    async def _name_of(self, user: str) -> str:
        if user not in self._names:
            self._names[user] = (await self._get(f"users/{user}"))["username"]
        return self._names[user]

    async def _download(self, file_id: str) -> bytes:
        paths, _ = await self.adapter._download_attachments([file_id])
        if not paths:
            raise ConnectionError("Mattermost did not give the file")
        try:
            return await asyncio.to_thread(Path(paths[0]).read_bytes)
        finally:
            Path(paths[0]).unlink()


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
