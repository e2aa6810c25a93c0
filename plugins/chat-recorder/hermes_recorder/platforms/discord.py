"""Discord's own events: every message, edit and deletion in the channels that Hermes may use.

Hermes opens a thread for each mention and takes it for a chat. Here a thread is part of its channel.
"""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from typing import Any

import discord

from .._shared.hermes.adapters import wrap
from .._shared.privacy.markers import conceal_typed
from ..messages import Chat, Message, now
from ..text import marks
from . import events
from .connection import Connection, Record

_MENTION = re.compile(r"<([@#])!?(\d{1,20})>")
_SAID_BY_SOMEONE = ("default", "reply", "chat_input_command", "context_menu_command")


class DiscordConnection(Connection):
    is_native = has_history = True

    def listen(self, record: Record) -> Callable[[], None]:
        # A listener would run second, when Hermes has already taken its mention out of the text.
        async def around_message(handle: Any, message: Any) -> None:
            record(partial(self._heard, message))
            await handle(message)

        async def on_raw_message_edit(change: Any) -> None:
            record(lambda: self._edit(change.message))

        async def on_raw_message_delete(change: Any) -> None:
            record(partial(self._deletion, change.channel_id, change.message_id))

        async def on_raw_bulk_message_delete(change: Any) -> None:
            record(lambda: [self._deletion(change.channel_id, each) for each in sorted(change.message_ids)])

        async def on_ready() -> None:
            self.missed()  # The session could not be resumed, so Discord replays nothing.

        listeners = (on_raw_message_edit, on_raw_message_delete, on_raw_bulk_message_delete, on_ready)
        unwrap = wrap(self.native, "on_message", around_message)
        for listener in listeners:
            self.native.add_listener(listener)

        def undo() -> None:
            unwrap()
            for listener in listeners:
                self.native.remove_listener(listener)

        return undo

    def place_of(self, event: Any) -> tuple[str, str]:
        source = event.source
        if source.parent_chat_id:
            self._parents[str(source.chat_id)] = str(source.parent_chat_id)
        return str(source.parent_chat_id or source.chat_id), str(event.message_id or "")

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        if isinstance(event.raw_message, discord.Message):
            return self._read(event.raw_message)
        if event.source.chat_type == "dm":
            return messages
        return [replace(message, chat=self.chat(str(event.source.chat_id))) for message in messages]

    def chat(self, chat_id: str) -> Chat:
        channel = self.native.get_channel(int(chat_id)) if chat_id.isdecimal() else None
        if getattr(channel, "guild", None):
            return self._chat_of(channel)
        if parent_id := self._parents.get(chat_id):
            return replace(self.chat(parent_id), find_aliases=lambda: (chat_id,))
        return super().chat(chat_id)

    async def bot_name(self, chat_id: str) -> str:
        return str(self.native.user.display_name)

    async def chat_ids(self) -> list[str]:
        """Discord gives a bot no list of its direct messages."""
        return [
            str(channel.id)
            for guild in self.native.guilds
            for channel in (*guild.text_channels, *guild.voice_channels, *guild.forums)
            if channel.permissions_for(guild.me).read_message_history and self._is_open(channel)
        ]

    async def history(self, chat_id: str, after_id: str, after: datetime) -> AsyncIterator[Message]:
        last = after_id.partition(":")[0]
        start = discord.Object(
            int(last) if last.isdecimal() else discord.utils.time_snowflake(after, high=True)
        )
        found: list[Any] = []
        with suppress(discord.NotFound):  # The channel is gone, and its history with it.
            channel = self.native.get_channel(int(chat_id)) or await self.native.fetch_channel(int(chat_id))
            for each in (channel, *await _threads(channel, after)):
                newest = getattr(each, "last_message_id", None)
                if hasattr(each, "history") and (newest is None or newest > start.id):
                    found += [message async for message in each.history(limit=None, after=start)]
        for original in sorted(found, key=lambda message: message.id):
            for message in self._heard(original):
                yield message

    @cached_property
    def _parents(self) -> dict[str, str]:
        """The channel of each thread. Hermes answers in a new one before the client has heard of it."""
        return {}

    def _is_open(self, channel: Any) -> bool:
        """Whether Hermes's ``allowed_channels`` and ``ignored_channels`` let the bot into a channel."""
        if getattr(channel, "guild", None) is None:
            return True
        names = {"*"}
        for each in filter(None, (channel, getattr(channel, "parent", None))):
            name = getattr(each, "name", each.id)
            names |= {str(each.id), str(name), f"#{name}"}
        allowed, ignored = self.adapter._get_allowed_channels(), self.adapter._get_ignored_channels()
        return not names & ignored and bool(names & allowed or not allowed)

    def _chat_of(self, channel: Any) -> Chat:
        if not isinstance(channel, discord.Thread):
            return replace(super().chat(str(channel.id)), title=_title(channel))
        chat = replace(super().chat(str(channel.parent_id)), title=_title(channel.parent))
        names = (str(channel.id), channel.name, f"{chat.title} / {channel.name}")
        return replace(chat, find_aliases=lambda: names)

    def _heard(self, original: Any) -> list[Message]:
        # The bot's own sends are recorded as they go out, where it is known which are confidential.
        is_passed_over = original.author == self.native.user or original.type.name not in _SAID_BY_SOMEONE
        return [] if is_passed_over or not self._is_open(original.channel) else self._read(original)

    def _read(self, original: Any) -> list[Message]:
        author, channel = original.author, original.channel
        is_direct, is_thread = original.guild is None, isinstance(channel, discord.Thread)
        chat = self._chat_of(channel)
        is_reply, forwards = original.type is discord.MessageType.reply, original.message_snapshots
        answered = getattr(original.reference.resolved, "author", None) if is_reply else None
        parts = (original, *forwards)
        text = "\n".join(filter(None, map(_words_of, parts)))
        message = Message(
            replace(chat, title=author.name, is_direct=True) if is_direct else chat,
            str(original.id),
            original.created_at,
            text=text,
            sender_id=str(author.id),
            sender=author.display_name,
            reply_to=str(original.reference.message_id or "") if is_reply else "",
            reply_sender=answered.display_name if answered else "",
            may_hold_quote=answered == self.native.user,
            thread=str(channel.id) if is_thread else "",
            # Hermes names a thread after the words that opened it.
            topic=conceal_typed(channel.name) if is_thread else "",
            forwarded_from=self._origin(original) if forwards else "",
            formatting=partial(marks.discord, names=self._names_in(text, original)),
            is_authorized=self.authorization(str(author.id), "dm" if is_direct else "group", str(channel.id)),
        )
        files = [
            events.remote_file(
                file.filename, file.content_type, file.size, self.fetch(file.read), file.duration
            )
            for part in parts
            for file in part.attachments
        ]
        return events.with_files(message, files)

    def _edit(self, original: Any) -> Message | None:
        # A link's preview, a pin and a new thread update a message too, and leave this time unset.
        if not original.edited_at or not (messages := self._heard(original)):
            return None
        return replace(messages[0], time=original.edited_at, change="edited", kind="text", attachment=None)

    def _deletion(self, channel_id: int, message_id: int) -> Message:
        return Message(
            self.chat(str(channel_id)), str(message_id), now(), change="deleted", needs_original=True
        )

    def _origin(self, forward: Any) -> str:
        """Discord does not say who wrote a forwarded message."""
        return _title(self.native.get_channel(forward.reference.channel_id)) or "another chat"

    def _names_in(self, text: str, original: Any) -> dict[str, str]:
        """A message comes with the people whom it mentions. For the rest, the client's cache is asked."""
        names = {str(each.id): each.name for each in original.role_mentions}
        for sigil, number in _MENTION.findall(text):
            known = (self.native.get_channel if sigil == "#" else self.native.get_user)(int(number))
            if name := getattr(known, "display_name", None) or getattr(known, "name", None):
                names[number] = name
        return names | {str(person.id): person.display_name for person in original.mentions}


def _title(channel: Any) -> str:
    guild, name = getattr(channel, "guild", None), getattr(channel, "name", None)
    return f"{guild.name} / #{name}" if guild and name else ""


def _words_of(part: Any) -> str:
    """The words of a message, or of the copy that a forward holds."""
    lines = [part.content, *(f"(sticker: {sticker.name})" for sticker in part.stickers)]
    if poll := getattr(part, "poll", None):
        lines += [f"Poll: {poll.question}", *(f"- {answer.text}" for answer in poll.answers)]
    # Any other kind of card is the preview of a link in the text.
    for card in (card for card in part.embeds if card.type == "rich" and not part.content):
        lines += [card.title, card.description, *(f"{field.name}: {field.value}" for field in card.fields)]
    return "\n".join(filter(None, lines))


async def _threads(channel: Any, active_after: datetime) -> list[Any]:
    threads = {thread.id: thread for thread in getattr(channel, "threads", ())}
    if hasattr(channel, "archived_threads"):
        async for thread in channel.archived_threads(limit=None):  # The latest to be archived come first.
            if thread.archive_timestamp < active_after:
                break
            threads[thread.id] = thread
    return list(threads.values())
