"""What WhatsApp's bridge says about a message, before Hermes has rewritten it for the model."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from .._shared.hermes.adapters import wrap
from .._shared.hermes.caller import identity, spellings
from .._shared.hermes.protocols import Event, Json, Undo
from .._shared.platforms.known.whatsapp import Whatsapp
from ..messages import Chat, Message
from ..text import marks
from . import events, handover
from .connection import Connection, Record, Takers
from .history import unanswered

_NO_CAPTION = re.compile(r"\[\w+ received\]")


class WhatsappConnection(Connection):
    platform: Whatsapp

    def relay(self, record: Record) -> tuple[list[Undo], Takers]:
        """With ``require_mention``, Hermes makes no event of a group's other lines."""

        async def around(build: Callable[[Json], Awaitable[object]], data: Json) -> object:
            if not (event := await build(data)):
                with suppress(LookupError, TypeError, ValueError, AttributeError):  # Hermes has more to read.
                    if data.get("isGroup") and self.platform.adapter._is_group_allowed(data["chatId"]):
                        handover.on(self).give("unaddressed", await self._event_of(data))
            return event

        def take(event: Event) -> None:
            record(lambda: list(map(unanswered, events.messages_of(event, self))))

        return [wrap(self.platform.adapter, "_build_message_event", around)], {"unaddressed": take}

    async def _event_of(self, data: Json) -> object:
        from gateway.platforms.base import MessageEvent

        adapter = self.platform.adapter
        kind = adapter._classify_bridge_message(data)
        paths, types = await adapter._collect_bridge_media(data, kind)  # It refuses a path outside its cache.
        return MessageEvent(
            text="",
            message_type=kind,
            source=adapter.build_source(
                data["chatId"],
                chat_type="group",
                user_id=data.get("senderId"),
                user_name=data.get("senderName"),
            ),
            raw_message=data,
            message_id=data.get("messageId"),
            media_urls=paths,
            media_types=types,
            reply_to_message_id=data.get("quotedMessageId"),
        )

    def chat(self, chat_id: str) -> Chat:
        """A person's chat can arrive under a linked id, while the settings name their phone number."""

        def aliases() -> list[str]:
            known = [each.partition(":")[2] for each in spellings(identity(self.name, chat_id))]
            numbers = filter(str.isdecimal, known)
            return [*known, *(name for each in numbers for name in (f"+{each}", f"{each}@s.whatsapp.net"))]

        return replace(super().chat(chat_id), find_aliases=aliases)

    def refine(self, event: Event, messages: list[Message]) -> list[Message]:
        raw, first = event.raw_message, messages[0]
        if not isinstance(raw, dict):
            return messages
        text = str(raw.get("body") or "")
        message = replace(
            first,
            chat=first.chat if first.chat.is_direct else replace(first.chat, title=""),
            time=_time(raw.get("timestamp")) or first.time,
            kind=first.kind if raw.get("mediaType") and not raw.get("mediaUrls") else "text",
            text="" if raw.get("mediaUrls") and _NO_CAPTION.fullmatch(text) else text,
            attachment=None,
            album="",
            may_hold_quote=False,
            formatting=marks.whatsapp,
        )
        # Hermes adds the files of the message that is answered, after the sender's own.
        own = events.files_in(messages)[: len(raw.get("mediaUrls") or ())]
        named = [(kind, replace(file, name=raw.get("fileName") or file.name)) for kind, file in own]
        return events.with_files(message, named)


def _time(timestamp: object) -> datetime | None:
    """The bridge passes a 64-bit number on as its two halves."""
    seconds = timestamp.get("low", 0) % 2**32 if isinstance(timestamp, dict) else timestamp
    return datetime.fromtimestamp(int(str(seconds)), UTC) if seconds and str(seconds).isdecimal() else None
