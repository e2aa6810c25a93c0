"""A message as the recorder sees it, whichever platform it came from.

The callables are for answers too slow to get on the gateway's loop. The writer's thread calls them.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal, TypeAlias

from ..text import commonmark
from ..text.model import Node, Reader

Kind: TypeAlias = Literal["text", "voice", "image", "video", "file", "location", "reply", "notice", "gap"]
FileEdit: TypeAlias = Literal["", "adds", "replaces"]
Fetch: TypeAlias = Callable[[], Awaitable[bytes]]

LONGEST_TURN = 1800.0
"""Seconds for which a file may queue behind a running turn before Hermes reads it."""


def now() -> datetime:
    return datetime.now(UTC)


def real_title(name: object, chat_id: str) -> str:
    """Adapters give a chat's id where it has no name. Only an id such as #garden will do as one."""
    return str(name or "") if name != chat_id or chat_id.startswith("#") else ""


def kind_of(mime: str) -> Kind:
    kinds: dict[str, Kind] = {"audio": "voice", "image": "image", "video": "video"}
    return kinds.get(mime.partition("/")[0].lower(), "file")


@dataclass(frozen=True)
class Chat:
    platform: str
    id: str
    title: str = ""
    is_direct: bool = False
    parent_id: str = ""
    """The channel of a thread that has a chat id of its own."""
    find_title: Callable[[], str] = field(default=str, compare=False)
    find_aliases: Callable[[], Sequence[str]] = field(default=tuple, compare=False)
    """Other ids and names by which ``exclude_chats`` may know it, or the thread that a message is in."""

    @property
    def address(self) -> str:
        return f"{self.platform}:{self.id}"


@dataclass(frozen=True)
class Attachment:
    name: str = ""
    fetch: Fetch | None = None
    size: int = 0
    """As the platform declares it. 0 is unknown."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """``mxc``, ``media_path``, ``mime`` and the like."""
    has_words: bool = True
    """False for what speech to text and vision cannot read, such as an animated sticker."""
    patience: float = 0.0
    """Seconds to wait for Hermes to read the file, before the recorder has it read."""
    token: str = ""
    """What Hermes's result is known by, where that is not the file's content."""


@dataclass(frozen=True)
class Message:
    chat: Chat
    id: str
    time: datetime
    kind: Kind = "text"
    text: str = ""
    sender_id: str = ""
    sender: str = ""
    reply_to: str = ""
    thread: str = ""
    album: str = ""
    attachment: Attachment | None = None
    change: Literal["", "edited", "deleted"] = ""
    """What happened to the earlier message that ``id`` names."""
    change_id: str = ""
    """The change's own id, on a platform that gives it one."""
    is_unique: bool = False
    """It cannot be a redelivery, so an id that is already in the vault belongs to another message."""
    needs_original: bool = False
    """A change that is recorded only if the vault holds the message that it changes."""
    may_hold_quote: bool = False
    """It may quote a message of the bot's, which may have been confidential."""
    find_sender: Callable[[], str] = str
    is_authorized: Callable[[], bool | None] = lambda: None
    """Whether Hermes admits the sender, or for a notice the person it answers. None is unknown."""
    formatting: Reader | None = None
    """How to read ``text``. By default a person's text is plain, and the bot's is Markdown."""
    forwarded_from: str = ""
    forwarded_from_id: str = ""
    quote: str = ""
    """The part of ``reply_to`` that the sender picked out."""
    reply_sender: str = ""
    topic: str = ""
    """The name of ``thread``."""
    subject: str = ""
    cc: tuple[str, ...] = ()
    is_live: bool = False
    """An edit that only says where a live location has moved to."""
    names_any_version: bool = False
    """``reply_to``, and the ``id`` of a change, may be those of an edit of the message that is meant."""
    from_edit: FileEdit = ""
    """It is a file of the message ``album`` as an edit has left it, which the vault may hold already."""
    files_left: str | None = None
    """For an edit that can take files away: the ids of those that the message still has, with spaces."""
    removes: str = ""
    """Likewise, those that it has taken away."""
    is_disappearing: bool = False
    """It was sent with a timer, or to be viewed once."""

    @cached_property
    def content(self) -> Node:
        read = self.formatting or (commonmark.read if self.is_outbound else str)
        return read(self.text)

    @property
    def is_outbound(self) -> bool:
        return self.kind in ("reply", "notice")


@dataclass(frozen=True)
class Words:
    """What speech to text or vision made of a file."""

    text: str = ""
    """A transcript or a description."""
    ocr: str = ""
    failure: str = ""
