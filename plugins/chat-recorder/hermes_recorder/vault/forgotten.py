"""What the owner has had forgotten, so that no redelivery, history or import brings it back.

The file holds digests, and no name or id.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from .._shared.files import write_atomically
from ..messages import Message
from . import markup, names, sections

FILE = "forgotten.json"


def chat_mark(address: str) -> str:
    return sections.digest("chat", address, length=16)


def id_mark(platform: str, sender_id: str) -> str:
    return sections.digest("id", platform, sender_id.removeprefix("+").casefold(), length=16)


def name_mark(name: str, platform: str = "") -> str:
    """Without a platform, it is that name on any."""
    return sections.digest("name", platform, names.loose(markup.name(name)), length=16)


@dataclass(frozen=True)
class Rule:
    """Covers what was sent before ``until`` in one of the chats, by one of the people. None means all."""

    until: float
    chats: tuple[str, ...] = ()
    people: tuple[str, ...] = ()

    def concerns(self, address: str) -> bool:
        return not self.chats or chat_mark(address) in self.chats

    def names(self, platform: str, sender_id: str, sender: str) -> bool:
        marks = (id_mark(platform, sender_id), name_mark(sender), name_mark(sender, platform))
        return not self.people or any(mark in self.people for mark in marks)

    def covers(self, address: str, sender_id: str, sender: str, time: datetime) -> bool:
        is_early = time.timestamp() < self.until
        return (
            is_early and self.concerns(address) and self.names(address.partition(":")[0], sender_id, sender)
        )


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
        about = message.chat.address, message.sender_id, message.sender, message.time
        return any(rule.covers(*about) for rule in self.rules)

    def concerns(self, address: str) -> bool:
        """Whether anything of a chat may have been forgotten."""
        return any(rule.concerns(address) for rule in self.rules)

    def may_cover_earlier(self, message: Message) -> bool:
        """Whether an earlier message of the same sender in the same chat may have been forgotten."""
        chat = message.chat
        return any(
            rule.concerns(chat.address) and rule.names(chat.platform, message.sender_id, message.sender)
            for rule in self.rules
        )
