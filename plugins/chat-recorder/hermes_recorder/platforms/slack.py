"""Slack's own events: every message, edit and deletion in the bot's channels that Hermes may use."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from slack_sdk.errors import SlackApiError

from .._shared.hermes.adapters import wrap
from ..messages import Attachment, Kind, Message
from ..text import marks
from ..text.model import Node
from . import events
from .connection import Connection, Record

_MENTION = re.compile(r"<([@#])(\w+)(?:\|[^<>]*)?>")
_SERVICE = re.compile("channel_|group_|(?:un)?pinned_item|assistant_app_thread")
_MOST_NAMES = 50
_TS = re.compile(r"\d+\.\d+")
_CHANNEL_KINDS = ("public_channel", "private_channel", "im", "mpim")
# Slack cannot list a channel's replies. They are found through the message that opened their thread.
_OLDEST_THREAD = timedelta(days=7)


class SlackConnection(Connection):
    is_native = has_history = True

    def listen(self, record: Record) -> Callable[[], None]:
        # Bolt runs only the first listener that fits, and cannot remove a middleware.
        async def around_dispatch(dispatch: Any, request: Any) -> Any:
            record(lambda: self._heard(request.body.get("event") or {}))
            return await dispatch(request)

        async def on_frame(_: object, frame: dict[str, Any], __: object) -> None:
            if frame.get("type") == "hello" and undos:
                self.missed()

        def watch_socket(start: Callable[[], None] = lambda: None) -> None:
            start()
            if handler := self.adapter._handler:
                handler.client.message_listeners.append(on_frame)

        undos = [
            wrap(self.native, "async_dispatch", around_dispatch),
            wrap(self.adapter, "_start_socket_mode_handler", watch_socket),
        ]
        watch_socket()

        def undo() -> None:
            while undos:
                undos.pop()()

        return undo

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        raw = event.raw_message
        is_message = isinstance(raw, dict) and raw.get("type") in ("message", "app_mention") and "ts" in raw
        channel = str(event.source.chat_id)
        if is_message:
            return self._read(channel, raw)
        find_sender = partial(self.look_up, self._name_of, messages[0].sender_id, channel)
        return [replace(message, find_sender=find_sender) for message in messages]  # A command has no name.

    async def title(self, chat_id: str) -> str:
        name = str(await self.adapter._resolve_channel_name(chat_id))
        return "" if name == chat_id else name

    async def bot_name(self, chat_id: str) -> str:
        return await self._name_of(next(iter(self.adapter._team_bot_user_ids.values())), chat_id)

    async def chat_ids(self) -> list[str]:
        found = []
        for client in list(self.adapter._team_clients.values()):
            for kind in _CHANNEL_KINDS:
                try:
                    found += await _pages(client.users_conversations, "channels", types=kind)
                except SlackApiError as error:
                    if error.response["error"] != "missing_scope":  # Then it hears nothing there either.
                        raise
        return [channel["id"] for channel in found if self._is_open(channel["id"])]

    async def history(self, chat_id: str, after_id: str, after: datetime) -> AsyncIterator[Message]:
        if not self._is_open(chat_id):
            return
        client, last = self.adapter._get_client(chat_id), _TS.match(after_id)
        start = last[0] if last else f"{after.timestamp():.6f}"
        oldest = f"{(after - _OLDEST_THREAD).timestamp():.6f}"
        posts = await _pages(client.conversations_history, "messages", channel=chat_id, oldest=oldest)
        for opening in [post for post in posts if float(post.get("latest_reply") or 0) > float(start)]:
            thread = {"channel": chat_id, "ts": opening["ts"], "oldest": start}
            posts += await _pages(client.conversations_replies, "messages", **thread)
        for ts, post in sorted({post["ts"]: post for post in posts}.items()):
            if float(ts) > float(start):
                for message in self._heard(post | {"channel": chat_id}):
                    yield message

    def _is_open(self, channel: str) -> bool:
        """Whether Hermes's ``allowed_channels`` and ``ignored_channels`` let the bot into a channel."""
        allowed = self.adapter._slack_allowed_channels()
        is_allowed = not allowed or channel in allowed or _is_direct(channel)
        return is_allowed and not self.adapter._is_ignored_channel(channel)

    def _heard(self, event: dict[str, Any]) -> list[Message]:
        if event.get("type") != "message" or not self._is_open(channel := event["channel"]):
            return []
        subtype, post = event.get("subtype"), event.get("message", event)
        # The opening of a thread is not removed, but changed into a marker.
        if subtype == "message_deleted" or post.get("subtype") == "tombstone":
            target = event.get("deleted_ts") or post["ts"]
            return [
                Message(self.chat(channel), target, _time(event["ts"]), change="deleted", needs_original=True)
            ]
        # The bot's own sends are recorded as they go out, where it is known which are confidential.
        if post.get("user") in self.adapter._team_bot_user_ids.values():
            return []
        if subtype != "message_changed":
            return [] if event.get("hidden") or _SERVICE.match(subtype or "") else self._read(channel, post)
        # A link's preview and a first reply change a message too.
        if "edited" not in post:
            return []
        edit = replace(self._read(channel, post)[0], change="edited", kind="text", attachment=None)
        return [replace(edit, time=_time(post["edited"]["ts"]))]

    def _read(self, channel: str, post: dict[str, Any]) -> list[Message]:
        user, thread = post.get("user") or "", post.get("thread_ts", post["ts"])
        thread = "" if thread == post["ts"] else thread
        shared = [
            card for card in post.get("attachments", ()) if card.get("is_share") or not post.get("text")
        ]
        words = (post.get("text"), *(card.get("text") or card.get("fallback") for card in shared))
        is_direct = _is_direct(channel)
        message = Message(
            replace(self.chat(channel), is_direct=is_direct),
            post["ts"],
            _time(post["ts"]),
            text="\n".join(filter(None, words)),
            sender_id=user or post.get("bot_id") or "",
            sender="" if user else post.get("username") or "",
            find_sender=partial(self.look_up, self._name_of, user, channel),
            reply_to=thread,
            thread=thread,
            forwarded_from=next(
                (card.get("author_name") or "" for card in shared if card.get("is_share")), ""
            ),
            formatting=partial(self._formatted, channel),
            is_authorized=self.authorization(user, "dm" if is_direct else "group", channel),
        )
        return events.with_files(message, [self._file(channel, file) for file in post.get("files", ())])

    def _formatted(self, channel: str, text: str) -> Node:
        """Slack sends no names with a message. This runs on the writer's thread, and may wait for them."""
        mentioned = list(dict.fromkeys(_MENTION.findall(text)))[:_MOST_NAMES]
        names = {
            each: self.look_up(self._name_of, each, channel)
            if sigil == "@"
            else self.look_up(self.title, each)
            for sigil, each in mentioned
        }
        return marks.slack(text, names)

    async def _name_of(self, user: str, channel: str) -> str:
        name = str(await self.adapter._resolve_user_name(user, chat_id=channel))
        return "" if name == user else name

    def _file(self, channel: str, file: dict[str, Any]) -> tuple[Kind, Attachment]:
        # A voice clip is labelled as a video.
        mime = "audio/mp4" if file.get("subtype") == "slack_audio" else file.get("mimetype")
        fetch, seconds = self.fetch(self._download, channel, file), (file.get("duration_ms") or 0) / 1000
        return events.remote_file(file.get("name"), mime, file.get("size"), fetch, seconds)

    async def _download(self, channel: str, file: dict[str, Any]) -> bytes:
        if "url_private" not in file:  # A file from another organisation arrives as its id alone.
            file = (await self.adapter._get_client(channel).files_info(file=file["id"]))["file"]
        # Hermes's download sends the bot's token to Slack's own hosts only.
        address = file.get("url_private_download") or file["url_private"]
        return bytes(await self.adapter._download_slack_file_bytes(address))


def _is_direct(channel: str) -> bool:
    return channel.startswith("D")


def _time(ts: str) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)


async def _pages(method: Callable[..., Any], key: str, **arguments: str) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    cursor = None
    while True:
        try:
            page = await method(limit=200, cursor=cursor, **arguments)
        except SlackApiError as error:
            if error.response["error"] != "ratelimited":
                raise
            await asyncio.sleep(int(error.response.headers.get("Retry-After", 10)))
            continue
        found += page[key]
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            return found
