"""Reading Telegram's updates, each of which is on disk before it is acknowledged."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from .._shared.hermes.protocols import Client, Undo
from .._shared.platforms.base import Activity
from .._shared.platforms.known.telegram import Telegram
from .._shared.privacy.markers import WRITING
from ..messages import LONGEST_TURN, Attachment, Kind, Message, kind_of, privacy
from ..recording.intake import Intake
from ..recording.timers import Timers
from . import telegram_contents as contents
from .connection import Connection, Record
from .history import unanswered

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


class TelegramConnection(Connection):
    platform: Telegram
    is_native = True
    file_edits = "replaces"
    _is_reading_queue = False

    def listen(self, record: Record, intake: Intake) -> list[Undo]:
        def hear(activity: Activity) -> None:
            if not self.platform.was_queued(activity):
                record(partial(self.heard, activity))

        def read_queue(batch: Sequence[Activity], is_backlog: bool) -> Awaitable[None] | None:
            if not batch:
                intake.replies.catching_up.discard(self.name)
                return None
            intake.gaps.numbered(self.name, [each.raw.update_id for each in batch])
            # Telegram Desktop puts an album's caption on its last file.
            letters = {
                each.raw.effective_message.media_group_id for each in batch if WRITING.search(each.text)
            }
            for activity in batch:  # All of them first, since a chat can be asked only how it is now.
                self._note_timer(intake.timers, activity)
            for activity in batch:
                record(partial(self._queued, activity, letters, is_backlog))
            return asyncio.wrap_future(intake.saved(self.name))

        self._is_reading_queue = True
        intake.replies.catching_up.add(self.name)
        return self.platform.listen(hear) + self.platform.read_queue(read_queue)

    def watch_timers(self, timers: Timers) -> list[Undo]:
        def hear(activity: Activity) -> None:
            if not (self._is_reading_queue and self.platform.was_queued(activity)):
                self._note_timer(timers, activity)

        self._answer_about_timers(timers, self._has_timer)
        # Telegram's library runs one handler under each listener's name.
        platform = self.platform
        return Telegram(self.name, platform.adapter, platform.client, f"{platform.listener} timers").listen(
            hear
        )

    async def _has_timer(self, chat_id: str) -> bool:
        from telegram.error import BadRequest, ChatMigrated, Forbidden

        try:
            return bool(
                (await self.platform.client.bot.get_chat(chat_id)).to_dict().get("message_auto_delete_time")
            )
        except (BadRequest, ChatMigrated, Forbidden):  # The bot has left the chat, or it is gone.
            return False

    def _note_timer(self, timers: Timers, activity: Activity) -> None:
        message = activity.kind == "message" and activity.raw.effective_message
        if message and (change := message.message_auto_delete_timer_changed):
            is_on = bool(change.to_dict()["message_auto_delete_time"])
            # Times are whole seconds, so the second of a change counts as under the timer.
            timers.tell(self.chat(activity.chat_id), activity.at + (not is_on), is_on, is_change=True)

    def _queued(self, activity: Activity, letters: set[str | None], is_backlog: bool) -> list[Message]:
        messages = self.heard(activity)
        if messages and messages[0].album in letters and not WRITING.search(activity.text):
            return [privacy.withheld(messages[0])]
        return list(map(unanswered, messages)) if is_backlog else messages

    def read(self, activity: Activity) -> list[Message]:
        raw, message = activity.raw.effective_message, self.envelope(activity)
        (kind, attachment), topic, (text, formatting) = (
            self._file_of(raw),
            self._topic_of(raw),
            contents.of(raw),
        )
        if not (text or attachment):
            if contents.is_service(activity.raw):
                return []
            text = contents.of_unknown_kind(raw)
        chat_type = {"private": "dm", "channel": "channel"}.get(raw.chat.type, "group")
        replied = raw.reply_to_message
        replied = None if replied and replied.forum_topic_created else replied
        message = replace(
            message,
            chat=replace(message.chat, title=raw.chat.effective_name or ""),
            kind="location" if raw.location else kind,
            text=text,
            sender=(
                raw.sender_chat.effective_name if raw.sender_chat else (raw.from_user or raw.chat).full_name
            )
            or "",
            reply_to=str(replied.message_id) if replied else "",
            thread=str(raw.message_thread_id) if raw.is_topic_message else "",
            album=raw.media_group_id or "",
            attachment=attachment,
            is_authorized=partial(self.platform.admits, activity.sender_id, chat_type, activity.chat_id),
            formatting=formatting,
            forwarded_from=contents.author_of(raw.forward_origin) if raw.forward_origin else "",
            forwarded_from_id=str(getattr(getattr(raw.forward_origin, "sender_user", None), "id", "")),
            topic=topic,
            is_live=bool(activity.kind == "edit" and raw.location),
        )
        if replied or raw.external_reply:
            message = self._as_reply(message, raw, replied)
        return [privacy.withheld(message) if self._is_from_bot(raw.forward_origin) else message]

    @cached_property
    def _topics(self) -> dict[tuple[int, int], str]:
        return {}

    def _is_from_bot(self, origin: Client) -> bool:
        """What the bot said is in the vault already, unless it was confidential."""
        author = getattr(origin, "sender_user", None)
        return bool(author and author.id == self.platform.client.bot.id)

    def _as_reply(self, message: Message, raw: Client, replied: Client) -> Message:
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
            may_hold_quote=bool(quote) and author.id == self.platform.client.bot.id,
        )

    def _topic_of(self, raw: Client) -> str:
        """Only a message that answers nothing comes with its topic's name, and that is its first name."""
        if not raw.is_topic_message:
            return ""
        topic = raw.chat.id, raw.message_thread_id
        if name := getattr(raw.forum_topic_edited or raw.forum_topic_created, "name", None):
            self._topics[topic] = name
        elif created := getattr(raw.reply_to_message, "forum_topic_created", None):
            self._topics.setdefault(topic, created.name)
        return self._topics.get(topic, "")

    def _file_of(self, raw: Client) -> tuple[Kind, Attachment | None]:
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
                    self.fetch(self.platform.download, file.file_id),
                    file.file_size or 0,
                    {
                        "mime": mime,
                        "duration_sec": seconds,
                        "file_id": file.file_id,
                        "file_key": file.file_unique_id,
                    },
                    has_words=not is_moving,
                    patience=LONGEST_TURN if is_for_hermes else 0,
                    token=file.file_unique_id if attribute == "sticker" else "",
                )
        return "text", None

    def _wakes_agent(self, raw: Client) -> bool:
        wakes = getattr(self.platform.adapter, "_should_process_message", lambda _: True)
        return raw.chat.type != "channel" and bool(wakes(raw))
