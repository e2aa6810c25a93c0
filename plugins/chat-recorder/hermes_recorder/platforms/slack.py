"""Reading Slack's messages."""

import re
from dataclasses import replace
from functools import partial

from .._shared.hermes.protocols import Event, Json
from .._shared.platforms.base import Activity
from .._shared.platforms.known.slack import Slack, is_deleted
from ..messages import Attachment, Kind, Message
from ..text import marks
from ..text.model import Node
from . import events
from .connection import Connection

_MENTION = re.compile(r"<([@#])(\w+)(?:\|[^<>]*)?>")
_MOST_NAMES = 50


class SlackConnection(Connection):
    platform: Slack
    is_native = True
    file_edits = "adds"

    def refine(self, event: Event, messages: list[Message]) -> list[Message]:
        raw, channel = event.raw_message, str(event.source.chat_id)
        is_message = isinstance(raw, dict) and raw.get("type") in ("message", "app_mention") and "ts" in raw
        if is_message and (activity := self.platform.activity(raw | {"type": "message", "channel": channel})):
            return self.read(activity)
        find_sender = partial(self.name_of, messages[0].sender_id, channel)
        return [replace(message, find_sender=find_sender) for message in messages]  # A command has no name.

    def read(self, activity: Activity) -> list[Message]:
        post, channel = activity.raw, activity.chat_id
        thread = "" if post.get("thread_ts", post["ts"]) == post["ts"] else post["thread_ts"]
        shared = [card for card in post.get("attachments", ()) if card.get("is_share") or not activity.text]
        words = (activity.text, *(card.get("text") or card.get("fallback") for card in shared))
        forward: Json = next((card for card in shared if card.get("is_share")), {})
        message = replace(
            self.envelope(activity),
            text="\n".join(filter(None, words)),
            sender="" if post.get("user") else post.get("username") or "",
            reply_to=thread,
            thread=thread,
            forwarded_from=forward.get("author_name") or "",
            forwarded_from_id=forward.get("author_id") or "",
            formatting=partial(self._formatted, channel),
        )
        files = (file for file in post.get("files", ()) if not is_deleted(file))
        return events.with_files(message, [self._file(channel, file) for file in files])

    def _formatted(self, channel: str, text: str) -> Node:
        """Slack sends no names with a message. This runs on the writer's thread, and may wait for them."""
        names = {
            each: self.name_of(each, channel) if sigil == "@" else self.look_up(self.title, each)
            for sigil, each in list(dict.fromkeys(_MENTION.findall(text)))[:_MOST_NAMES]
        }
        return marks.slack(text, names)

    def _file(self, channel: str, file: Json) -> tuple[Kind, Attachment]:
        # A voice clip is labelled as a video.
        mime = "audio/mp4" if file.get("subtype") == "slack_audio" else file.get("mimetype")
        file_id, seconds = f"{channel}/{file['id']}", (file.get("duration_ms") or 0) / 1000
        fetch = self.fetch(
            self.platform.download, file_id, file.get("url_private_download") or file.get("url_private")
        )
        return self.file(file_id, file.get("name"), mime, file.get("size"), seconds, fetch)
