"""What an adapter sends: the agent's replies, streamed or not, its files, and Hermes's notices."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.request import url2pathname

from .._shared.hermes.adapters import wrap
from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.protocols import Json, Undo
from .._shared.privacy.markers import LAST_WORDS_WORK, PRIVATE_COMMANDS, is_confidential
from ..messages import Attachment, Message, now, privacy
from . import events
from .connection import Connection
from .streams import Streams

_SENDS = (
    "send", "send_private_notice", "send_clarify", "send_exec_approval", "send_slash_confirm",
    "send_update_prompt", "send_choice_picker", "send_model_picker", "send_stream_frame", "send_image",
    "send_animation", "send_multiple_images", "send_image_file", "send_document", "send_video", "send_voice",
    "edit_message", "delete_message",
)  # fmt: skip
_TEXTS = (
    "title",
    "message",
    "question",
    "prompt",
    "content",
    "text",
    "caption",
    "image_url",
    "animation_url",
)
_FILES = ("image_path", "file_path", "video_path", "audio_path")
_LARGEST_SPOKEN_REPLY = 25 * 2**20


@dataclass
class Trigger:
    """The inbound message that the running code is answering."""

    chat_id: str
    message_id: str
    command: str
    is_authorized: Callable[[], bool | None]
    task: asyncio.Task[Any] | None
    queued_behind: str = ""
    """The message that began the run of turns which this one's has joined."""
    answer: str | None = None
    """What the agent said, once it has had its say."""


class Outbound:
    def __init__(self, add: Callable[[Message], None], trigger: ContextVar[Trigger | None]) -> None:
        self.streams = Streams(add)
        self._add, self._trigger = add, trigger
        # One way of sending often calls another. Only the outermost is recorded.
        self._outer_send: ContextVar[list[str] | None] = ContextVar("outer_send", default=None)
        self._outage = Outage(logging.getLogger(__name__), "Recording the bot's messages")

    def observe(self, connection: Connection) -> list[Undo]:
        """Returns the undos."""
        methods = {name: getattr(connection.platform.adapter, name, None) for name in _SENDS}
        return [
            wrap(
                connection.platform.adapter,
                name,
                partial(self._around, connection, name, inspect.signature(method)),
            )
            for name, method in methods.items()
            if inspect.iscoroutinefunction(method)
        ]

    async def _around(
        self,
        connection: Connection,
        method: str,
        signature: inspect.Signature,
        send: Callable[..., Awaitable[object]],
        /,
        *args: Any,
        **kwargs: Any,
    ) -> object:
        if self._outer_send.get():
            return await send(*args, **kwargs)
        is_secret = any(map(is_confidential, (*args, *kwargs.values())))
        running = [method]
        token = self._outer_send.set(running)
        try:
            result = await send(*args, **kwargs)
        finally:
            self._outer_send.reset(token)
            if not is_secret:
                running.clear()  # A task that this send started keeps the variable, and may send later.
        if not is_secret and _was_delivered(result):
            try:
                await self._note(
                    connection, method, dict(zip(signature.parameters, args, strict=False)) | kwargs, result
                )
                self._outage.ended()
            except Exception as error:
                self._outage.began(describe(error))
        return result

    async def _note(self, connection: Connection, method: str, call: Json, result: object) -> None:
        # Signal knows a message by its timestamp.
        new_id = str(getattr(result, "message_id", None) or _details(result).get("timestamp") or "")
        chat_id = str(call.get("chat_id") or "")
        address = connection.chat(chat_id).address
        if method == "delete_message":
            self.streams.deleted(address, str(call["message_id"]))
        elif method == "edit_message":
            if not _details(result).get("skipped"):
                is_final = bool(call.get("finalize"))
                self.streams.edited(
                    address, str(call["message_id"]), call["content"], new_id, is_final=is_final
                )
        elif method != "send_stream_frame" or call.get("finalize"):
            trigger = self._trigger.get()
            trigger = trigger if trigger and trigger.chat_id == chat_id else None
            for text, file in _contents(method, call):
                # Hermes deletes a spoken reply as soon as it is sent.
                attachment = await _held(file) if file and method == "send_voice" else file
                message = _message(connection, method, call, new_id, trigger)
                message = replace(message, text=text, attachment=attachment)
                if _is_private(message, trigger):
                    self._add(privacy.withheld(message))
                elif message.kind == "reply" and not attachment:
                    is_preview = bool((call.get("metadata") or {}).get("expect_edits"))
                    self.streams.sent(message, trigger, is_preview=is_preview)
                else:
                    self._add(message)


