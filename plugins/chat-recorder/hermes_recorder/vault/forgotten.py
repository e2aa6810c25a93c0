"""What the owner has had forgotten, so that no redelivery, history or import brings it back.

The file holds digests, and no name or id.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from .._shared.hermes.caller import identity
from .._shared.storage.files import write_atomically
from .._shared.storage.state import StateFile, Unreadable
from .._shared.text.folding import words
from ..messages import Chat, Message
from ..text.model import plain
from . import markup, names, sections

_ZONES_APART = 27 * 3600
FILE = "forgotten.json"


def chat_mark(address: str) -> str:
    return sections.digest("chat", address, length=16)


def title_mark(platform: str, title: str) -> str:
    """A phone's export knows a chat by its title alone."""
    return sections.digest("title", platform, names.loose(markup.name(title)), length=16)


def id_mark(platform: str, sender_id: str) -> str:
    return sections.digest("id", identity(platform, sender_id), length=16)


def name_mark(name: str, platform: str = "") -> str:
    """Without a platform, it is that name on any."""
    return sections.digest("name", platform, names.loose(markup.name(name)), length=16)


def text_mark(text: str) -> str:
    """An export has ids of its own, and its time may be in another zone."""
    return sections.digest("text", *words(text), length=16)


@dataclass(frozen=True)
class Rule:
    """Covers what was sent before ``until`` in one of the chats, by one of the people. Empty means all."""

    until: float
    chats: tuple[str, ...] = ()
    people: tuple[str, ...] = ()

    def concerns(self, chat: Chat) -> bool:
        if not self.chats:
            return True
        marks = [chat_mark(f"{chat.platform}:{each}") for each in (chat.id, chat.parent_id) if each]
        return any(mark in self.chats for mark in (*marks, title_mark(chat.platform, chat.title)))

    def names(self, message: Message) -> bool:
        """An export may give a phone number where a name would stand."""
        if not self.people:
            return True
        platform = message.chat.platform
        marks = [id_mark(platform, each) for each in (message.sender_id, message.sender) if each]
        marks += [id_mark(platform, message.forwarded_from_id)]
        for name in filter(None, (message.sender, message.forwarded_from)):
            marks += [name_mark(name), name_mark(name, platform)]
        return any(mark in self.people for mark in marks)

    def covers(self, message: Message) -> bool:
        return message.time.timestamp() < self.until and self.concerns(message.chat) and self.names(message)


@dataclass(frozen=True)
class Single:
    """One message, by its section's key and by its words."""

    chat: str
    key: str
    text: str
    at: float


class _Stored(BaseModel):
    version: Literal[1, 2] = 2
    rules: list[Rule] = []
    singles: list[Single] = []


@dataclass
class Forgotten:
    rules: tuple[Rule, ...] = ()
    singles: tuple[Single, ...] = ()
    is_damaged: bool = False
    _keys: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._keys = {single.key for single in self.singles}

    def __bool__(self) -> bool:
        return bool(self.rules or self.singles)

    @classmethod
    def read(cls, data: Path | None) -> "Forgotten":
        """A damaged file counts as forgetting all that came before it was last written."""
        if data is None:
            return cls()
        try:
            stored = StateFile(data / FILE, _Stored).read()
        except Unreadable:
            return cls((Rule((data / FILE).stat().st_mtime),), is_damaged=True)
        return cls(tuple(stored.rules), tuple(stored.singles))

    def save(self, data: Path, rules: Iterable[Rule], singles: Iterable[Single]) -> None:
        stored = _Stored(rules=[*self.rules, *rules], singles=[*dict.fromkeys((*self.singles, *singles))])
        write_atomically(data / FILE, stored.model_dump_json().encode())

    def covers(self, message: Message) -> bool:
        return any(rule.covers(message) for rule in self.rules) or (
            bool(self.singles) and self._lists(message)
        )

    def concerns(self, chat: Chat) -> bool:
        """Whether anything of a chat may have been forgotten."""
        mark = chat_mark(chat.address)
        return any(rule.concerns(chat) for rule in self.rules) or any(
            each.chat == mark for each in self.singles
        )

    def may_cover_earlier(self, message: Message) -> bool:
        """Whether an earlier message of the same sender in the same chat may have been forgotten."""
        return any(rule.concerns(message.chat) and rule.names(message) for rule in self.rules)

    def has_one_at(self, chat: Chat, at: float) -> bool:
        """Whether a single message of that minute was forgotten."""
        mark = chat_mark(chat.address)
        return any(each.chat == mark and each.at // 60 == at // 60 for each in self.singles)

    def _lists(self, message: Message) -> bool:
        if sections.key_of(message.chat, message.id) in self._keys and not message.is_unique:
            return True
        at = message.time.timestamp()
        near = {each.text for each in self.singles if _is_same_time(each.at, at)}
        return bool(near and message.text) and text_mark(plain(message.content)) in near


def _is_same_time(one: float, other: float) -> bool:
    """Only an export, which counts whole minutes, can give a later time. What is said anew is kept."""
    return one - _ZONES_APART < other <= one + 1 or (
        0 < other - one < _ZONES_APART and other % 60 == 0 and (other - one // 60 * 60) % 900 == 0
    )
