"""Reading a message from one of Matrix's events."""

import mimetypes
import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from ...messages import Attachment, Kind, Message

if TYPE_CHECKING:
    from . import MatrixConnection

_KINDS: dict[str, Kind] = {
    "m.image": "image",
    "m.audio": "voice",
    "m.video": "video",
    "m.file": "file",
    "m.location": "location",
}
# The client removes this from a reply, but not from an edit of one.
_QUOTED_REPLY = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*")
# Hermes downloads a file at the same time as the recorder, and then at once shows that it wants it.
_PATIENCE = 8.0


class Reader:
    def __init__(self, connection: "MatrixConnection") -> None:
        self._connection = connection

    def message_in(self, event: Any) -> Message | None:
        event_type = str(event.type)
        if event_type not in ("m.room.message", "m.sticker", "m.room.redaction"):
            return None
        room, sender, event_id = str(event.room_id), str(event.sender), str(event.event_id)
        # The bot's own sends are recorded as they go out, where it is known which are confidential.
        if sender.lower() == self._connection.native.mxid.lower():
            return None
        content = event.content.serialize()
        message = Message(
            self._connection.chat(room),
            event_id,
            datetime.fromtimestamp(event.timestamp / 1000, UTC),
            sender_id=sender,
            may_hold_quote=True,
            find_sender=partial(self._connection.look_up, self._connection.display_name, room, sender),
            is_authorized=partial(self._connection.is_authorized, room, sender),
        )
        if event_type == "m.room.redaction":
            target = str(event.redacts or content.get("redacts"))
            return replace(message, id=target, change="deleted", change_id=event_id, needs_original=True)
        if "body" not in content:
            return None  # Redacted before it arrived.
        relation = content.get("m.relates_to") or {}
        if relation.get("rel_type") == "m.replace":
            text = _QUOTED_REPLY.sub("", str(content.get("m.new_content", content).get("body", "")))
            return replace(
                message, id=str(relation["event_id"]), text=text, change="edited", change_id=event_id
            )
        kind = "image" if event_type == "m.sticker" else _KINDS.get(content.get("msgtype"), "text")
        replied = {} if relation.get("is_falling_back") else relation.get("m.in_reply_to") or {}
        message = replace(
            message,
            kind=kind,
            text=str(content["body"]),
            reply_to=str(replied.get("event_id", "")),
            thread=str(relation["event_id"]) if relation.get("rel_type") == "m.thread" else "",
        )
        if place := re.match(r"geo:([-\d.]+),([-\d.]+)", str(content.get("geo_uri"))):
            return replace(message, text=f"{message.text}\nlatitude: {place[1]}\nlongitude: {place[2]}")
        return message if kind in ("text", "location") else self._with_file(message, content)

    def _with_file(self, message: Message, content: dict[str, Any]) -> Message:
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
            self._connection.file(address, encrypted) if address.startswith("mxc://") else None,
            info["size"] if isinstance(info.get("size"), int) else 0,
            {"mxc": address, "mime": mime, "duration_sec": seconds, "encrypted": "yes" if encrypted else ""},
            patience=_PATIENCE if is_for_hermes else 0,
        )
        return replace(message, text="" if message.text == name else message.text, attachment=attachment)
