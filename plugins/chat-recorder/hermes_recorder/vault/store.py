"""The vault: where a message goes, and whether it is there already."""

import math
from collections import OrderedDict
from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from .._shared.hermes.caller import identity, spellings
from .._shared.storage.files import locked
from ..messages import Chat, Message, privacy, real_title
from . import conflicts, continuations, forgotten, markup, notes, sections
from .folders import Folders, make_folder
from .forgotten import Forgotten
from .journal import Journals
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
    """For one thread. Other threads and processes may each have their own on the same folder.

    ``data`` is the plugin's data folder, which holds the journal and what was forgotten.
    """

    def __init__(self, root: Path, *, is_flat: bool = False, data: Path | None = None) -> None:
        self.root, self.is_flat, self.data = root, is_flat, data
        self.journals = Journals(root, data)
        self._forgotten = lru_cache(1)(lambda _: Forgotten.read(data))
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
        may_inherit: Callable[[], bool] = lambda: True,
        rewrite_limit: float = math.inf,
    ) -> Place | None:
        """Append a message, unless it is there. A known id with new text is added as an edit.

        In a note of ``rewrite_limit`` bytes or more, a pending section is continued instead of filled in.
        """
        chat, day = message.chat, message.time.date().isoformat()
        with self.lock():
            if self._is_forgotten(message):
                return None
            note = self._note(self.note_path(chat, day, override=override, may_inherit=may_inherit))
            recent = self._recent(chat, note.path)
            if message.is_live:
                if moving := self._place_of(chat, message.id, recent):
                    self._note(moving.note).revise(
                        moving.block_id, lambda text: sections.moved(text, message)
                    )
                    return None
                message = replace(message, change="", is_live=False)
            if (new := _as_news(message, recent)) is None:
                return None
            answered = self._place_of(chat, new.reply_to, recent) if new.reply_to else None
            if new.change:
                stage, closing = new.change, ""
            block_id = sections.block_id_of(new)
            if closing == markup.PLACEHOLDER and note.size >= rewrite_limit:
                closing = continuations.link_from(block_id)
            if note.is_empty:
                self._listing.cache_clear()  # A folder's time can be too coarse to show the new note.
            names_chat = note.is_empty or note.address == chat.address
            note.append(
                sections.render(
                    new,
                    block_id,
                    stage=stage,
                    closing=closing,
                    with_chat=not names_chat,
                    answered=(answered.note.stem, answered.block_id)
                    if answered and answered.note.parent == note.path.parent
                    else None,
                ),
                sections.frontmatter(replace(chat, title=override or chat.title), day),
            )
        return None if new.change else Place(note.path, block_id)

    def note_path(
        self, chat: Chat, day: str, *, override: str = "", may_inherit: Callable[[], bool] = lambda: True
    ) -> Path:
        """Where a chat's day belongs. It makes the folder, so hold the lock.

        A flat vault may be a folder of the user's own notes. A day that has one goes into the chat's folder.
        """
        if self.is_flat:
            note = self._note(self.root / f"{day}.md")
            note.refresh()
            if not note.is_foreign:
                return note.path
        return self._folders.claim(chat, override, may_inherit=may_inherit) / f"{day}.md"

    def notes_of(self, chat: Chat) -> list[Path]:
        """The notes that may hold a chat's messages, newest first."""
        paths = (path for folder in self._folders_of(chat) for path in notes.day_notes(folder))
        return sorted(paths, key=lambda path: path.name, reverse=True)

    def title_of(self, chat: Chat) -> str | None:
        """A chat's title as its notes last had it, or None if the vault holds nothing of the chat."""
        for path in self.notes_of(chat):
            text = notes.read(path)
            if sections.address_in_frontmatter(text) == chat.address:
                return real_title(sections.properties(text).get("chat"), chat.id)
            if path.parent != self.root or f"**chat:** {markup.token(chat.address)}\n" in text:
                return ""
        return None

    def as_known(self, chat: Chat) -> Chat:
        """WhatsApp moves a person's chat from their number to a linked id. Here it keeps its first id."""
        if chat.platform != "whatsapp" or self._folders.find(chat):
            return chat
        ids = sorted(each.partition(":")[2] for each in spellings(identity(chat.platform, chat.id)))
        others = (replace(chat, id=each if "@" in each else f"{each}@s.whatsapp.net") for each in ids)
        return next(filter(self._folders.find, others), chat)

    def folder_names(self, chat: Chat) -> list[str]:
        return [folder.name for folder in self._folders_of(chat) if folder != self.root]

    def forgotten(self) -> Forgotten:
        return self._forgotten(self.data and notes.signature_of(self.data / forgotten.FILE))

    def complete(self, place: Place, outcome: Outcome) -> None:
        with self.lock():
            note = self._note(place.note)
            note.complete(place.block_id, outcome)
            is_gone = not note.block_ids(place.block_id.partition("-")[0])
            if is_gone and outcome.copy and self.forgotten():  # It was forgotten during its download.
                (place.note.parent / outcome.copy).unlink(missing_ok=True)

    def find(self, chat: Chat, message_id: str) -> Section | None:
        """A message's section, however old."""
        with self.lock():
            found = self._locate(chat, message_id)
        return found[1] if found else None

    def sections_under(self, chat: Chat, message_id: str) -> list[Section]:
        """The sections that bear an id or extend it, from the newest back to the one that bears it."""
        anchor, found = markup.token(message_id), list[Section]()
        with self.lock():
            for path in self.notes_of(chat):
                if f"<!-- event:{anchor}" in (text := notes.read(path)):
                    owner = sections.address_in_frontmatter(text)
                    for section in reversed(list(sections.parse(text))):
                        is_ours = section.fields.get("chat", owner) == chat.address
                        if is_ours and f"{section.id}:".startswith(f"{anchor}:"):
                            found.append(section)
                            if section.id == anchor:
                                return found
        return found

    def unfinished(self, platform: str) -> Iterator[tuple[Place, Section]]:
        """The pending sections in the newest notes of a platform's chats, and in any written lately."""
        folders = [*([self.root] if self.is_flat else []), *self.root.glob(f"{platform}/*")]
        newest = (path for folder in folders for path in notes.day_notes(folder)[:_NOTES_RECALLED])
        for path in sorted({*newest, *(path for path in self.journals.notes() if path.parent in folders)}):
            text = notes.read(path)
            owner = sections.address_in_frontmatter(text)
            for section in continuations.pending_in(text):
                if section.fields.get("chat", owner).startswith(f"{platform}:"):
                    yield Place(path, section.block_id), section

    def recover(self) -> int:
        """Put back what editors and sync tools have removed since the last run.

        Returns how many sections stood only in a conflict copy.
        """
        merged = 0
        for path in self.journals.notes():
            with self.lock():
                note = self._note(path)
                note.watch()
                note.refresh()
        for copy, path in conflicts.copies_in(self.root):
            with self.lock():
                note = self._note(path)
                note.refresh()
                frontmatter = notes.read(copy).partition("<!-- event:")[0]
                for section in () if note.is_foreign and not note.is_empty else self.only_in_copy(copy, path):
                    note.append(section.text, frontmatter)
                    merged += 1
        self.sync()
        return merged

    def only_in_copy(self, copy: Path, path: Path) -> list[Section]:
        """The sections of a conflict copy that belong in its note, and are not there."""
        owner = sections.address_in_frontmatter(notes.read(copy))
        return [
            section for section in conflicts.only_in(copy, path) if not self._was_forgotten(section, owner)
        ]

    def settle(self) -> None:
        """Put back what an editor has saved over, and sync what was appended."""
        for note in list(self._notes.values()):
            if note.needs_watching:
                with self.lock():
                    note.refresh()
        self.sync()

    def sync(self) -> None:
        for note in self._notes.values():
            note.settle()

    def lock(self) -> AbstractContextManager[None]:
        """Keeps other threads and processes from writing. It cannot be taken twice."""
        if not self.root.is_dir():
            make_folder(self.root)
        return locked(self.root / ".chat-recorder.lock")

    def _folders_of(self, chat: Chat) -> list[Path]:
        own = self._folders.find(chat)
        return [*([self.root] if self.is_flat else []), *([own] if own else [])]

    def _recent(self, chat: Chat, path: Path) -> list[Note]:
        """A day's note and the chat's newest, as they are now, oldest first."""
        paths = {path}
        for folder in self._folders_of(chat) if self.is_flat else [path.parent]:
            paths.update(self._listing(folder, folder.stat().st_mtime_ns))
        recent = [self._note(each) for each in sorted(paths, key=lambda each: each.name)]
        for note in recent:
            note.refresh()
        return recent

    def _place_of(self, chat: Chat, message_id: str, recent: list[Note]) -> Place | None:
        """Where a message's first version is, if it has a block id."""
        key = sections.key_of(chat, message_id)
        for note in recent:
            if first := next((each for each in note.block_ids(key) if each.count("-") == 1), None):
                return Place(note.path, first)
        found = self._locate(chat, message_id, skipping={note.path for note in recent})
        return Place(found[0], found[1].block_id) if found and found[1].block_id else None

    def _locate(
        self, chat: Chat, message_id: str, skipping: Container[Path] = ()
    ) -> tuple[Path, Section] | None:
        """A message's section in the newest note that has one, be it that of an edit."""
        key = sections.key_of(chat, message_id)
        for path in self.notes_of(chat):
            text = "" if path in skipping else notes.read(path)
            if f"^{key}-" in text or f":{message_id} -->" in text:
                for section in sections.parse(text):
                    if section.block_id.startswith(key) if section.block_id else section.id == message_id:
                        return path, section
        return None

    def _is_forgotten(self, message: Message) -> bool:
        """An edit would bring a forgotten message's words back, though it is new itself."""
        gone = self.forgotten()
        is_doubtful = message.change and gone.may_cover_earlier(message)
        return gone.covers(message) or bool(is_doubtful and not self._locate(message.chat, message.id))

    def _was_forgotten(self, section: Section, owner: str) -> bool:
        fields = section.fields
        try:
            time = datetime.fromisoformat(fields["at"])
        except (KeyError, ValueError):
            return bool(self.forgotten().rules)
        platform, _, chat_id = fields.get("chat", owner).partition(":")
        message = Message(
            Chat(platform, chat_id),
            section.id,
            time,
            sender_id=fields.get("sender_id", ""),
            sender=section.sender,
            forwarded_from=fields.get("forwarded_from", ""),
            forwarded_from_id=fields.get("forwarded_from_id", ""),
        )
        return self.forgotten().covers(message)

    def _note(self, path: Path) -> Note:
        if path not in self._notes:
            self._notes[path] = Note(path, self.journals.of(path))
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
    earlier, concealed = recorded(message.id), privacy.withheld(message)
    # What showed that it was private, such as the command before it, may not have come again with it.
    if earlier and message.text and sections.block_id_of(replace(concealed, change="")) in earlier:
        message = concealed
    block_id = sections.block_id_of(message)
    version, *versions = (each.split("-")[1] for each in (block_id, *earlier))
    if message.change:
        is_unchanged = message.change == "edited" and versions[-1:] == [version] and not message.removes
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
