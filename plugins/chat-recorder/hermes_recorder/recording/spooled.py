"""A message as the spool holds it: with every question answered, and without what is private."""

from dataclasses import fields, replace
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from ..messages import Attachment, Chat, Message, privacy
from ..text.model import Node, Span, only_for
from ..text.ranges import Range, Ranges

_PLAIN = (str, bool, int, float, tuple, dict)


class _Spooled(BaseModel):
    format: Literal[1] = 1
    time: datetime
    message: dict[str, Any]
    chat: dict[str, Any]
    attachment: dict[str, Any] | None
    aliases: list[str]
    is_authorized: bool | None
    content: Span | str
    ranges: list[Range] | None
    """They are part of the id by which the vault knows a redelivery."""


def dump(message: Message) -> bytes:
    if privacy.quotes_another(message):  # Only the vault could say that the quotation is harmless.
        message = privacy.answering(message, None)
    message = privacy.screened(replace(message, sender=message.sender or message.find_sender()))
    spooled = _Spooled(
        time=message.time,
        message=_plain(message),
        chat=_plain(message.chat),
        attachment=_plain(message.attachment) | {"patience": 0} if message.attachment else None,
        aliases=list(message.chat.find_aliases()),
        is_authorized=message.is_authorized(),
        content=_cleaned(message.content),
        ranges=list(formatting.ranges)
        if isinstance(formatting := message.formatting, Ranges) and formatting.source == message.text
        else None,
    )
    return spooled.model_dump_json().encode()


def load(content: bytes) -> Message:
    """Its file has no ``fetch``, so it is finished as any is that a stop has left pending."""
    saved = _Spooled.model_validate_json(content)
    text = saved.message.get("text", "")
    return Message(
        **{name: value for name, value in saved.message.items() if name != "cc"},
        cc=tuple(saved.message.get("cc", ())),
        time=saved.time,
        chat=Chat(**saved.chat, find_aliases=lambda: saved.aliases),
        attachment=None if saved.attachment is None else Attachment(**saved.attachment),
        is_authorized=lambda: saved.is_authorized,
        formatting=only_for(text, lambda: saved.content)
        if saved.ranges is None
        else Ranges(text, tuple(saved.ranges)),
    )


def _plain(item: Message | Chat | Attachment) -> dict[str, Any]:
    values = {field.name: getattr(item, field.name) for field in fields(item)}
    changed = {f.name: v for f in fields(item) if isinstance(v := values[f.name], _PLAIN) and v != f.default}
    return {name: _valid(value) if isinstance(value, str) else value for name, value in changed.items()}


def _valid(text: str) -> str:
    """JSON in UTF-8 cannot hold half of a surrogate pair."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cleaned(node: Node) -> Node:
    if isinstance(node, str):
        return _valid(node)
    return Span(node.kind, tuple(map(_cleaned, node.children)), _valid(node.value))
