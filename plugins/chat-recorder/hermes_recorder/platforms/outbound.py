"""What an adapter sends: the agent's replies, streamed or not, its files, and Hermes's notices."""

import asyncio
import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from types import SimpleNamespace
from typing import Any, cast
from urllib.request import url2pathname

from .. import host
from .._shared.hermes.adapters import wrap
from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.protocols import Json, Undo
from .._shared.privacy.markers import LAST_WORDS_WORK, PRIVATE_COMMANDS, is_confidential
from ..messages import Attachment, Message, now, privacy
from ..recording.replies import Delivery
from . import events, handover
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
_SENT_AGAIN = "♻️ Recovered reply"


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
    began: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class Sending:
    """A call to an adapter that has succeeded. A reload hands it over, so keep the names of its fields."""

    method: str
    call: Json
    result: object
    trigger: Trigger | None
    task: asyncio.Task[Any] | None = None
    time: datetime = field(default_factory=now)
    spoken: bytes | None = None


class Outbound:
    def __init__(self, add: Callable[[Message], None], trigger: ContextVar[Trigger | None]) -> None:
        self.streams = Streams(add)
        self._add, self.trigger, self._began = add, trigger, time.monotonic()
        # One way of sending often calls another. Only the outermost is recorded.
        self._outer_send: ContextVar[list[str] | None] = ContextVar("outer_send", default=None)
        self._outage = Outage(logging.getLogger(__name__), "Recording the bot's messages")

    def observe(self, connection: Connection) -> list[Undo]:
        """Returns the undos."""
        # What began before a reload still knows what it answers, and whether it is confidential.
        self.trigger = handover.kept(connection, "trigger", self.trigger)
        self._outer_send = handover.kept(connection, "outer_send", self._outer_send)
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

    def hand_over(self, connection: Connection) -> None:
        """Leave the replies that are still streaming to the next recorder."""
        for message, turn in self.streams.take_unfinished(connection.name):
            chat_id, metadata = message.chat.id, {"expect_edits": True, "thread_id": message.thread}
            trigger = cast(Trigger | None, turn)
            call = {
                "chat_id": trigger.chat_id if trigger else chat_id,
                "content": message.text,
                "reply_to": message.reply_to,
                "metadata": metadata,
            }
            sending = Sending(
                "send", call, SimpleNamespace(message_id=message.id), trigger, time=message.time
            )
            handover.on(connection).give("sending", sending)

    def note(self, connection: Connection, sending: Sending) -> None:
        try:
            self._note(connection, sending)
            self._outage.ended()
        except Exception as error:
            self._outage.began(describe(error))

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
            token.var.reset(token)
            if not is_secret:
                running.clear()  # A task that this send started keeps the variable, and may send later.
        if not is_secret and _was_delivered(result):
            call, trigger = dict(zip(signature.parameters, args, strict=False)) | kwargs, self.trigger.get()
            trigger = trigger if trigger and trigger.chat_id == str(call.get("chat_id")) else None
            sending = Sending(method, call, result, trigger, asyncio.current_task())
            if method == "send_voice":  # Hermes deletes a spoken reply as soon as it is sent.
                sending = replace(sending, spoken=await _held(call))
            handover.on(connection).give("sending", sending)
        return result

    def _note(self, connection: Connection, sending: Sending) -> None:
        method, call, result, trigger = sending.method, sending.call, sending.result, sending.trigger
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
            if trigger and trigger.began < self._began and not trigger.command:
                trigger.answer = trigger.answer or ""  # During a reload, no hook tells of a turn's end.
            for text, attachment in _contents(method, call):
                if attachment and sending.spoken:
                    attachment = replace(attachment, fetch=partial(_ready, sending.spoken))
                message = replace(_message(connection, sending, new_id), text=text, attachment=attachment)
                if _is_private(message, trigger):
                    self._add(privacy.withheld(message))
                elif message.kind == "reply" and not attachment:
                    is_preview = bool((call.get("metadata") or {}).get("expect_edits"))
                    self.streams.sent(message, trigger, is_preview=is_preview)
                else:
                    self._add(message)


def delivered(connection: Connection, pids: list[int], since: float, until: float) -> list[Delivery]:
    found = []
    for row in host.delivered_replies(connection.platform.adapter, pids, since, until):
        call = {"chat_id": row["chat_id"], "metadata": {"notify": True, "thread_id": row["thread_id"]}}
        sending = Sending("send", call, None, None, time=datetime.fromtimestamp(row["updated_at"], UTC))
        message = _message(connection, sending, f"out:{row['obligation_id']}")
        found.append(Delivery(replace(message, text=row["content"], is_unique=False), row["created_at"]))
    return found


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


async def _held(call: Json) -> bytes | None:
    with suppress(OSError, ValueError):
        file = events.local_file(str(call.get("audio_path")))
        if file.fetch and file.size <= _LARGEST_SPOKEN_REPLY:
            return await file.fetch()
    return None


async def _ready(content: bytes) -> bytes:
    return content


def _message(connection: Connection, sending: Sending, sent_id: str) -> Message:
    call, trigger = sending.call, sending.trigger
    metadata, chat_id = call.get("metadata") or {}, str(call["chat_id"])
    reply_to = str(call.get("reply_to") or metadata.get("reply_to_message_id") or "")
    # Hermes attaches the answer to a queued message to the one that it was queued behind.
    if trigger and reply_to in ("", trigger.queued_behind):
        reply_to = trigger.message_id or reply_to
    return Message(
        connection.chat(chat_id),
        sent_id or f"out:{sending.time.isoformat()}",
        sending.time,
        "reply" if _is_agent_speaking(sending) else "notice",
        reply_to=reply_to,
        thread=str(metadata.get("thread_id") or ""),
        is_unique=True,
        find_sender=partial(connection.name_of, "", chat_id),
        is_authorized=trigger.is_authorized if trigger else lambda: True,
    )


def _is_agent_speaking(sending: Sending) -> bool:
    method, call, trigger = sending.method, sending.call, sending.trigger
    metadata = call.get("metadata") or {}
    is_commentary = metadata.get("_interim_send") and "reply_to_message_id" in metadata
    if method in ("send_clarify", "send_stream_frame") or metadata.get("expect_edits") or is_commentary:
        return True
    if "job_id" in metadata or str(call.get("content")).startswith(_SENT_AGAIN):
        return True
    # The result of /bg is marked as nothing. It is a heading, and then the answer.
    if trigger and trigger.answer and str(call.get("content")).rstrip().endswith(trigger.answer):
        return True
    is_media = any(name in call for name in (*_FILES, "images", "image_url", "animation_url"))
    # A command's output and an error go the way of a final reply, but without a turn having ended. Only
    # a stream, which has its own task, sends the agent's words before that.
    is_after_turn = not trigger or trigger.answer is not None or sending.task is not trigger.task
    return bool(metadata.get("notify") or is_media) and is_after_turn


def _is_private(message: Message, trigger: Trigger | None) -> bool:
    if trigger and trigger.command:
        return trigger.command in PRIVATE_COMMANDS and trigger.answer is None
    # Progress lines and approval prompts show a tool's arguments.
    return message.kind == "notice" and bool(LAST_WORDS_WORK.search(message.text))
