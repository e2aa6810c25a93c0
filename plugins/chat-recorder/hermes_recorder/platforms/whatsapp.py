"""What WhatsApp's bridge says about a message, before Hermes has rewritten it for the model."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from .._shared.hermes.caller import identity, spellings
from .._shared.hermes.protocols import Event
from ..messages import Chat, Message
from ..text import marks
from . import events
from .connection import Connection

_NO_CAPTION = re.compile(r"\[\w+ received\]")


class WhatsappConnection(Connection):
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
