"""Reading the gateway's ``MessageEvent``, which every platform produces."""

import mimetypes
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from .._shared.hermes.protocols import Event, Source
from ..media import from_file
from ..messages import LONGEST_TURN, Attachment, Chat, Kind, Message, kind_of, now, real_title
from .connection import Connection

_KINDS: dict[str, Kind] = {
    "voice": "voice",
    "audio": "voice",
    "photo": "image",
    "sticker": "image",
    "video": "video",
    "document": "file",
    "location": "location",
}
_CACHE_PREFIX = re.compile(r"^doc_[0-9a-f]+_")


def value_of(member: object) -> str:
    """An enum's value. Under isolation it arrives as that already."""
    return str(getattr(member, "value", member))


def chat_of(source: Source, connection: Connection) -> Chat:
    chat_id = str(source.chat_id or "")
    return replace(
        connection.chat(chat_id),
        title=real_title(source.chat_name, chat_id),
        is_direct=source.chat_type == "dm",
        parent_id=str(source.parent_chat_id or ""),
    )


def files_of(event: Event) -> list[tuple[str, str, Kind]]:
    """The path, type and kind of each attachment."""
    kind, types = _KINDS.get(value_of(event.message_type), "file"), list(event.media_types or ())
    paths = [str(path) for path in event.media_urls or ()]
    mimes = [str(mime or "") for mime in types] + [""] * len(paths)
    return [
        (path, mime, kind_of(mime) if "/" in mime else kind) for path, mime in zip(paths, mimes, strict=False)
    ]


def read_by_hermes(event: Event) -> list[str]:
    """The attachments that the gateway describes or transcribes by itself. It leaves audio files alone."""
    kinds = ("image",) if value_of(event.message_type) in ("audio", "document") else ("image", "voice")
    return [path for path, _, kind in files_of(event) if kind in kinds]


def messages_of(event: Event, connection: Connection) -> list[Message]:
    """One message, and one more for each attachment after the first."""
    source, files = event.source, files_of(event)
    time = event.timestamp if isinstance(event.timestamp, datetime) else now()
    user_id, text = str(source.user_id or ""), str(event.text or "")
    for path, _, _ in files:
        text = text.replace(path, "(attached)")  # A redelivery has the same text but another path.
    first = Message(
        chat_of(source, connection),
        str(event.message_id or f"syn:{user_id}:{int(time.timestamp() * 1000)}"),
        time,
        _KINDS.get(value_of(event.message_type), "text"),
        text,
        user_id,
        str(source.user_name or ""),
        reply_to=str(event.reply_to_message_id or ""),
        thread=str(source.thread_id or ""),
        # IRC has no ids. The adapter uses the millisecond, which pasted lines can share.
        is_unique=connection.name == "irc",
        may_hold_quote=True,
        is_authorized=partial(
            connection.platform.admits, user_id, str(source.chat_type), str(source.chat_id)
        ),
    )
    awaited = read_by_hermes(event)
    attachments = [
        (kind, local_file(path, mime, patience=LONGEST_TURN if path in awaited else 0))
        for path, mime, kind in files
    ]
    return connection.refine(event, with_files(first, attachments))


def with_files(message: Message, files: Sequence[tuple[Kind, Attachment]]) -> list[Message]:
    """A section holds one file, so each further one becomes a message of its own, without the words."""
    album = message.id if len(files) > 1 else ""
    return [
        replace(message, kind=kind, attachment=attachment, album=album)
        if number == 1
        else replace(
            message,
            id=f"{message.id}:{number}",
            kind=kind,
            attachment=attachment,
            album=album,
            text="",
            formatting=None,
        )
        for number, (kind, attachment) in enumerate(files, 1)
    ] or [message]


def files_in(messages: Iterable[Message]) -> list[tuple[Kind, Attachment]]:
    return [(message.kind, message.attachment) for message in messages if message.attachment]


def local_file(path: str, mime: str = "", *, patience: float = 0) -> Attachment:
    if "://" in path:
        return Attachment(fields={"mime": mime})
    file = Path(path)
    name = _CACHE_PREFIX.sub("", file.name)
    return Attachment(
        name if file.suffix else name + (mimetypes.guess_extension(mime) or ""),
        from_file(file),
        file.stat().st_size if file.is_file() else 0,
        {"media_path": path, "mime": mime},
        patience=patience,
    )
