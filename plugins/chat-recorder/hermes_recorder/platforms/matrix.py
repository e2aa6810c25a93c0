"""Reading Matrix's events, and finding the names behind their ids."""

import mimetypes
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from .. import settings
from .._shared.hermes.protocols import Client, Json, Undo
from .._shared.platforms.base import Activity
from .._shared.settings.parsers import SettingsError
from ..messages import Attachment, Fetch, Kind, Message
from ..recording.timers import Timers
from ..text import hypertext
from ..text.model import Reader
from .connection import PATIENCE, Connection

_KINDS: dict[str, Kind] = {
    "m.image": "image",
    "m.sticker": "image",
    "m.audio": "voice",
    "m.video": "video",
    "m.file": "file",
    "m.location": "location",
}
# Bridges to other platforms give a room, and each message, the timer that it has there.
_BRIDGED_TIMER = "com.beeper.disappearing_timer"
_TIMERS = {"m.room.retention": "max_lifetime", _BRIDGED_TIMER: "timer"}
# The client removes this from a reply, but not from an edit of one.
_QUOTED_REPLY = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*")


class MatrixConnection(Connection):
    is_native = True
    file_edits = "replaces"

    def watch_timers(self, timers: Timers) -> list[Undo]:
        from mautrix.types import EventType

        async def on_event(event: Client) -> None:
            if str(event.type) in _TIMERS:
                timers.tell(
                    self.chat(str(event.room_id)), (event.timestamp or event["origin_server_ts"]) / 1000, None
                )

        self._answer_about_timers(timers, self._has_timer)
        self.platform.client.add_event_handler(EventType.ALL, on_event)
        return [partial(self.platform.client.remove_event_handler, EventType.ALL, on_event)]

    async def _has_timer(self, room: str) -> bool:
        from mautrix.api import Method, Path
        from mautrix.errors import MForbidden, MNotFound

        for kind, lifetime in _TIMERS.items():
            with suppress(MNotFound, MForbidden):
                state = await self.platform.client.api.request(Method.GET, Path.v3.rooms[room].state[kind])
                if state.get(lifetime):
                    return True
        return False

    def envelope(self, activity: Activity) -> Message:
        def is_authorized() -> bool | None:
            chat_type = self.look_up(self._chat_type, activity.chat_id) or "group"
            return self.platform.admits(activity.sender_id, chat_type, activity.chat_id)

        return replace(super().envelope(activity), may_hold_quote=True, is_authorized=is_authorized)

    async def _chat_type(self, room: str) -> str:
        return str((await self.platform.adapter.get_chat_info(room))["type"])

    async def title(self, chat_id: str) -> str:
        """A room's name, or else its members' names."""
        if name := await super().title(chat_id):
            return name
        members = await self.platform.client.get_joined_members(chat_id)
        others = sorted(user for user in members if user != self.platform.client.mxid)[:3]
        names = {user: members[user].displayname or user[1:].partition(":")[0] for user in others}
        with suppress(SettingsError):
            names = {user: settings.load().override("users", user) or name for user, name in names.items()}
        return ", ".join(names.values())

    def refetch(self, fields: Mapping[str, str]) -> Fetch | None:
        """The key of an encrypted file is not kept."""
        return (
            self.fetch(self.platform.download, fields["mxc"])
            if "mxc" in fields and not fields.get("encrypted")
            else None
        )

    def read(self, activity: Activity) -> list[Message]:
        content, (text, formatting) = activity.raw, _words_of(activity.raw)
        relation, kind = content.get("m.relates_to") or {}, _KINDS.get(content.get("msgtype"), "text")
        replied = {} if relation.get("is_falling_back") else relation.get("m.in_reply_to") or {}
        message = replace(
            self.envelope(activity),
            kind=kind,
            text=text,
            formatting=formatting,
            reply_to=str(replied.get("event_id", "")),
            thread=str(relation["event_id"]) if relation.get("rel_type") == "m.thread" else "",
            is_disappearing=isinstance(timer := content.get(_BRIDGED_TIMER), dict)
            and bool(timer.get("timer")),
        )
        if place := re.match(r"geo:([-\d.]+),([-\d.]+)", str(content.get("geo_uri"))):
            message = replace(message, text=f"{message.text}\nlatitude: {place[1]}\nlongitude: {place[2]}")
        return [message if kind in ("text", "location") else self._with_file(message, content)]

    def _with_file(self, message: Message, content: Json) -> Message:
        info, encrypted = content.get("info") or {}, content.get("file")
        address, mime = str((encrypted or content).get("url", "")), str(info.get("mimetype") or "")
        name = str(content.get("filename") or "")
        has_extension = re.compile(r"\.[A-Za-z0-9]{1,5}$").search
        # Without a separate file name, the body is either that name or a caption.
        name = name or (message.text if has_extension(message.text) else "")
        is_for_hermes = content.get("msgtype") == "m.image" or "org.matrix.msc3245.voice" in content
        seconds = str(round(info["duration"] / 1000)) if isinstance(info.get("duration"), int) else ""
        attachment = Attachment(
            name if has_extension(name) else (name or message.kind) + (mimetypes.guess_extension(mime) or ""),
            self.fetch(self.platform.download, address, encrypted) if address.startswith("mxc://") else None,
            info["size"] if isinstance(info.get("size"), int) else 0,
            {"mxc": address, "mime": mime, "duration_sec": seconds, "encrypted": "yes" if encrypted else ""},
            patience=PATIENCE if is_for_hermes else 0,
        )
        return replace(message, text="" if message.text == name else message.text, attachment=attachment)


def _words_of(content: Json) -> tuple[str, Reader | None]:
    if poll := content.get("m.poll") or content.get("org.matrix.msc3381.poll.start"):
        answers = (f"- {_text_in(answer)}" for answer in poll.get("answers") or ())
        return "\n".join([f"Poll: {_text_in(poll.get('question') or {})}", *answers]), None
    text = _QUOTED_REPLY.sub("", _text_in(content))
    html = content.get("formatted_body") if content.get("format") == "org.matrix.custom.html" else None
    return text, hypertext.reader(text, html) if isinstance(html, str) else None


def _text_in(block: Json) -> str:
    """Extensible events give their text under other names, and may give it in several forms."""
    text = block.get("body", block.get("m.text") or block.get("org.matrix.msc1767.text"))
    if isinstance(text, list):
        text = next((form["body"] for form in text if form.get("mimetype") != "text/html"), None)
    return f"({block.get('msgtype', 'no text')})" if text is None else str(text)
