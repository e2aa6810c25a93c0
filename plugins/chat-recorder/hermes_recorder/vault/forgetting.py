"""Taking a chat, a person or an early time out of the vault, with the files and the quotations."""

import glob
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from .._shared.hermes.caller import identity
from .._shared.storage.files import write_atomically
from ..messages import Chat
from . import conflicts, continuations, entries, forgotten, names, notes, sections
from .folders import owner_of
from .forgotten import Rule
from .sections import Section
from .store import Vault

_CLOCK_ERROR_SECONDS = 60
_QUOTED_LINES = re.compile(r"^(?:\\?>.*\n)+\s*", re.MULTILINE)
_REPLY_TO = re.compile(r"↩ Reply to ((?:\\.|[^\]*·])+)")


@dataclass(frozen=True)
class Wish:
    """All of its parts must hold for a message to go."""

    is_chat: Callable[[Chat, str], bool] | None = None
    """Given a chat and its folder's name."""
    person: str = ""
    before: datetime | None = None


@dataclass(frozen=True)
class _Found:
    note: Path
    chat: Chat
    """In a folder that only the original plugin has written in, its id is the folder's name after a slash."""
    section: Section

    @property
    def id(self) -> str:
        """The message that the section is, changes or continues."""
        fields = self.section.fields
        own = unquote(self.section.id).removesuffix(continuations.ID_SUFFIX)
        return fields.get("edits") or fields.get("deletes") or own

    @property
    def sender_id(self) -> str:
        return self.section.fields.get("sender_id", "")

    @property
    def is_message(self) -> bool:
        is_continuation = self.section.id.endswith(continuations.ID_SUFFIX)
        return not is_continuation and self.section.stage not in ("gap", "edited", "deleted")


