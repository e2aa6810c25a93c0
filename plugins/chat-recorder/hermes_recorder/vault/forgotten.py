"""What the owner has had forgotten, so that no redelivery, history or import brings it back.

The file holds digests, and no name or id.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from .._shared.hermes.caller import identity
from .._shared.storage.files import write_atomically
from ..messages import Chat, Message
from . import markup, names, sections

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
        for name in filter(None, (message.sender, message.forwarded_from)):
            marks += [name_mark(name), name_mark(name, platform)]
        return any(mark in self.people for mark in marks)

    def covers(self, message: Message) -> bool:
        return message.time.timestamp() < self.until and self.concerns(message.chat) and self.names(message)


@dataclass(frozen=True)
class Forgotten:
    rules: tuple[Rule, ...] = ()
    is_damaged: bool = False

    @classmethod
    def read(cls, data: Path | None) -> "Forgotten":
        """A damaged file counts as forgetting all that came before it was last written."""
        if data is None or not (data / FILE).exists():
            return cls()
        try:
            found = json.loads((data / FILE).read_bytes())["rules"]
            return cls(tuple(Rule(float(r["until"]), tuple(r["chats"]), tuple(r["people"])) for r in found))
        except (ValueError, KeyError, TypeError):
            return cls((Rule((data / FILE).stat().st_mtime),), is_damaged=True)

    def save(self, data: Path, more: Iterable[Rule]) -> None:
        rules = [asdict(rule) for rule in (*self.rules, *more)]
        write_atomically(data / FILE, json.dumps({"version": 1, "rules": rules}).encode())

    def covers(self, message: Message) -> bool:
        return any(rule.covers(message) for rule in self.rules)

    def concerns(self, chat: Chat) -> bool:
        """Whether anything of a chat may have been forgotten."""
        return any(rule.concerns(chat) for rule in self.rules)

    def may_cover_earlier(self, message: Message) -> bool:
        """Whether an earlier message of the same sender in the same chat may have been forgotten."""
        return any(rule.concerns(message.chat) and rule.names(message) for rule in self.rules)
