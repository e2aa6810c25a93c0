"""The /psychopomp command, and sending a reply through the adapter that brought the question."""

import asyncio
import inspect
from contextlib import suppress
from typing import TYPE_CHECKING

from .._shared.hermes.caller import Caller, current_caller
from .._shared.hermes.protocols import Adapter, Json
from .._shared.hermes.replies import inert
from .._shared.privacy.markers import mark_confidential
from ..delivery.sender import SendFailed, first_piece
from ..verbs.requests import Reply, Request
from .outbound import Outbound

if TYPE_CHECKING:
    from ..watch.rehearsal import Rehearsal

_SECONDS_BETWEEN_EDITS = 1.2


def source_of(caller: Caller) -> str:
    return (
        f"a message on {caller.platform.title()}" if caller.origin == "chat" else "a command at the terminal"
    )


def answer(words: str, request: Request) -> Reply:
    from .. import commands  # Most of the plugin, which a gateway needs only once someone uses it.

    return commands.answer(words, request)


def slash_command(words: str, outbound: Outbound | None) -> str | None:
    from gateway.session_context import get_session_env

    caller = current_caller()
    adapter = outbound.adapter(caller.platform) if outbound and caller.origin == "chat" else None
    name = get_session_env("HERMES_SESSION_USER_NAME")
    reply = answer(words, Request(caller, source_of(caller), name, is_heard=adapter is not None))
    if outbound and adapter and reply.is_confidential:
        outbound.spawn(
            send_reply(outbound, adapter, caller, get_session_env("HERMES_SESSION_THREAD_ID"), reply)
        )
        return None
    text = f"{reply.text} Save it with `hermes psychopomp book`." if reply.book else reply.whole
    return inert(text) if caller.origin == "chat" else text


async def send_reply(
    outbound: Outbound, adapter: Adapter, caller: Caller, thread_id: str | None, reply: Reply
) -> None:
    metadata = mark_confidential({"thread_id": thread_id} if thread_id else None)
    address = f"{caller.platform}:{caller.chat_id}"
    if reply.rehearsal and await _play(adapter, caller.chat_id, metadata, reply.rehearsal):
        return
    if reply.subject and outbound.takes_mail(address):
        with suppress(SendFailed):  # Then the adapter tries.
            await asyncio.to_thread(outbound.send_mail, address, reply.subject, reply.text, ())
            return
    texts = [reply.text, reply.to_forward]
    if reply.book:
        try:
            await asyncio.to_thread(outbound.send_file, address, reply.book.name, reply.book.html)
        except SendFailed as failure:
            texts = [
                f"I could not send {reply.book.name} ({failure}). Save it from the page, or in a terminal."
            ]
    for text in texts:
        while text:
            piece = first_piece(text, outbound.longest(address))
            await adapter.send(caller.chat_id, inert(piece), metadata=metadata)
            text = text[len(piece) :]


async def _play(adapter: Adapter, chat_id: str, metadata: Json, rehearsal: "Rehearsal") -> bool:
    """Show the days passing in one message. False if the platform cannot edit one."""
    from gateway.platforms.base import BasePlatformAdapter

    from ..verbs import rehearsal_text as printing

    if getattr(type(adapter), "edit_message", None) is BasePlatformAdapter.edit_message:
        return False
    first = await adapter.send(chat_id, inert(printing.rehearsal(rehearsal, 0)), metadata=metadata)
    if not (first.success and first.message_id):
        return False
    takes_metadata = "metadata" in inspect.signature(adapter.edit_message).parameters
    options = {"metadata": metadata} if takes_metadata else {}
    owed, is_shown = 0.0, False
    for day in rehearsal.days:
        if day.messages or owed >= _SECONDS_BETWEEN_EDITS:
            await asyncio.sleep(owed)
            text, owed, is_shown = inert(printing.rehearsal(rehearsal, day.day)), 0.0, False
            is_last = day is rehearsal.days[-1]
            with suppress(Exception):  # A lost frame is no matter, and a lost last one is sent whole.
                edit = await adapter.edit_message(
                    chat_id, first.message_id, text, finalize=is_last, **options
                )
                is_shown = edit.success
        owed += day.seconds
    return is_shown
