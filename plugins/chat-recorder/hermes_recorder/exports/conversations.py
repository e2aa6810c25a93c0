"""The vault's chats, and the notes of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from ..messages import Chat
from ..vault import entries, folders, notes, sections
from ..vault.sections import Section

_OTHER_CHAT = re.compile(r"^\*\*chat:\*\* (\S+)", re.MULTILINE)


@dataclass
class Conversation:
    chat: Chat
    """Its id is empty if only the original plugin has recorded it."""
    notes: list[Path] = field(default_factory=list)
    folder: str = ""
    shared: set[Path] = field(default_factory=set)

    def days(self) -> Iterator[tuple[Path, list[Section]]]:
        for path in sorted({*self.notes, *self.shared}, key=lambda each: each.name):
            text = notes.read(path)
            owner = sections.address_in_frontmatter(text) or ":"
            # Only the notes of a flat vault are shared between chats.
            is_shared = path in self.shared
            yield (
                path,
                [
                    s
                    for s in sections.parse(text)
                    if not is_shared or s.fields.get("chat", owner) == self.chat.address
                ],
            )


def all_in(root: Path) -> list[Conversation]:
    found: dict[str, Conversation] = {}
    for folder in sorted(root.glob("[!.]*/*/")):
        if paths := notes.day_notes(folder):
            named = next(filter(None, (entries.chat_of(notes.read(path)) for path in paths[:10])), None)
            chat_id = folders.owner_of(folder).partition(":")[2]
            chat = named or Chat(folder.parent.name, chat_id, folder.name.replace("-", " "))
            found.setdefault(
                chat.address if chat.id else str(folder), Conversation(chat, [], folder.name)
            ).notes += paths
    for path in notes.day_notes(root):
        text = notes.read(path)
        chats = [entries.chat_of(text) or Chat("", "", "Chat")]
        chats += (Chat(*unquote(address).partition(":")[::2]) for address in set(_OTHER_CHAT.findall(text)))
        for chat in chats:
            conversation = found.setdefault(chat.address, Conversation(chat))
            conversation.chat = conversation.chat if conversation.chat.title else chat
            conversation.shared.add(path)
    return list(found.values())
