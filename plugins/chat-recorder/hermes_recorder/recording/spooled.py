"""A message as the spool holds it: with every question answered, and without what is private."""

import json
from dataclasses import fields
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from ..messages import Attachment, Chat, Message, privacy
from ..text.model import Span, only_for
from ..text.ranges import Range, Ranges

_PLAIN = (str, bool, int, float, tuple, dict)


class _Spooled(BaseModel):
    format: Literal[1] = 1
    time: datetime
    message: dict[str, Any]
    chat: dict[str, Any]
    attachment: dict[str, Any] | None
    aliases: list[str]
    found_sender: str
    is_authorized: bool | None
    content: Span | str
    ranges: list[Range] | None
    """They are part of the id by which the vault knows a redelivery."""


def dump(message: Message) -> bytes:
    if privacy.quotes_another(message):  # Only the vault could say that the quotation is harmless.
        message = privacy.answering(message, None)
    message = privacy.screened(message)
    spooled = _Spooled(
        time=message.time,
        message=_plain(message),
        chat=_plain(message.chat),
        attachment=_plain(message.attachment) | {"patience": 0} if message.attachment else None,
        aliases=list(message.chat.find_aliases()),
        found_sender=message.find_sender() if message.is_outbound or not message.sender else "",
        is_authorized=message.is_authorized(),
        content=message.content,
        ranges=list(formatting.ranges)
        if isinstance(formatting := message.formatting, Ranges) and formatting.source == message.text
        else None,
    )
    return json.dumps(spooled.model_dump(), default=str).encode()  # It keeps half of a surrogate pair.


def load(content: bytes) -> Message:
    """Its file has no ``fetch``, so it is finished as any is that a stop has left pending."""
    saved = _Spooled.model_validate(json.loads(content))
    text = saved.message.get("text", "")
    return Message(
        **{name: value for name, value in saved.message.items() if name != "cc"},
        cc=tuple(saved.message.get("cc", ())),
        time=saved.time,
        chat=Chat(**saved.chat, find_aliases=lambda: saved.aliases),
        attachment=None if saved.attachment is None else Attachment(**saved.attachment),
        find_sender=lambda: saved.found_sender,
        is_authorized=lambda: saved.is_authorized,
        formatting=only_for(text, lambda: saved.content)
        if saved.ranges is None
        else Ranges(text, tuple(saved.ranges)),
    )


def _plain(item: Message | Chat | Attachment) -> dict[str, Any]:
    return {
        f.name: v for f in fields(item) if isinstance(v := getattr(item, f.name), _PLAIN) and v != f.default
    }
