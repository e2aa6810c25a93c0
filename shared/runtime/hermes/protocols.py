"""What we rely on in Hermes's adapters and events, for which Hermes publishes no types."""

from collections.abc import Awaitable, Callable, Coroutine
from datetime import datetime
from enum import Enum
from typing import Any, Protocol, TypeAlias

Json: TypeAlias = dict[str, Any]
Undo: TypeAlias = Callable[[], object]
Client: TypeAlias = Any
"""An object of a platform's own library, which is installed only where that platform is used."""


class Source(Protocol):
    platform: Enum
    chat_id: str
    chat_type: str
    chat_name: str | None
    user_id: str | None
    user_name: str | None
    thread_id: str | None
    parent_chat_id: str | None
    profile: str | None


class Event(Protocol):
    source: Source
    text: str
    message_id: str | None
    message_type: Enum
    raw_message: Client
    media_urls: list[str]
    media_types: list[str]
    timestamp: datetime | None
    internal: bool
    reply_to_message_id: str | None
    reply_to_text: str | None
    channel_context: str | None
    get_command: Callable[[], str | None]


class SendResult(Protocol):
    success: bool
    message_id: str | None
    error: str | None
    error_kind: str | None


class Adapter(Protocol):
    platform: Enum
    config: Any
    gateway_runner: object
    is_connected: bool
    send_path_degraded: bool
    send: Callable[..., Coroutine[Any, Any, SendResult]]
    edit_message: Callable[..., Awaitable[SendResult]]
    get_chat_info: Callable[[str], Awaitable[Json]]
    max_message_length_for_chat: Callable[[str], int]
    rewire_plugin_handlers: Callable[[], None]
    _is_sender_authorized: Callable[[str, str, str], bool | None]
    _event_session_key: Callable[[Event], str]
    _active_sessions: Json