def _details(result: object) -> Mapping[str, Any]:
    details = getattr(result, "raw_response", None)
    return details if isinstance(details, Mapping) else {}


def _was_delivered(result: object) -> bool:
    # Hermes sends the rest of a partly delivered message by a way of its own.
    return bool(getattr(result, "success", result is not False) or _details(result).get("partial_overflow"))


def _contents(method: str, call: Json) -> Iterator[tuple[str, Attachment | None]]:
    for address, caption in call.get("images") or ():
        if address.startswith("file://"):
            yield caption or "", events.local_file(url2pathname(address.removeprefix("file://")))
        else:
            yield f"{caption or ''}\n{address}".strip(), None
    lines = [str(call[name]) for name in _TEXTS if call.get(name)]
    if method == "send_clarify":
        lines += [f"- {choice}" for choice in call.get("choices") or ()]
    elif method == "send_exec_approval":
        lines += [f"Approval needed: {call.get('description') or ''}", str(call["command"])]
    elif method == "send_model_picker":
        lines.append("Choose a model.")
    text = "\n".join(lines)
    if path := next((call[name] for name in _FILES if call.get(name)), None):
        file = events.local_file(str(path))
        yield text, replace(file, name=call.get("file_name") or file.name)
    elif text.strip():
        yield text, None


async def _held(file: Attachment) -> Attachment:
    if file.fetch and file.size <= _LARGEST_SPOKEN_REPLY:
        with suppress(OSError):
            content = await file.fetch()
            return replace(file, fetch=lambda: asyncio.sleep(0, content))
    return file


def _message(
    connection: Connection, method: str, call: Json, sent_id: str, trigger: Trigger | None
) -> Message:
    time, metadata, chat_id = now(), call.get("metadata") or {}, str(call["chat_id"])
    is_reply = _is_agent_speaking(method, call, trigger)
    reply_to = str(call.get("reply_to") or metadata.get("reply_to_message_id") or "")
    # Hermes attaches the answer to a queued message to the one that it was queued behind.
    if trigger and reply_to in ("", trigger.queued_behind):
        reply_to = trigger.message_id or reply_to
    return Message(
        connection.chat(chat_id),
        sent_id or f"out:{time.isoformat()}",
        time,
        "reply" if is_reply else "notice",
        reply_to=reply_to,
        thread=str(metadata.get("thread_id") or ""),
        is_unique=True,
        find_sender=partial(connection.name_of, "", chat_id),
        is_authorized=trigger.is_authorized if trigger else lambda: True,
    )


def _is_agent_speaking(method: str, call: Json, trigger: Trigger | None) -> bool:
    metadata = call.get("metadata") or {}
    is_commentary = metadata.get("_interim_send") and "reply_to_message_id" in metadata
    if method in ("send_clarify", "send_stream_frame") or metadata.get("expect_edits") or is_commentary:
        return True
    if "job_id" in metadata:
        return True
    # The result of /bg is marked as nothing. It is a heading, and then the answer.
    if trigger and trigger.answer and str(call.get("content")).rstrip().endswith(trigger.answer):
        return True
    is_media = any(name in call for name in (*_FILES, "images", "image_url", "animation_url"))
    # A command's output and an error go the way of a final reply, but without a turn having ended. Only
    # a stream, which has its own task, sends the agent's words before that.
    is_after_turn = not trigger or trigger.answer is not None or asyncio.current_task() is not trigger.task
    return bool(metadata.get("notify") or is_media) and is_after_turn


def _is_private(message: Message, trigger: Trigger | None) -> bool:
    if trigger and trigger.command:
        return trigger.command in PRIVATE_COMMANDS and trigger.answer is None
    # Progress lines and approval prompts show a tool's arguments.
    return message.kind == "notice" and bool(LAST_WORDS_WORK.search(message.text))
