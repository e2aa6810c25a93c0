"""Reading a message from one of Matrix's events."""

import mimetypes
import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from ...messages import Attachment, Kind, Message
from ...text import hypertext
from ...text.model import Reader as Formatting

if TYPE_CHECKING:
    from . import MatrixConnection

_KINDS: dict[str, Kind] = {
    "m.image": "image",
    "m.audio": "voice",
    "m.video": "video",
    "m.file": "file",
    "m.location": "location",
}
_POLLS = ("m.poll.start", "org.matrix.msc3381.poll.start")
_EVENTS = ("m.room.message", "m.sticker", "m.room.redaction", *_POLLS)
# The client removes this from a reply, but not from an edit of one.
_QUOTED_REPLY = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*")
# Hermes downloads a file at the same time as the recorder, and then at once shows that it wants it.
_PATIENCE = 8.0


class Reader:
    def __init__(self, connection: "MatrixConnection") -> None:
        self._connection = connection

    def message_in(self, event: Any) -> Message | None:
        event_type = str(event.type)
        if event_type not in _EVENTS:
            return None
        room, sender, event_id = str(event.room_id), str(event.sender), str(event.event_id)
        # The bot's own sends are recorded as they go out, where it is known which are confidential.
        if sender.lower() == self._connection.native.mxid.lower():
            return None
        content = event.content.serialize()
        sent_at = event.timestamp or event["origin_server_ts"]  # The client does not know a poll's fields.
        message = Message(
            self._connection.chat(room),
            event_id,
            datetime.fromtimestamp(sent_at / 1000, UTC),
            sender_id=sender,
            may_hold_quote=True,
            find_sender=partial(self._connection.look_up, self._connection.display_name, room, sender),
            is_authorized=partial(self._connection.is_authorized, room, sender),
        )
        if event_type == "m.room.redaction":
            target = str(event.redacts or content.get("redacts"))
            return replace(message, id=target, change="deleted", change_id=event_id, needs_original=True)
        if not content:
            return None  # Redacted before it arrived.
        relation = content.get("m.relates_to") or {}
        if relation.get("rel_type") == "m.replace":
            text, formatting = _words_of(content.get("m.new_content") or content)
            edit = replace(message, id=str(relation["event_id"]), change="edited", change_id=event_id)
            return replace(edit, text=text, formatting=formatting)
        text, formatting = _words_of(content)
        kind = "image" if event_type == "m.sticker" else _KINDS.get(content.get("msgtype"), "text")
        replied = {} if relation.get("is_falling_back") else relation.get("m.in_reply_to") or {}
        message = replace(
            message,
            kind=kind,
            text=text,
            formatting=formatting,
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


def _words_of(content: dict[str, Any]) -> tuple[str, Formatting | None]:
    if poll := content.get("m.poll") or content.get(_POLLS[1]):
        answers = (f"- {_text_in(answer)}" for answer in poll.get("answers") or ())
        return "\n".join([f"Poll: {_text_in(poll.get('question') or {})}", *answers]), None
    text = _QUOTED_REPLY.sub("", _text_in(content))
    html = content.get("formatted_body") if content.get("format") == "org.matrix.custom.html" else None
    return text, hypertext.reader(text, html) if isinstance(html, str) else None


def _text_in(block: dict[str, Any]) -> str:
    """Extensible events give their text under other names, and may give it in several forms."""
    text = block.get("body", block.get("m.text") or block.get("org.matrix.msc1767.text"))
    if isinstance(text, list):
        text = next((form["body"] for form in text if form.get("mimetype") != "text/html"), None)
    return f"({block.get('msgtype', 'no text')})" if text is None else str(text)