@dataclass
class Plan:
    """What a wish would take. Making one changes nothing."""

    vault: Vault
    wish: Wish
    titles: dict[str, str] = field(default_factory=dict)
    """Of the chats that the wish looks at, by address."""
    accounts: dict[tuple[str, str], set[str]] = field(default_factory=dict)
    """The person's platforms and ids, with the names that each has had."""
    messages: Counter[str] = field(default_factory=Counter)
    files: int = 0
    days: set[str] = field(default_factory=set)
    _private_chats: set[str] = field(default_factory=set)
    _titled: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The addresses of all chats in the vault, by the mark of each title that they have had."""
    _names: set[tuple[str, str]] = field(default_factory=set)
    _ids: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _owners: dict[Path, Chat] = field(default_factory=dict)
    _latest: float = 0.0

    def __post_init__(self) -> None:
        self._survey()
        self._mark()

    @property
    def doubts(self) -> list[str]:
        """The chats or accounts that the wish names, where it may have meant only one of them."""
        if self.wish.is_chat and len(self.titles) > 1:
            return sorted(self.titles)
        platforms = Counter(platform for platform, _ in self.accounts)
        return [":".join(account) for account in sorted(self.accounts) if platforms[account[0]] > 1]

    def carry_out(self, now: datetime) -> None:
        """The newest notes go first, so that after a kill the same wish still finds what is left."""
        vault = self.vault
        vault.recover()
        self._mark()
        with vault.lock():
            if vault.data:
                vault.forgotten().save(vault.data, self._rules(now))
        self._mark()  # The gateway may have written more until it learnt of the rules.
        for path in reversed(self._paths()):
            with vault.lock():
                self._purge(path)
        sweep(vault)

    def _paths(self) -> list[Path]:
        copies = (copy for copy, _ in conflicts.copies_in(self.vault.root))
        return sorted([*notes.all_in(self.vault.root), *copies], key=lambda path: path.name)

    def _sections_of(self, path: Path, text: str) -> Iterator[_Found]:
        own = entries.chat_of(text) or self._owner_of(path.parent)
        for section in sections.parse(text):
            platform, _, chat_id = section.fields.get("chat", own.address).partition(":")
            yield _Found(
                path,
                own if (platform, chat_id) == (own.platform, own.id) else Chat(platform, chat_id),
                section,
            )

    def _owner_of(self, folder: Path) -> Chat:
        if folder not in self._owners:
            is_flat = folder == self.vault.root
            platform, _, chat_id = ("" if is_flat else owner_of(folder)).partition(":")
            self._owners[folder] = Chat(platform or folder.parent.name, chat_id or f"/{folder.name}")
        return self._owners[folder]

    def _all(self) -> Iterator[_Found]:
        return (found for path in self._paths() for found in self._sections_of(path, notes.read(path)))

    def _survey(self) -> None:
        """Find out which chats and which accounts are meant."""
        is_chat, wanted = self.wish.is_chat, self.wish.person.strip()
        speakers: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        seen: set[tuple[Chat, Path]] = set()
        for found in self._all():
            chat, folder = found.chat, found.note.parent
            if (chat, folder) not in seen:
                seen.add((chat, folder))
                name = "" if folder == self.vault.root else folder.name
                for title in filter(None, (chat.title, name)):
                    self._titled[forgotten.title_mark(chat.platform, title)].add(chat.address)
                if is_chat is None or is_chat(chat, name):
                    self.titles[chat.address] = chat.title or self.titles.get(chat.address) or name
            if found.is_message and found.section.stage != "sent":
                speakers[chat.address].add((found.sender_id, found.section.sender))
        people = {(address.partition(":")[0], *who) for address in self.titles for who in speakers[address]}
        meant = {
            (platform, id_)
            for platform, id_, name in people
            if wanted and _is_named(wanted, platform, id_, name)
        }
        for platform, sender_id, name in people:
            if sender_id and (platform, sender_id) in meant:
                self.accounts.setdefault((platform, sender_id), set()).add(name)
                self._names.add((platform, names.loose(name)))
        for address, title in self.titles.items() if wanted else ():
            platform, _, chat_id = address.partition(":")
            is_alone = all(self._is_person(platform, *who) for who in speakers[address])
            is_theirs = (platform, chat_id) in self.accounts or self._is_person(platform, "", title)
            if speakers[address] and is_alone and is_theirs:
                self._private_chats.add(address)

    def _is_person(self, platform: str, sender_id: str, name: str) -> bool:
        if sender_id and (platform, sender_id) in self.accounts:
            return True
        is_namesake = (platform, names.loose(name)) in self._names and not sender_id
        return is_namesake or _is_named(self.wish.person.strip(), platform, sender_id, name)

    def _is_meant(self, found: _Found) -> bool:
        wish, chat, section = self.wish, found.chat, found.section
        is_late = wish.before and found.note.name[:10] >= wish.before.date().isoformat()
        if chat.address not in self.titles or is_late:
            return False
        if not wish.person or chat.address in self._private_chats:
            return True
        author = section.fields.get("forwarded_from", "")
        is_own = found.is_message or bool(found.sender_id)
        return (
            section.stage != "sent"
            and is_own
            and self._is_person(chat.platform, found.sender_id, section.sender)
        ) or bool(author and self._is_person(chat.platform, "", author))

    def _goes(self, found: _Found) -> bool:
        ids = self._ids[found.chat.address]
        # Hermes's notices repeat a voice note's words.
        is_echo = found.section.kind == "notice" and found.section.fields.get("reply_to") in ids
        return found.id in ids or is_echo or self._is_meant(found)

    def _mark(self) -> None:
        for found in filter(self._goes, self._all()):
            if found.id not in (ids := self._ids[found.chat.address]):
                ids.add(found.id)
                self.messages[found.chat.address] += found.is_message
                self.files += found.is_message and "file_name" in found.section.fields
                self.days.add(found.note.name[:10])
                with suppress(KeyError, ValueError):
                    self._latest = max(
                        self._latest, datetime.fromisoformat(found.section.fields["at"]).timestamp()
                    )

    def _rules(self, now: datetime) -> Iterator[Rule]:
        wish = self.wish
        # Platforms count in whole seconds, and a message of this very second may be a new one.
        until = max(int(now.timestamp()), min(self._latest + 1, now.timestamp() + _CLOCK_ERROR_SECONDS))
        if wish.before:
            until = min(until, wish.before.timestamp())
        people = [forgotten.id_mark(*account) for account in self.accounts]
        people += [forgotten.name_mark(name, platform) for platform, name in self._names]
        people += [forgotten.name_mark(wish.person)] if wish.person else []
        chats = self._marks_of(set(self.titles)) if wish.is_chat else ()
        if chats or not wish.is_chat:
            yield Rule(until, chats, tuple(people))
        if self._private_chats:
            yield Rule(until, self._marks_of(self._private_chats))

    def _marks_of(self, addresses: set[str]) -> tuple[str, ...]:
        """A title stands for the chats only if no other chat has it too."""
        titles = (mark for mark, bearers in self._titled.items() if bearers <= addresses)
        return (*map(forgotten.chat_mark, addresses), *titles)

    def _purge(self, path: Path) -> None:
        text = notes.read(path)
        found = list(self._sections_of(path, text))
        remains = [self._remains_of(each) for each in found]
        changed = [each for each, rest in zip(found, remains, strict=True) if rest != each.section.text]
        if not changed:
            return
        gone = list(filter(self._goes, changed))
        for each in gone:
            _delete_files(path, each.section)
        self.vault.journals.of(path).drop({each.section.block_id for each in changed})
        for draft in path.parent.glob(f".{glob.escape(path.name)}.*"):  # What a kill has left of a rewrite.
            draft.unlink()
        top = text[: len(text) - sum(len(each.section.text) for each in found)]
        owner = sections.address_in_frontmatter(top)
        left = {each.chat.address for each in found if not self._goes(each)}
        if owner and owner not in left:  # Its frontmatter names a chat that it no longer holds.
            top = re.sub(r"\A\ufeff?---.*?^---\s*", "", top, flags=re.DOTALL | re.MULTILINE)
        content = top + "".join(remains)
        is_whole = not self.wish.person or owner in self._private_chats
        if not left and (is_whole or not re.sub(r"<!--.*-->", "", content).strip()):
            path.unlink()
        else:
            write_atomically(path, notes.as_bytes(content))

    def _remains_of(self, found: _Found) -> str:
        """Of a section that goes, only what the note's owner has written below it stays."""
        section = found.section
        if self._goes(found):
            ends = list(sections.END.finditer(section.text))
            return section.text[ends[0 if section.block_id else -1].end() :].lstrip("\r\n") if ends else ""
        answered = (
            _REPLY_TO.search(section.head) if self.wish.person and found.chat.address in self.titles else None
        )
        names_person = (
            answered and not self.wish.before and self._is_person(found.chat.platform, "", answered[1])
        )
        if section.fields.get("reply_to") not in self._ids[found.chat.address] and not names_person:
            return section.text
        text = sections.without_quotation(section.text)
        head = next(sections.parse(text)).head
        # Mail and some apps put the quotation into the reply's own text. A transcript only looks like one.
        is_text = section.kind == "text"
        return head + (_QUOTED_LINES.sub("", text[len(head) :]) if is_text else text[len(head) :])


def sweep(vault: Vault) -> None:
    """Remove what deleted notes leave behind: their journals, and folders that still bear a chat's name."""
    with vault.lock():
        vault.journals.keep_only(notes.all_in(vault.root))
        for folder in notes.folders_in(vault.root)[1:]:
            for emptied in (folder / "attachments", folder):
                with suppress(OSError):
                    emptied.rmdir()


def _is_named(wanted: str, platform: str, sender_id: str, name: str) -> bool:
    bare = re.sub(rf"(?i)^{re.escape(platform)}\s*:\s*", "", wanted)
    is_id = sender_id and identity(platform, bare) == identity(platform, sender_id)
    return bool(is_id or (name and names.loose(bare) == names.loose(name)))


def _delete_files(note: Path, section: Section) -> None:
    folder = note.parent / "attachments"
    linked = entries.entry_of(section, note.name[:10]).file
    files = [folder / Path(linked).name] if linked else []
    if "file_name" in section.fields:  # Also a copy that has no link yet, and its draft.
        files += folder.glob(f"*-{section.block_id.partition('-')[0]}*")
    for file in filter(Path.is_file, files):
        file.unlink()
