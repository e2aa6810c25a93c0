"""The vault's part in ``/forget``, and in sealing a letter."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from .._shared.forgetting.keepers import Sought, Trace
from .._shared.hermes.caller import Caller
from ..messages import Chat
from ..people import links
from ..people.persons import People
from ..recording import spooled
from ..recording.spool import waiting_in
from ..search.catalog import Catalog
from ..search.directory import View
from ..vault import Vault, entries, forgotten, notes, sections
from ..vault.entries import Entry
from ..vault.forgotten import Single
from ..vault.sections import Section
from .reading import Held, Reader, day_of
from .removal import Removal

_DAY_SECONDS = 24 * 3600


@dataclass(frozen=True)
class _Match:
    trace: Trace
    note: Path | None
    """None while it waits in the spool."""
    single: Single | None
    """None where only a quotation holds the words."""


@dataclass
class _Picked:
    keys: Collection[str]

    def goes(self, held: Held) -> bool:
        return _key(*held.message) in self.keys

    def unquoted(self, held: Held, section: Section) -> str:
        is_quoting = (
            _key(held.chat.address, held.reply_to) in self.keys or _key(*held.message, "quote") in self.keys
        )
        return sections.without_quotation(section.text) if is_quoting else section.text

    def takes_whole(self, address: str) -> bool:
        return False


@dataclass
class VaultKeeper:
    vault: Vault
    catalog: Catalog
    owners: tuple[str, ...]
    refusal: Callable[[Caller], str | None] = field(repr=False)
    _listed: set[str] = field(default_factory=set)

    def find(self, sought: Sought) -> Iterable[Trace]:
        traces = dict.fromkeys(match.trace for match in self._matches(sought, Reader(self.vault.root)))
        self._listed = {trace.key for trace in traces}
        return traces

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        found = list(self._matches(sought, Reader(self.vault.root)))
        matches = [match for match in found if match.trace.key in keys]
        singles = [match.single for match in matches if match.single]
        is_busy = self._remove(dict.fromkeys(match.note for match in matches if match.note), keys, singles)
        remaining = ["exported sites and synced copies of the vault"]
        remaining += ["the vault's Git history"] * (self.vault.root / ".git").exists()
        if late := {match.trace.key for match in found} - self._listed:
            remaining.append(
                f"{len(late)} in the vault that turned up after the list, for which /forget again"
            )
        if not all(match.note for match in matches):
            remaining.append("the recorder's spool, until its fault is mended and the message is dropped")
        return remaining + ["for a few more seconds, the search index's list of single words"] * is_busy

    def drop(self, chat: Chat, message_ids: Collection[str]) -> None:
        """Remove messages of a chat, with their files."""
        keys = [sections.key_of(chat, each) for each in message_ids]
        paths = [
            path for path in self.vault.notes_of(chat) if any(f"^{key}-" in notes.read(path) for key in keys)
        ]
        singles = [Single(forgotten.chat_mark(chat.address), key, "", 0) for key in keys]
        self._remove(paths, [_key(chat.address, each) for each in message_ids], singles)

    def _remove(self, paths: Iterable[Path], keys: Collection[str], singles: list[Single]) -> bool:
        """Returns whether the index is still being rewritten."""

        def save() -> None:
            with self.vault.lock():
                self.vault.forgotten().save(self.catalog.data, (), singles)

        with suppress(OSError):  # It is tried again once there may be room.
            save()
        removal = Removal(self.vault, Reader(self.vault.root), _Picked(keys))
        removal.run(paths, save)
        return self.catalog.purge(removal.cuts, removal.changed)

    def _matches(self, sought: Sought, reader: Reader) -> Iterator[_Match]:
        paths, people = self._candidates(sought, reader)
        found = (
            (path, held, entries.entry_of(section, day_of(path)))
            for path in paths
            for held, section in reader.parse(path, notes.read(path))
            if sought.sentences_in(held.body)
        )
        for path, held, entry in chain(found, self._spooled(sought, reader)):
            at, address = entry.time.timestamp() if entry.time.year > 1970 else 0.0, held.chat.address
            if (
                sought.chat not in ("", address)
                or at < sought.since
                or (people and address in people.others_chats)
            ):
                continue
            person = people.of(held.chat.platform, held.speaker) if people else None
            author = held.speaker.name if person and not (person.is_owner or person.is_agent) else ""
            place = f"the vault's chat {held.chat.title or address}"
            if sought.sentences_in(entry.quote):
                yield _Match(
                    Trace(_key(*held.message, "quote"), f"a quotation in {place}", entry.quote), path, None
                )
            text = "\n".join(
                filter(None, (entry.fields.get("subject", ""), entry.text, entry.words, entry.file_name))
            )
            if not (sought.sentences_in(text) or entry.quote):  # They may stand in a link's address.
                text = sections.END.split(held.body)[0]
            if sought.sentences_in(text):
                single = Single(
                    forgotten.chat_mark(address),
                    sections.key_of(held.chat, held.message[1]),
                    forgotten.text_mark(entry.text),
                    at,
                )
                yield _Match(Trace(_key(*held.message), place, text, author), path, single)

    def _spooled(self, sought: Sought, reader: Reader) -> Iterator[tuple[None, Held, Entry]]:
        for message in map(spooled.load, waiting_in(self.catalog.data / "spool")):
            if sought.sentences_in(message.text) and not self.vault.forgotten().covers(message):
                text = sections.frontmatter(message.chat, "") + sections.render(
                    message, sections.block_id_of(message), stage="received"
                )
                for held, section in reader.parse(self.vault.root / "spool", text):
                    yield None, held, entries.entry_of(section, "")

    def _candidates(self, sought: Sought, reader: Reader) -> tuple[list[Path], People | None]:
        """In the one chat where a letter was drafted, nobody else speaks."""
        if sought.chat:
            first = f"{datetime.fromtimestamp(max(sought.since, _DAY_SECONDS) - _DAY_SECONDS, UTC):%Y-%m-%d}"
            folders = {path.parent for path in self.vault.notes_of(Chat(*sought.chat.partition(":")[::2]))}
            hidden = (path for path in self.vault.root.glob(".*/") if folders)
            found = (note for folder in (*folders, *hidden) for note in notes.copies_under(folder))
            return [note for note in dict.fromkeys(found) if day_of(note) >= first], None
        if (paths := self.catalog.notes_holding(sought.query)) is not None:
            return paths, self.catalog.directory(View(self.owners)).people
        paths = sorted(notes.copies_under(self.vault.root), key=day_of)
        people = People(reader.speakers(paths), links.read(self.catalog.data), self.owners)
        return [
            path for path in paths if any(sought.sentences_in(each.body) for each in reader.held_in(path))
        ], people


def _key(*parts: str) -> str:
    return "\n".join(parts)
