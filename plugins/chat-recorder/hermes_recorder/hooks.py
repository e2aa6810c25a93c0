"""Recording through Hermes's hooks, for whatever no observed adapter has seen."""

from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from . import host
from ._shared.hermes.caller import current_caller
from ._shared.hermes.host import words_of
from ._shared.hermes.protocols import Event
from .media import prompts
from .messages import Chat, Message, now
from .platforms import events
from .platforms.connection import Connection
from .platforms.observer import Observer
from .recording.intake import Intake

_REMEMBERED = 256
_CHANGES = ("message_edited", "message_deleted")


@dataclass(frozen=True)
class _Arrival:
    """An inbound message that may yet start a turn."""

    message: Message
    text: str
    surroundings: tuple[str, ...]
    """What else the gateway will put into the prompt."""
    files: list[str]
    recordings: list[str]


class GatewayHooks:
    def __init__(
        self,
        intake: Intake,
        observer: Observer,
        connection_to: Callable[[str], Connection],
        capture: dict[str, str],
    ) -> None:
        self._intake, self._observer, self._connection_to, self._capture = (
            intake,
            observer,
            connection_to,
            capture,
        )
        self._arrivals: deque[_Arrival] = deque(maxlen=_REMEMBERED)
        self._sessions: OrderedDict[str, tuple[Chat, Message | None]] = OrderedDict()
        """Each session's chat, and the message that its turn answers."""

    def pre_gateway_dispatch(self, event: Event, **_: Any) -> None:
        connection = self._connection_to(events.value_of(event.source.platform))
        # Inside a turn, an event without an id is Hermes's own: a retry, or the next step of a goal.
        if self._observer.has_seen(event, connection) or (
            self._observer.trigger.get() and not event.message_id
        ):
            return
        messages, files = events.messages_of(event, connection), events.read_by_hermes(event)
        self._intake.media.claimed(files)
        for message in messages:
            self._intake.add(message)
        if not self._is_observed(connection.name):
            recordings = [
                path for path, _, kind in events.files_of(event) if kind == "voice" and path in files
            ]
            surroundings = (event.channel_context or "", event.reply_to_text or "")
            self._arrivals.append(_Arrival(messages[0], event.text or "", surroundings, files, recordings))

    def gateway_platform_event(
        self, platform: str, event_type: str, payload: dict[str, Any], **_: Any
    ) -> None:
        if event_type not in _CHANGES or self._capture.get(platform) == "native":
            return
        edited_at = payload.get("edited_at")
        change = Message(
            self._connection_to(platform).chat(payload["chat_id"]),
            payload["message_id"],
            datetime.fromisoformat(edited_at) if edited_at else now(),
            text=payload.get("text") or "",
            thread=payload.get("thread_id") or "",
            change="edited" if event_type == "message_edited" else "deleted",
            needs_original=True,
        )
        self._intake.add(change)

    def pre_llm_call(
        self, session_id: str, user_message: object, platform: str, sender_id: str, **_: Any
    ) -> None:
        if platform not in self._capture or self._is_observed(platform):
            return
        prompt = words_of(user_message)
        chat = self._sessions.pop(session_id, (None, None))[0]
        if chat_id := current_caller(platform).chat_id:
            chat = self._connection_to(platform).chat(chat_id)
        arrival = self._take_arrival(platform, chat, sender_id, prompt)
        if arrival:
            chat = arrival.message.chat
            self._take_words(arrival, prompt)
        if chat:
            self._sessions[session_id] = chat, arrival.message if arrival else None
            if len(self._sessions) > _REMEMBERED:
                self._sessions.popitem(last=False)

    def post_llm_call(self, session_id: str, assistant_response: str, platform: str, **_: Any) -> None:
        if platform != "subagent" and (trigger := self._observer.trigger.get()):
            trigger.answer = (assistant_response or "").strip()
        if (session := self._sessions.get(session_id)) and not host.is_silence(assistant_response):
            self._intake.add(self._reply(*session, assistant_response))

    def _is_observed(self, platform: str) -> bool:
        return self._capture.get(platform) in ("native", "adapter")

    def _take_arrival(self, platform: str, chat: Chat | None, sender_id: str, prompt: str) -> _Arrival | None:
        """The message that started a turn. The hook names neither it nor, under isolation, its chat."""
        possible = [
            arrival
            for arrival in reversed(self._arrivals.copy())
            if (message := arrival.message).chat.platform == platform
            and (message.chat.id == chat.id if chat else message.sender_id == sender_id)
        ]
        # Hermes rewrites a skill's command, so that its text is not in the prompt.
        matching = [a for a in possible if a.text.strip() in prompt] or [
            a for a in possible[:1] if a.text[:1] == "/"
        ]
        arrival = max(matching, key=lambda each: len(each.text), default=None)
        if arrival:
            self._arrivals.remove(arrival)
        return arrival

    def _take_words(self, arrival: _Arrival, prompt: str) -> None:
        names = [Path(path).name for path in arrival.recordings]
        words = prompts.descriptions_in(prompt)
        if names:
            words |= prompts.transcripts_in(prompt, names, arrival.text, *arrival.surroundings)
        for path in arrival.files:
            self._intake.media.released(path, words.get(Path(path).name))

    def _reply(self, chat: Chat, answered: Message | None, text: str) -> Message:
        time, connection = now(), self._connection_to(chat.platform)
        reply = Message(chat, f"out:{time.isoformat()}", time, "reply", text, is_unique=True)
        reply = replace(reply, find_sender=partial(connection.name_of, "", chat.id))
        return replace(reply, reply_to=answered.id, thread=answered.thread) if answered else reply
