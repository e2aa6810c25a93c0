# Generated from shared/runtime/platforms/known/discord.py by `nox -s vendor`. Do not edit.
"""Discord: what its client sees before the adapter's gate. A thread's history is part of its channel's."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Protocol

from ...hermes.protocols import Adapter, Client, Undo
from ..base import Activity, AddressForm, Hear, Platform, before, tell

_SAID_BY_SOMEONE = ("default", "reply", "chat_input_command", "context_menu_command")


class _Adapter(Adapter, Protocol):
    _allowed_user_ids: set[str]
    _allowed_role_ids: set[int]
    _is_allowed_user: Callable[..., bool]
    _get_allowed_channels: Callable[[], set[str]]
    _get_ignored_channels: Callable[[], set[str]]


class Discord(Platform):
    adapter: _Adapter
    adapter_class = "plugins.platforms.discord.adapter:DiscordAdapter"
    address = AddressForm(r"\d{1,20}", "the number of a channel or of a direct chat, and not a person's name")
    allow_list = "DISCORD_ALLOWED_USERS"
    largest_file = 10_000_000
    needs_client = has_history = True

    def listen(self, hear: Hear) -> list[Undo]:
        async def on_raw_message_edit(change: Client) -> None:
            # A link's preview, a pin and a new thread update a message too, and leave this time unset.
            await tell(hear, lambda m: m.edited_at and self.activity(m, is_edit=True), change.message)

        async def on_raw_message_delete(change: Client) -> None:
            for each in sorted(getattr(change, "message_ids", None) or [change.message_id]):
                await tell(hear, Activity, "deletion", "", str(change.channel_id), str(each), time.time())

        async def on_raw_bulk_message_delete(change: Client) -> None:
            await on_raw_message_delete(change)

        async def on_raw_reaction_add(reaction: Client) -> None:
            await tell(hear, Activity, "gesture", str(reaction.user_id))

        async def on_ready() -> None:
            self.missed()  # The session could not be resumed, so Discord replays nothing.

        # A listener would run second, when Hermes has already taken its mention out of the text.
        undos = [before(self.client, "on_message", partial(tell, hear, self.activity))]
        changes = on_raw_message_edit, on_raw_message_delete, on_raw_bulk_message_delete
        for listener in (*changes, on_raw_reaction_add, on_ready):
            self.client.add_listener(listener)
            undos.append(partial(self.client.remove_listener, listener))
        return undos

    async def history(self, chat_id: str, after_id: str, after: float) -> AsyncIterator[Activity]:
        import discord

        last, since = after_id.partition(":")[0], datetime.fromtimestamp(after, UTC)
        start = int(last) if last.isdecimal() else max(discord.utils.time_snowflake(since, high=True), 1)

        async def read(part: Client) -> list[Activity]:
            with suppress(discord.NotFound):
                messages = part.history(limit=None, after=discord.Object(start))
                return [activity async for each in messages if (activity := self.activity(each))]
            return []

        try:
            channel = await self._channel(chat_id)
        except discord.NotFound:  # The channel is gone, and its history with it.
            return
        parts: dict[Hashable, Callable[[], Awaitable[list[Activity]]]] = {
            (start, each.id, newest): partial(read, each)
            for each in (*await _threads(channel, since), channel)
            if hasattr(each, "history")
            and ((newest := getattr(each, "last_message_id", None)) or 2**63) > start
        }
        for activity in await self._in_order(chat_id, [], parts):
            yield activity

    async def chat_ids(self) -> list[str]:
        """Discord gives a bot no list of its direct messages, but opens one with whomever it names."""
        import discord

        direct = []
        for user_id in filter(str.isdecimal, list(self.adapter._allowed_user_ids)):
            with suppress(discord.HTTPException):
                direct.append(str((await self.client.create_dm(discord.Object(int(user_id)))).id))
        return direct + [
            str(channel.id)
            for guild in self.client.guilds
            for channel in (*guild.text_channels, *guild.voice_channels, *guild.forums)
            if channel.permissions_for(guild.me).read_message_history
        ]

    def is_open(self, chat_id: str, channel: Client = None) -> bool:
        channel = channel or self.client.get_channel(int(chat_id))
        if getattr(channel, "guild", None) is None:
            return True
        names = {"*"}
        for each in filter(None, (channel, getattr(channel, "parent", None))):
            name = getattr(each, "name", each.id)
            names |= {str(each.id), str(name), f"#{name}"}
        allowed, ignored = self.adapter._get_allowed_channels(), self.adapter._get_ignored_channels()
        return not names & ignored and bool(names & allowed or not allowed)

    def admits_by_role(self, author: Client, guild: Client) -> bool:
        """Hermes's own check of a sender does not see roles."""
        adapter = self.adapter
        return bool(adapter._allowed_role_ids) and adapter._is_allowed_user(
            str(author.id), author, guild=guild, is_dm=guild is None
        )

    def account(self) -> str:
        return f"{self.client.user.name} (Discord)"

    async def name_of(self, user_id: str, chat_id: str) -> str:
        return "" if user_id else str(self.client.user.display_name)

    async def download(self, file_id: str) -> bytes:
        """``file_id`` is ``channel/message/file``. A file's address expires, so the message is asked for."""
        channel, message_id, file = file_id.split("/")
        message = await (await self._channel(channel)).fetch_message(int(message_id))
        files = {str(f.id): f for part in (message, *message.message_snapshots) for f in part.attachments}
        return bytes(await files[file].read())

    def activity(self, message: Client, *, is_edit: bool = False) -> Activity | None:
        if message.author == self.client.user or message.type.name not in _SAID_BY_SOMEONE:
            return None
        return Activity(
            "edit" if is_edit else "message",
            str(message.author.id),
            str(message.channel.id),
            str(message.id),
            (message.edited_at if is_edit else message.created_at).timestamp(),
            message.content,
            message.guild is None,
            message,
            is_automatic=message.author.bot,
        )

    async def _channel(self, chat_id: str) -> Client:
        return self.client.get_channel(int(chat_id)) or await self.client.fetch_channel(int(chat_id))


async def _threads(channel: Client, active_after: datetime) -> list[Client]:
    threads = {thread.id: thread for thread in getattr(channel, "threads", ())}
    if hasattr(channel, "archived_threads"):
        async for thread in channel.archived_threads(limit=None):  # The latest to be archived come first.
            if thread.archive_timestamp < active_after:
                break
            threads[thread.id] = thread
    return list(threads.values())
