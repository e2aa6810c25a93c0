# Generated from shared/runtime/platforms/known/telegram.py by `nox -s vendor`. Do not edit.
"""Telegram: every update singly, before Hermes filters, merges or queues it."""

import zlib
from collections.abc import Awaitable
from functools import partial

from ...hermes.protocols import Client, Undo
from .. import backlog
from ..base import Activity, AddressForm, Hear, Platform, ReadQueue

# The adapter has no handler for anything else, such as a round video or a contact.
_HANDLED = ("text", "photo", "video", "audio", "voice", "document", "sticker", "location")


class Telegram(Platform):
    address = AddressForm(
        r"-?[1-9]\d{0,15}",
        "the number of their chat with your Hermes, such as 123456789. A bot cannot write to a @username or "
        "to a phone number",
        "-",
        (r"\d{11,}", "That looks like a phone number, which a Telegram bot cannot write to."),
    )
    largest_file = 50_000_000
    needs_client = True
    queue_seconds = 24 * 3600

    def listen(self, hear: Hear) -> list[Undo]:
        from telegram import Update
        from telegram.ext import TypeHandler

        activity = self._activity

        class Handler(TypeHandler):  # type: ignore[misc]
            # Hermes counts an update as accepted once a handler runs, so this one runs only to be awaited.
            def check_update(self, update: object) -> object:
                return hear(activity(update, False)) if isinstance(update, Update) else None

            async def handle_update(
                self, _: object, __: object, hearing: Awaitable[object], *___: object
            ) -> None:
                await hearing

        # The library runs one handler in each group, lowest group first.
        handler, group = Handler(Update, None), -10_000 - zlib.crc32(self.listener.encode()) % 10_000
        self.client.add_handler(handler, group)
        return [partial(self.client.remove_handler, handler, group)]

    def read_queue(self, read: ReadQueue) -> list[Undo]:
        def read_updates(updates: list[Client], is_backlog: bool) -> Awaitable[object] | None:
            return read([self._activity(update, is_backlog) for update in updates], is_backlog)

        return [backlog.read_updates(self.client, self.adapter, self.listener, read_updates)]

    def was_queued(self, activity: Activity) -> bool:
        """Whether ``read_queue`` has had it. What comes by webhook does not pass there."""
        bot = self.client.updater.bot
        return hasattr(bot, "has_shown") and bool(bot.has_shown(activity.raw.update_id))

    def account(self) -> str:
        return f"@{self.client.bot.username} (Telegram)"

    async def download(self, file_id: str) -> bytes:
        return bytes(await (await self.client.bot.get_file(file_id)).download_as_bytearray())

    def _activity(self, update: Client, is_backlog: bool) -> Activity:
        """Its ``raw`` is the update."""
        user, edited = update.effective_user, update.edited_message or update.edited_channel_post
        message, is_bot = edited or update.message or update.channel_post, not user or user.is_bot
        if not message or (user and user.id == self.client.bot.id):
            is_gesture = not is_bot and (
                update.message_reaction or update.callback_query or update.poll_answer
            )
            return Activity("gesture" if is_gesture else "other", str(user.id) if user else "", raw=update)
        return Activity(
            "edit" if edited else "message",
            str((user or message.sender_chat or message.chat).id),
            str(message.chat.id),
            str(message.message_id),
            ((edited and message.edit_date) or message.date).timestamp(),
            message.text or message.caption or "",
            message.chat.type == "private",
            update,
            # A phone moves a live location by itself, and a closed account leaves its groups.
            is_automatic=bool(is_bot or (edited and message.location) or message.left_chat_member),
            is_dropped=is_backlog or not any(getattr(message, kind) for kind in _HANDLED),
        )
