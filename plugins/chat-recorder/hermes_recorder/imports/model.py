"""What every source of past messages gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ..messages import Chat, Kind
from ..text.model import Reader
from .bundles import Bundle


class Past(NamedTuple):
    """A message as plain values, which can wait on disk for its turn."""

    chat: str
    """A key of the source's ``chats``."""
    id: str
    at: float
    text: str = ""
    sender: str = ""
    sender_id: str = ""
    kind: Kind = "text"
    reply_to: str = ""
    forwarded_from: str = ""
    thread: str = ""
    topic: str = ""
    entities: Sequence[dict[str, Any]] = ()
    file: str = ""
    """Its path in the source's bundle."""
    file_name: str = ""
    duration: str = ""
    description: str = ""
    is_private: bool = False
    added: str = ""
    """The part of the text that the app has written, such as "image omitted"."""


@dataclass(frozen=True)
class PastChat:
    chat: Chat
    has_platform_ids: bool = False
    """Whether its messages have the ids under which they would have been recorded live."""
    may_be: Sequence[str] = ()
    """The ids of recorded chats that are this one if they share their messages with it."""
    is_known_by_title: bool = False


class Source(Protocol):
    name: str
    bundle: Bundle
    chats: dict[str, PastChat]
    """Complete only once ``messages`` has been read to its end."""

    def messages(self, skipped: Counter[str]) -> Iterator[Past]: ...
    def formatting(self, past: Past) -> Reader | None: ...
