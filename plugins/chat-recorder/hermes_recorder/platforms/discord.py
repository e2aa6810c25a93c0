"""Reading Discord's messages. Hermes takes a thread for a chat, but here it is part of its channel."""

import re
from dataclasses import replace
from functools import cached_property, partial

import discord

from .._shared.hermes.protocols import Client, Event
from .._shared.platforms.base import Activity
from .._shared.platforms.known.discord import Discord
from .._shared.privacy.markers import conceal_typed
from ..messages import Chat, Message
from ..text import marks
from . import events
from .connection import Connection

_MENTION = re.compile(r"<([@#])!?(\d{1,20})>")


class DiscordConnection(Connection):
    platform: Discord
    is_native = True
    file_edits = "adds"

    def is_open(self, activity: Activity) -> bool:
        return self.platform.is_open(activity.chat_id, getattr(activity.raw, "channel", None))

    def place_of(self, event: Event) -> tuple[str, str]:
        source = event.source
        if source.parent_chat_id:
            self._parents[str(source.chat_id)] = str(source.parent_chat_id)
        return str(source.parent_chat_id or source.chat_id), str(event.message_id or "")

    def refine(self, event: Event, messages: list[Message]) -> list[Message]:
        if isinstance(raw := event.raw_message, discord.Message) and (
            activity := self.platform.activity(raw)
        ):
            return self.read(activity)
        if event.source.chat_type == "dm":
            return messages
        return [replace(message, chat=self.chat(str(event.source.chat_id))) for message in messages]

    def chat(self, chat_id: str) -> Chat:
        channel = self.platform.client.get_channel(int(chat_id)) if chat_id.isdecimal() else None
        if getattr(channel, "guild", None):
            return self._chat_of(channel)
        if parent_id := self._parents.get(chat_id):
            return replace(self.chat(parent_id), find_aliases=lambda: (chat_id,))
        return super().chat(chat_id)

    @cached_property
    def _parents(self) -> dict[str, str]:
        """The channel of each thread. Hermes answers in a new one before the client has heard of it."""
        return {}

    def _chat_of(self, channel: Client) -> Chat:
        if not isinstance(channel, discord.Thread):
            return replace(super().chat(str(channel.id)), title=_title(channel))
        chat = replace(super().chat(str(channel.parent_id)), title=_title(channel.parent))
        names = (str(channel.id), channel.name, f"{chat.title} / {channel.name}")
        return replace(chat, find_aliases=lambda: names)

    def read(self, activity: Activity) -> list[Message]:
        original, author, channel = activity.raw, activity.raw.author, activity.raw.channel
        is_thread, chat = isinstance(channel, discord.Thread), self._chat_of(channel)
        is_reply, forwards = original.type is discord.MessageType.reply, original.message_snapshots
        answered = getattr(original.reference.resolved, "author", None) if is_reply else None
        parts = (original, *forwards)
        text = "\n".join(filter(None, map(_words_of, parts)))
        envelope, has_role = self.envelope(activity), self.platform.admits_by_role(author, original.guild)
        message = replace(
            envelope,
            is_authorized=(lambda: True) if has_role else envelope.is_authorized,
            chat=replace(chat, title=author.name, is_direct=True) if activity.is_direct else chat,
            text=text,
            sender=author.display_name,
            reply_to=str(original.reference.message_id or "") if is_reply else "",
            reply_sender=answered.display_name if answered else "",
            may_hold_quote=answered == self.platform.client.user,
            thread=str(channel.id) if is_thread else "",
            # Hermes names a thread after the words that opened it.
            topic=conceal_typed(channel.name) if is_thread else "",
            forwarded_from=self._origin(original) if forwards else "",
            formatting=partial(marks.discord, names=self._names_in(text, original)),
        )
        files = [
            self.file(
                f"{channel.id}/{original.id}/{file.id}",
                file.filename,
                file.content_type,
                file.size,
                file.duration,
                self.fetch(file.read),
            )
            for part in parts
            for file in part.attachments
        ]
        return events.with_files(message, files)

    def _origin(self, forward: Client) -> str:
        """Discord does not say who wrote a forwarded message."""
        return _title(self.platform.client.get_channel(forward.reference.channel_id)) or "another chat"

    def _names_in(self, text: str, original: Client) -> dict[str, str]:
        """A message comes with the people whom it mentions. For the rest, the client's cache is asked."""
        names = {str(each.id): each.name for each in original.role_mentions}
        for sigil, number in _MENTION.findall(text):
            known = (self.platform.client.get_channel if sigil == "#" else self.platform.client.get_user)(
                int(number)
            )
            if name := getattr(known, "display_name", None) or getattr(known, "name", None):
                names[number] = name
        return names | {str(person.id): person.display_name for person in original.mentions}


def _title(channel: Client) -> str:
    guild, name = getattr(channel, "guild", None), getattr(channel, "name", None)
    return f"{guild.name} / #{name}" if guild and name else ""


def _words_of(part: Client) -> str:
    """The words of a message, or of the copy that a forward holds."""
    lines = [part.content, *(f"(sticker: {sticker.name})" for sticker in part.stickers)]
    if poll := getattr(part, "poll", None):
        lines += [f"Poll: {poll.question}", *(f"- {answer.text}" for answer in poll.answers)]
    # Any other kind of card is the preview of a link in the text.
    for card in (card for card in part.embeds if card.type == "rich" and not part.content):
        lines += [card.title, card.description, *(f"{field.name}: {field.value}" for field in card.fields)]
    return "\n".join(filter(None, lines))
