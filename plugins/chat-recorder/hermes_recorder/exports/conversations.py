"""The vault's chats, each as a run of messages with their edits and the messages that they answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from ..messages import Chat
from ..vault import entries, folders, notes, sections
from ..vault.entries import Entry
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


@dataclass(frozen=True)
class Said:
    entry: Entry
    note: Path
    edits: list[Entry]
    is_deleted: bool

    @property
    def latest(self) -> Entry:
        return self.edits[-1] if self.edits else self.entry


class Reading:
    """One pass finds what later messages say of earlier ones, and a second yields the messages."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self.answered: set[str] = set()
        self.people: set[str] = set()
        self._changes: dict[str, list[Entry]] = defaultdict(list)
        for path, found in conversation.days():
            for section in found:
                self.answered.add(section.fields.get("reply_to", ""))
                if target := _target(section):
                    self._changes[target].append(entries.entry_of(section, path.stem))
                elif section.stage not in ("sent", "gap"):
                    self.people.add(section.sender)

    def __iter__(self) -> Iterator[Said]:
        absorbed = set()
        for path, found in self._conversation.days():
            for entry in entries.of(found, path.stem):
                target = _target(entry.section)
                # An edit of a message that the vault lacks stands in for that message.
                if target in absorbed or entry.stage == "deleted":
                    continue
                changes = self._changes.pop(target or entry.id, [])
                absorbed |= {target or entry.id} if changes else set()
                edits = [each for each in changes if each.stage == "edited" and each.section != entry.section]
                yield Said(entry, path, edits, any(each.stage == "deleted" for each in changes))


def _target(section: Section) -> str:
    return section.fields.get("edits") or section.fields.get("deletes") or ""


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
