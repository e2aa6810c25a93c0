"""What forgetting needs to know of each section, read once for each version of a note."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..messages import Chat
from ..people.persons import Speaker, role_of
from ..vault import continuations, entries, notes, sections
from ..vault.folders import owner_of
from ..vault.sections import Section

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Held(NamedTuple):
    chat: Chat
    """In a folder that only the original plugin has written in, its id is the folder's name after a slash."""
    message: tuple[str, str]
    """The chat's address, and the id of the message that the section is, changes or continues."""
    is_message: bool
    speaker: Speaker
    reply_to: str
    author: Speaker | None
    """Of a forwarded message."""
    at: str
    """An ISO time, or only the day, or empty."""
    has_file: bool
    body: str


class Reader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._owners: dict[Path, Chat] = {}
        self._read: dict[Path, tuple[object, list[Held]]] = {}

    def held_in(self, path: Path) -> list[Held]:
        if not self.is_read(path):
            self._read[path] = (
                notes.signature_of(path),
                [held for held, _ in self.parse(path, notes.read(path))],
            )
        return self._read[path][1]

    def is_read(self, path: Path) -> bool:
        """As it is now."""
        return path in self._read and self._read[path][0] == notes.signature_of(path)

    def sections_in(self, path: Path, text: str) -> Iterable[tuple[Held, Section]]:
        """``text`` has just been read, under the vault's lock."""
        if self.is_read(path):
            return zip(self._read[path][1], sections.parse(text), strict=True)
        return self.parse(path, text)

    def speakers(self, paths: Iterable[Path]) -> dict[Chat, dict[Speaker, None]]:
        """Each chat has the last of its titles."""
        chats, speaking = dict[str, Chat](), dict[str, dict[Speaker, None]]()
        for held in (held for path in paths for held in self.held_in(path) if held.is_message):
            address = held.chat.address
            chats[address] = held.chat if held.chat.title else chats.get(address, held.chat)
            speaking.setdefault(address, {})[held.speaker] = None
        return {chats[address]: speakers for address, speakers in speaking.items()}

    def parse(self, path: Path, text: str) -> Iterator[tuple[Held, Section]]:
        own, day = entries.chat_of(text) or self._owner_of(path.parent), day_of(path)
        for section in sections.parse(text):
            fields, chat = section.fields, own
            if fields.get("chat", own.address) != own.address:
                chat = Chat(*fields["chat"].partition(":")[::2])
            message_id = unquote(section.id).removesuffix(continuations.ID_SUFFIX)
            is_continuation = section.id.endswith(continuations.ID_SUFFIX)
            role, author = (
                role_of(section.kind, section.stage, fields.get("imported", "")),
                fields.get("forwarded_from"),
            )
            held = Held(
                chat,
                (chat.address, fields.get("edits") or fields.get("deletes") or message_id),
                not is_continuation and section.stage not in ("gap", "edited", "deleted"),
                Speaker(section.sender, fields.get("sender_id", ""), role),
                fields.get("reply_to", ""),
                Speaker(author, fields.get("forwarded_from_id", ""), "") if author else None,
                fields.get("at") or day,
                "file_name" in fields,
                section.text[len(section.head) :],
            )
            yield held, section

    def _owner_of(self, folder: Path) -> Chat:
        if folder not in self._owners:
            platform, _, chat_id = ("" if folder == self._root else owner_of(folder)).partition(":")
            title = "" if chat_id else folder.name
            self._owners[folder] = Chat(platform or folder.parent.name, chat_id or f"/{folder.name}", title)
        return self._owners[folder]


def day_of(path: Path) -> str:
    return day[0] if (day := _DAY.search(path.name)) else ""
