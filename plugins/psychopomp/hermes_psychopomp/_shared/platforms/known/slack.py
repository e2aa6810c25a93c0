# Generated from shared/runtime/platforms/known/slack.py by `nox -s vendor`. Do not edit.
"""Slack: every event that the app is sent, and its conversations with their threads."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from functools import partial
from typing import Protocol

from ...hermes.adapters import wrap
from ...hermes.protocols import Adapter, Client, Json, Undo
from ..base import Activity, AddressForm, Hear, Platform, before, tell

_SERVICE = re.compile("channel_|group_|(?:un)?pinned_item|assistant_app_thread")
_TS = re.compile(r"\d+\.\d+")
_CHANNEL_KINDS = ("public_channel", "private_channel", "im", "mpim")
# Slack cannot list a channel's replies. They are found through the message that opened their thread.
_OLDEST_THREAD_SECONDS = 30 * 24 * 3600


class _Adapter(Adapter, Protocol):
    _handler: Client
    _team_clients: dict[str, Client]
    _team_bot_user_ids: dict[str, str]
    _get_client: Callable[[str], Client]
    _start_socket_mode_handler: Callable[[], None]
    _slack_allowed_channels: Callable[[], set[str]]
    _is_ignored_channel: Callable[[str], bool]
    _resolve_channel_name: Callable[[str], Awaitable[str]]
    _resolve_user_name: Callable[..., Awaitable[str]]
    _download_slack_file_bytes: Callable[[str], Awaitable[bytes]]


class Slack(Platform):
    adapter: _Adapter
    adapter_class = "plugins.platforms.slack.adapter:SlackAdapter"
    address = AddressForm(r"[CDGUW][A-Z0-9]{2,20}\b", "the id of a conversation, such as D0123456789", "[CG]")
    allow_list = "SLACK_ALLOWED_USERS"
    needs_client = has_history = True

    def listen(self, hear: Hear) -> list[Undo]:
        async def on_frame(_: object, frame: Json, __: object) -> None:
            if frame.get("type") == "hello":
                self.missed()

        def watch_socket(start: Callable[[], None] = lambda: None) -> None:
            start()
            if handler := self.adapter._handler:
                handler.client.message_listeners.append(on_frame)

        def on_request(request: Client) -> Awaitable[None]:
            return tell(hear, self.activity, request.body.get("event") or {})

        watch_socket()
        return [
            # Bolt runs only the first listener that fits, and cannot remove a middleware.
            before(self.client, "async_dispatch", on_request),
            wrap(self.adapter, "_start_socket_mode_handler", watch_socket),
            self.on_missed.clear,
        ]

    async def history(self, chat_id: str, after_id: str, after: float) -> AsyncIterator[Activity]:
        client, last = self.adapter._get_client(chat_id), _TS.match(after_id)
        start = last[0] if last else f"{after:.6f}"

        def among(posts: list[Json]) -> list[Activity]:
            later = (post | {"channel": chat_id} for post in posts if float(post["ts"]) > float(start))
            return list(filter(None, map(self.activity, later)))

        async def thread(ts: str) -> list[Activity]:
            return among(
                await _pages(client.conversations_replies, "messages", channel=chat_id, ts=ts, oldest=start)
            )

        # In the Assistant view every direct message is a reply, in a thread of any age.
        oldest = 0 if chat_id.startswith("D") else max(after - _OLDEST_THREAD_SECONDS, 0)
        posts = await _pages(
            client.conversations_history, "messages", channel=chat_id, oldest=f"{oldest:.6f}"
        )
        parts: dict[Hashable, Callable[[], Awaitable[list[Activity]]]] = {
            (start, post["ts"], post["latest_reply"]): partial(thread, post["ts"])
            for post in posts
            if float(post.get("latest_reply") or 0) > float(start)
        }
        for activity in await self._in_order(chat_id, among(posts), parts):
            yield activity

    async def chat_ids(self) -> list[str]:
        return [
            channel["id"]
            for client in list(self.adapter._team_clients.values())
            for kind in _CHANNEL_KINDS
            for channel in await _pages(client.users_conversations, "channels", types=kind)
        ]

    def is_open(self, chat_id: str) -> bool:
        allowed = self.adapter._slack_allowed_channels()
        is_allowed = not allowed or chat_id in allowed or chat_id.startswith("D")
        return is_allowed and not self.adapter._is_ignored_channel(chat_id)

    async def title(self, chat_id: str) -> str:
        return await self.adapter._resolve_channel_name(chat_id)

    async def name_of(self, user_id: str, chat_id: str) -> str:
        user_id = user_id or next(iter(self.adapter._team_bot_user_ids.values()))
        name = await self.adapter._resolve_user_name(user_id, chat_id=chat_id)
        return "" if name == user_id else name

    async def download(self, file_id: str, address: str = "") -> bytes:
        """``file_id`` is ``channel/file``. A file from another organisation arrives without an address."""
        if not address:
            channel, _, file = file_id.partition("/")
            address = (await self.adapter._get_client(channel).files_info(file=file))["file"]["url_private"]
        # Hermes's download sends the bot's token to Slack's own hosts only.
        return await self.adapter._download_slack_file_bytes(address)

    def activity(self, event: Json) -> Activity | None:
        if event.get("type") != "message":
            return Activity("gesture", str(event["user"])) if event.get("type") == "reaction_added" else None
        channel, subtype, post = event["channel"], event.get("subtype") or "", event.get("message", event)
        # The opening of a thread is not removed, but changed into a marker.
        if subtype == "message_deleted" or post.get("subtype") == "tombstone":
            return Activity(
                "deletion", "", channel, event.get("deleted_ts") or post["ts"], float(event["ts"])
            )
        is_edit = subtype == "message_changed"
        # A link's preview and a first reply change a message too.
        is_said = "edited" in post if is_edit else not (event.get("hidden") or _SERVICE.match(subtype))
        has_lost_a_file = is_edit and any(map(is_deleted, post.get("files", ())))
        if not (is_said or has_lost_a_file) or post.get("user") in self.adapter._team_bot_user_ids.values():
            return None
        return Activity(
            "edit" if is_edit else "message",
            post.get("user") or post.get("bot_id") or "",
            channel,
            post["ts"],
            float((event if has_lost_a_file else post["edited"] if is_edit else post)["ts"]),
            post.get("text") or "",
            channel.startswith("D"),
            post,
            is_automatic=bool(post.get("bot_id")),
        )


async def _pages(method: Callable[..., Awaitable[Client]], key: str, **arguments: str) -> list[Json]:
    from slack_sdk.errors import SlackApiError

    found: list[Json] = []
    cursor = None
    while True:
        try:
            page = await method(limit=200, cursor=cursor, **arguments)
        except SlackApiError as error:
            if error.response["error"] == "missing_scope" and key == "channels":  # It hears nothing there.
                return found
            if error.response["error"] != "ratelimited":
                raise
            await asyncio.sleep(int(error.response.headers.get("Retry-After", 10)))
            continue
        found += page[key]
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            return found


def is_deleted(file: Json) -> bool:
    """A deleted file leaves a marker in its message, which Slack does not call edited."""
    return file.get("mode") == "tombstone"
