"""Reading a message from one of Telegram's updates."""

import mimetypes
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...messages import LONGEST_TURN, Attachment, Kind, Message, kind_of, privacy
from . import contents

if TYPE_CHECKING:
    from . import TelegramConnection

# An animation is a document too, so the order matters.
_FILES: tuple[tuple[str, Kind, str], ...] = (
    ("photo", "image", "photo.jpg"),
    ("sticker", "image", "sticker.webp"),
    ("voice", "voice", "voice.ogg"),
    ("audio", "voice", "audio.mp3"),
    ("video", "video", "video.mp4"),
    ("video_note", "video", "video.mp4"),
    ("animation", "video", "animation.mp4"),
    ("document", "file", ""),
)


class Reader:
    def __init__(self, connection: "TelegramConnection") -> None:
        self._connection = connection
        self._topics: dict[tuple[int, int], str] = {}

    def message_in(self, update: Any) -> Message | None:
        edited = update.edited_message or update.edited_channel_post
        raw = edited or update.message or update.channel_post
        if raw is None or (raw.from_user and raw.from_user.id == self._connection.native.bot.id):
            return None
        kind, attachment = self._file_of(raw)
        topic = self._topic_of(raw)
        text, formatting = contents.of(raw)
        if not (text or attachment):
            if contents.is_service(update):
                return None
            text = contents.of_unknown_kind(raw)
        chat_type = {"private": "dm", "channel": "channel"}.get(raw.chat.type, "group")
        author = raw.from_user or raw.sender_chat or raw.chat
        replied = raw.reply_to_message
        replied = None if replied and replied.forum_topic_created else replied
        message = Message(
            replace(
                self._connection.chat(str(raw.chat.id)),
                title=raw.chat.effective_name or "",
                is_direct=chat_type == "dm",
            ),
            str(raw.message_id),
            (edited and raw.edit_date) or raw.date,
            "location" if raw.location else kind,
            text,
            str(author.id),
            (raw.sender_chat.effective_name if raw.sender_chat else author.full_name) or "",
            reply_to=str(replied.message_id) if replied else "",
            thread=str(raw.message_thread_id) if raw.is_topic_message else "",
            album=raw.media_group_id or "",
            attachment=None if edited else attachment,
            change="edited" if edited else "",
            is_authorized=self._connection.authorization(str(author.id), chat_type, str(raw.chat.id)),
            formatting=formatting,
            forwarded_from=contents.author_of(raw.forward_origin) if raw.forward_origin else "",
            topic=topic,
            is_live=bool(edited and raw.location),
        )
        if replied or raw.external_reply:
            message = self._as_reply(message, raw, replied)
        return privacy.withheld(message) if self._is_from_bot(raw.forward_origin) else message

    def _is_from_bot(self, origin: Any) -> bool:
        """What the bot said is in the vault already, unless it was confidential."""
        author = getattr(origin, "sender_user", None)
        return bool(author and author.id == self._connection.native.bot.id)

    def _as_reply(self, message: Message, raw: Any, replied: Any) -> Message:
        quote = raw.quote.text if raw.quote else ""
        if not replied:
            origin = raw.external_reply.origin
            quote = "" if self._is_from_bot(origin) else quote
            return replace(message, quote=quote, reply_sender=contents.author_of(origin))
        author = replied.sender_chat or replied.from_user or replied.chat
        is_private = privacy.holds_private_words(replied.text or replied.caption or "")
        return replace(
            message,
            quote="" if is_private else quote,
            reply_sender=getattr(author, "title", None) or author.full_name or "",
            may_hold_quote=bool(quote) and author.id == self._connection.native.bot.id,
        )

    def _topic_of(self, raw: Any) -> str:
        """Only a message that answers nothing comes with its topic's name, and that is its first name."""
        if not raw.is_topic_message:
            return ""
        topic = raw.chat.id, raw.message_thread_id
        if name := getattr(raw.forum_topic_edited or raw.forum_topic_created, "name", None):
            self._topics[topic] = name
        elif created := getattr(raw.reply_to_message, "forum_topic_created", None):
            self._topics.setdefault(topic, created.name)
        return self._topics.get(topic, "")

    def _file_of(self, raw: Any) -> tuple[Kind, Attachment | None]:
        for attribute, kind, usual_name in _FILES:
            if file := getattr(raw, attribute):
                file = file[-1] if attribute == "photo" else file
                mime = getattr(file, "mime_type", None) or ""
                kind = kind_of(mime) if attribute == "document" else kind
                name = getattr(file, "file_name", None) or usual_name
                name = name or f"file{mimetypes.guess_extension(mime) or ''}"
                is_moving = attribute == "sticker" and (file.is_animated or file.is_video)
                if is_moving:
                    name = "sticker.webm" if file.is_video else "sticker.tgs"
                is_for_hermes = (kind == "image" or attribute == "voice") and self._wakes_agent(raw)
                seconds = str(file.to_dict().get("duration") or "")
                return kind, Attachment(
                    name,
                    self._connection.file(file.file_id),
                    file.file_size or 0,
                    {"mime": mime, "duration_sec": seconds, "file_id": file.file_id},
                    has_words=not is_moving,
                    patience=LONGEST_TURN if is_for_hermes else 0,
                    token=file.file_unique_id if attribute == "sticker" else "",
                )
        return "text", None

    def _wakes_agent(self, raw: Any) -> bool:
        with suppress(AttributeError):
            return raw.chat.type != "channel" and bool(self._connection.adapter._should_process_message(raw))
        return True
