"""Telegram: every update, before the adapter drops strangers, reactions and a group's unaddressed talk."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from functools import partial
from typing import Any

from .. import PLUGIN_ID
from .._shared.hermes.adapters import wrap
from .._shared.hermes.caller import caller_of
from .._shared.platforms import backlog
from .sighting import Ear, Sighting, Undo

_GROUP = -7792  # Telegram's library runs one handler in each group, lowest group first.
# The adapter has no handler for anything else, such as a round video or a contact.
_HANDLED = ("text", "photo", "video", "audio", "voice", "document", "sticker", "location")


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    from telegram import Update
    from telegram.ext import TypeHandler

    caught_up, reading = ear.await_backlog(), list[asyncio.Future[None]]()

    async def handle(update: Any, _: Any) -> None:
        await ear.see(_sightings([update], is_backlog=False))

    async def finish() -> None:
        await asyncio.gather(*reading)
        caught_up()

    def read(updates: Sequence[Any], is_backlog: bool) -> Awaitable[object] | None:
        if is_backlog:
            reading.append(asyncio.ensure_future(ear.see(_sightings(updates, is_backlog=True))))
            return reading[-1]
        if not all(batch.done() for batch in reading):
            return asyncio.ensure_future(finish())
        caught_up()
        return None

    async def around_replied_media(fetch: Any, message: Any, event: Any) -> None:
        """The adapter would download the Book or a letter's file for the model, if it is replied to."""
        replied, roster = message.reply_to_message, ear.roster
        is_bots = replied and replied.from_user and replied.from_user.is_bot
        if not (is_bots and roster and roster.was_confided_in(caller_of(event.source))):
            await fetch(message, event)

    native.add_handler(handler := TypeHandler(Update, handle), _GROUP)
    undo: list[Undo] = [partial(native.remove_handler, handler, _GROUP), caught_up]
    if hasattr(adapter, "_cache_replied_media"):
        undo.append(wrap(adapter, "_cache_replied_media", around_replied_media))
    return [*undo, backlog.read_updates(native, adapter, PLUGIN_ID, read)]


def _sightings(updates: Iterable[Any], *, is_backlog: bool) -> list[Sighting]:
    found = []
    for update in updates:
        user, edited = update.effective_user, update.edited_message
        if not user or user.is_bot:
            continue
        # A phone moves a live location by itself, and a closed account leaves its groups.
        message = edited if edited and not edited.location else update.message
        if message and not message.left_chat_member:
            text, is_private = message.text or message.caption or "", message.chat.type == "private"
            is_dropped = is_backlog or not any(getattr(message, kind) for kind in _HANDLED)
            message_id = f"edit {update.update_id}" if edited else str(message.message_id)
            ids = str(user.id), str(message.chat.id)
            found.append(Sighting(*ids, is_private, text, message_id, is_dropped=is_dropped))
        elif update.message_reaction or update.callback_query or update.poll_answer:
            found.append(Sighting(str(user.id)))
    return found
