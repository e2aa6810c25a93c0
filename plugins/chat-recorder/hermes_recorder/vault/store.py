"""The vault: where a message goes, and whether it is there already."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from .._shared.files import locked
from ..messages import Chat, Message
from . import continuations, markup, notes, sections
from .folders import Folders, make_folder
from .notes import Note
from .sections import Outcome, Section

_OPEN_NOTES = 512
# Some platforms stamp a redelivery with the time at which it arrives, so it may fall on a later day.
_NOTES_RECALLED = 3


@dataclass(frozen=True)
class Place:
    """Where a section is."""

    note: Path
    block_id: str


class Vault:
    """For one thread. Other threads and processes may each have their own on the same folder."""

    def __init__(self, root: Path, *, is_flat: bool = False) -> None:
        self.root, self.is_flat = root, is_flat
        self._folders = Folders(root)
        self._notes: OrderedDict[Path, Note] = OrderedDict()
        self._listing = lru_cache(_OPEN_NOTES)(lambda folder, _: notes.day_notes(folder)[:_NOTES_RECALLED])

    def add(
        self,
        message: Message,
        *,
        stage: str,
        closing: str = "",
        override: str = "",
        may_inherit: bool = True,
        rewrite_limit: float = math.inf,
    ) -> Place | None:
        """Append a message, unless it is there. A known id with new text is added as an edit.

        In a note of ``rewrite_limit`` bytes or more, a pending section is continued instead of filled in.
        """
        chat, day = message.chat, message.time.date().isoformat()
        with self._lock():
            folder = (
                self.root if self.is_flat else self._folders.claim(chat, override, may_inherit=may_inherit)
            )
            note = self._note(folder / f"{day}.md")
            newest = self._listing(folder, folder.stat().st_mtime_ns)
            recent = [self._note(path) for path in sorted({note.path, *newest})]
            for each in recent:
                each.refresh()
            if (new := _as_news(message, recent)) is None:
                return None
            if new.change:
                stage, closing = new.change, ""
            block_id = sections.block_id_of(new)
            if closing == markup.PLACEHOLDER and note.size >= rewrite_limit:
                closing = continuations.link_from(block_id)
            if note.is_empty:
                self._listing.cache_clear()  # A folder's time can be too coarse to show the new note.
            names_chat = note.is_empty or note.address == chat.address
            note.append(
                sections.render(new, block_id, stage=stage, closing=closing, with_chat=not names_chat),
                sections.frontmatter(replace(chat, title=override or chat.title), day),
            )
        return None if new.change else Place(note.path, block_id)

    def complete(self, place: Place, outcome: Outcome) -> None:
        with self._lock():
            self._note(place.note).complete(place.block_id, outcome)

    def find(self, chat: Chat, message_id: str) -> Section | None:
        """A message's section, however old."""
        with self._lock():
            folder = self.root if self.is_flat else self._folders.find(chat)
        key = sections.key_of(chat, message_id)
        for path in notes.day_notes(folder) if folder else ():
            text = notes.read(path)
            if f"^{key}-" in text or f":{message_id} -->" in text:
                for section in sections.parse(text):
                    if section.block_id.startswith(key) if section.block_id else section.id == message_id:
                        return section
        return None

    def unfinished(self, platform: str) -> Iterator[tuple[Place, Section]]:
        """The pending sections in the newest notes of a platform's chats."""
        for folder in [self.root] if self.is_flat else self.root.glob(f"{platform}/*"):
            for path in notes.day_notes(folder)[:_NOTES_RECALLED]:
                text = notes.read(path)
                owner = sections.address_in_frontmatter(text)
                for section in continuations.pending_in(text):
                    if section.fields.get("chat", owner).startswith(f"{platform}:"):
                        yield Place(path, section.block_id), section

    def settle(self) -> None:
        """Sync what was appended, and put back what an editor has saved over."""
        for note in self._notes.values():
            if note.needs_watching:
                with self._lock():
                    note.refresh()
            note.settle()

    def _lock(self) -> AbstractContextManager[None]:
        if not self.root.is_dir():
            make_folder(self.root)
        return locked(self.root / ".chat-recorder.lock")

    def _note(self, path: Path) -> Note:
        if path not in self._notes:
            self._notes[path] = Note(path)
            if len(self._notes) > _OPEN_NOTES:
                self._notes.popitem(last=False)[1].settle()
        self._notes.move_to_end(path)
        return self._notes[path]


def _as_news(message: Message, recent: list[Note]) -> Message | None:
    """The message as it should be recorded after what ``recent`` holds, or None for a redelivery."""

    def recorded(message_id: str) -> list[str]:
        key = sections.key_of(message.chat, message_id)
        return [block_id for note in recent for block_id in note.block_ids(key)]

    if message.is_unique:
        message_id, repeat = message.id, 1
        while recorded(message_id):
            repeat += 1
            message_id = f"{message.id}:{repeat}"
        return replace(message, id=message_id)
    earlier, block_id = recorded(message.id), sections.block_id_of(message)
    version, *versions = (each.split("-")[1] for each in (block_id, *earlier))
    if message.change:
        is_unchanged = message.change == "edited" and versions[-1:] == [version]
        return None if block_id in earlier or is_unchanged else message
    if version in versions or any(_original_has(note, message) for note in recent):
        return None
    # Its edit can arrive before a message does.
    has_first_version = any(each.count("-") == 1 for each in earlier)
    return replace(message, change="edited", attachment=None) if has_first_version else message


def _original_has(note: Note, message: Message) -> bool:
    # The original plugin let chats share a note, so an id alone proves nothing.
    section = note.originals.get(message.id)
    if section is None or section.is_pending or section.kind != message.kind:
        return False
    return message.kind != "text" or message.text.strip() in section.text
