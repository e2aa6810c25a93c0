"""What the vault holds of one chat, in the form in which a source's messages are compared with it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from urllib.parse import unquote

from ..messages import Chat
from ..vault import Vault, continuations, entries, notes, sections
from ..vault.entries import Entry
from ..vault.sections import Section
from . import wording
from .staging import Known
from .wording import Wording

_CHANGES = ("edited", "deleted")


def moment(time: datetime, zone: tzinfo | None) -> float:
    """The original plugin named a note by the local day, but wrote the time in UTC."""
    if time.tzinfo:
        return time.timestamp()
    utc = time.replace(tzinfo=UTC)
    return utc.timestamp() + (time.date() - utc.astimezone(zone).date()).total_seconds()


@dataclass(eq=False)
class Held:
    """A message of the vault, with its later changes."""

    chat: Chat
    note: Path
    entry: Entry
    at: float
    versions: list[Wording]
    changed_at: float
    """0 if it is not known to have been edited."""
    is_deleted: bool
    edits: list[Entry]
    last_file: Entry
    """The message itself, unless an edit has replaced its file."""
    is_taken: bool = False

    @property
    def known(self) -> Known:
        return Known(self.entry.id, self.note.stem, self.entry.block_id, self.entry.sender)

    @property
    def source(self) -> str:
        """Empty if it was recorded live."""
        return self.entry.fields.get("imported", "")

    @property
    def sender_id(self) -> str:
        return self.entry.fields.get("sender_id", "")

    @property
    def is_outbound(self) -> bool:
        return self.entry.kind in ("reply", "notice")


class Holdings:
    """The notes that a chat had when its import began."""

    def __init__(self, vault: Vault, chat: Chat, zone: tzinfo | None) -> None:
        self.chat, self._zone = chat, zone
        self.notes: dict[str, list[Path]] = defaultdict(list)
        for path in reversed(vault.notes_of(chat)):
            self.notes[path.stem].append(path)
        self.senders: dict[str, set[str]] = defaultdict(set)
        """By source."""
        self._changes: dict[str, list[Entry]] = defaultdict(list)
        self._last_files: dict[str, Entry] = {}

    def scan(self) -> Iterator[tuple[Known, Section]]:
        """Every message, in one quick pass. Only after it does ``on`` know of edits and deletions."""
        self._changes.clear()
        for day, paths in self.notes.items():
            for section in (section for path in paths for section in self._sections(path)):
                fields = section.fields
                if "replaces" in fields:
                    self._last_files[fields["replaces"]] = entries.entry_of(section, day)
                if section.stage in _CHANGES:
                    self._changes[fields.get("edits") or fields.get("deletes", "")].append(
                        entries.entry_of(section, day)
                    )
                elif section.stage != "gap" and not section.id.endswith(continuations.ID_SUFFIX):
                    self.senders[fields.get("imported", "")].add(section.sender)
                    yield Known(unquote(section.id), day, section.block_id, section.sender), section

    def is_deleted(self, message_id: str) -> bool:
        return any(each.stage == "deleted" for each in self._changes.get(message_id, ()))

    def on(self, day: str) -> list[Held]:
        found = []
        for path in self.notes.get(day, ()):
            read = entries.of(self._sections(path), day)
            for entry in read:
                if entry.stage not in (*_CHANGES, "gap"):
                    found.append(self._held(path, entry))
        return found

    def _sections(self, path: Path) -> Iterator[Section]:
        note = notes.read(path)
        owner = sections.address_in_frontmatter(note) or self.chat.address
        own = (each for each in sections.parse(note) if each.fields.get("chat", owner) == self.chat.address)
        return (each for each in own if each.is_whole)

    def _held(self, path: Path, entry: Entry) -> Held:
        edits = [each for each in self._changes.get(entry.id, ()) if each.stage == "edited"]
        versions = [
            wording.of(each.text, entry.kind, each.fields.get("imported", "")) for each in (entry, *edits)
        ]
        times = [moment(each.time, self._zone) for each in edits]
        times += [float(edited)] if (edited := entry.fields.get("edited", "")).isdecimal() else []
        is_deleted = versions[0].is_deleted or self.is_deleted(entry.id)
        return Held(
            self.chat,
            path,
            entry,
            moment(entry.time, self._zone),
            versions,
            max(times, default=0),
            is_deleted,
            edits,
            self._last_files.get(entry.id, entry),
        )
