"""What forgetting a chat, a person or an early time would take out of the vault."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from .._shared.text.folding import words
from ..messages import Chat
from ..people import links
from ..people.persons import People, Speaker, spelled
from ..search.catalog import Catalog
from ..text import plurals
from ..vault import Vault, forgotten, notes, sections
from ..vault.forgotten import Rule
from ..vault.sections import Section
from .quotations import Quotations
from .reading import Held, Reader, day_of
from .removal import Removal

Track = Callable[[Collection[Path], str], Iterable[Path]]
"""Passes notes through, and shows how far the named step has come."""

_CLOCK_ERROR_SECONDS = 60
_REPLY_TO = re.compile(r"↩ Reply to ((?:\\.|[^\]*·])+)")
_CARD = re.compile(r"\s*Contact(?: card)?: (.*)")


@dataclass(frozen=True)
class Wish:
    """All of its parts must hold for a message to go."""

    is_chat: Callable[[Chat, str], bool] | None = None
    """Given a chat and its folder's name."""
    person: str = ""
    before: datetime | None = None


class Plan:
    """Making one changes nothing."""

    def __init__(self, vault: Vault, wish: Wish, owners: Iterable[str], track: Track) -> None:
        self.vault, self.wish, self._track, self._reader = vault, wish, track, Reader(vault.root)
        self._before = wish.before.date().isoformat() if wish.before else ""
        self._is_person = cache(self._is_one_of_them)
        self.titles: dict[str, str] = {}
        """Of the chats that the wish looks at, by address."""
        self._titled: defaultdict[str, set[str]] = defaultdict(set)
        """The addresses of all chats in the vault, by the mark of each title that they have had."""
        self._survey(paths := self._paths())
        speakers = self._reader.speakers(paths)
        self._people = People(speakers, links.read(vault.data), owners)
        named = self._people.named(wish.person, whole=True) if wish.person else []
        self.persons = [
            each
            for each in named
            if not each.is_agent and any(chat.address in self.titles for chat in each.chats)
        ]
        self._names = {(platform, spelled(name)) for each in self.persons for platform, name in each.names}
        theirs = [
            chat
            for chat in speakers
            if chat.address in self.titles and self._people.counterpart(chat) in self.persons
        ]
        self._private_chats = {chat.address for chat in theirs if self._people.is_with_the_bot(chat)}
        self._shared_chats = {chat.address for chat in theirs} - self._private_chats
        self.messages: Counter[str] = Counter()
        self.files, self.days = 0, set[str]()
        self._going: set[tuple[str, str]] = set()
        self._latest = ""
        self._mark(paths)

    @property
    def doubts(self) -> list[str]:
        """The chats or people that the wish names, where it may have meant only one of them."""
        if self.wish.is_chat and len(self.titles) > 1:
            return sorted(self.titles)
        return sorted(min(person.accounts) for person in self.persons) if len(self.persons) > 1 else []

    def remaining(self) -> Iterator[str]:
        """What has to do with the person, and stays because it is not known to be theirs."""
        for pair in self._people.suggestions() if self.persons else ():
            if len(others := [person for person in pair if person not in self.persons]) == 1:
                yield f"{others[0]}, who may be the same person: link them first, or forget them too"
        own, repeats = Counter[str](), Counter[str]()
        for path in self._paths() if self.persons else ():
            for held in self._reader.held_in(path):
                if held.is_message and self._is_within(held) and not self.goes(held):
                    own[held.chat.address] += held.chat.address in self._shared_chats
                    if self._quotations.is_repeated_in(self._quotations.removed_from(held, held.body)):
                        repeats[path.relative_to(self.vault.root).as_posix()] += 1
        for address, count in (+own).items():
            yield f"{plurals.counted(count, 'message')} written to them, which `--chat {address}` removes"
        if repeats:
            where = ", ".join(list(repeats)[:5]) + " and elsewhere" * (len(repeats) > 5)
            messages = plurals.counted(repeats.total(), "message")
            yield f"{messages} in which others repeat their words, in {where}"

    def carry_out(self, now: datetime, catalog: Catalog) -> None:
        """The newest notes go first, so that after a kill the same wish still finds what is left."""
        vault, is_saved = self.vault, False

        def save_rules() -> None:
            nonlocal is_saved
            with vault.lock():
                if not is_saved:
                    vault.forgotten().save(catalog.data, self._rules(now), ())
            is_saved = True

        try:
            vault.recover()
            save_rules()
        except OSError:  # The disk is full, and the index can be made again.
            catalog.index.clear()
        # The gateway may have written more until it learnt of the rules.
        if not all(map(self._reader.is_read, paths := self._paths())):
            self._mark(paths)
        touched = [
            path
            for path in reversed(paths)
            if any(self.goes(held) or self._may_quote(held) for held in self._reader.held_in(path))
        ]
        removal = Removal(vault, self._reader, self)
        removal.run(self._track(touched, "Removing"), save_rules)
        catalog.purge(removal.cuts)
        if self.persons and not (self.wish.is_chat or self.wish.before):
            links.unlink(
                catalog.data, {each for person in self.persons for each in person.accounts}, remember=False
            )

    def goes(self, held: Held) -> bool:
        # Hermes's notices repeat a voice note's words.
        is_echo = held.speaker.role == "notice" and (held.chat.address, held.reply_to) in self._going
        return held.message in self._going or is_echo or self._is_meant(held)

    def takes_whole(self, address: str) -> bool:
        return not self.wish.person or address in self._private_chats

    def unquoted(self, held: Held, section: Section) -> str:
        if not self._may_quote(held):
            return section.text
        text, head = section.text, section.head
        answered = (
            _REPLY_TO.search(head) if self.persons and not self._before and self._is_within(held) else None
        )
        names_person = answered and (held.chat.platform, spelled(answered[1])) in self._names
        if names_person or (held.chat.address, held.reply_to) in self._going:
            text = sections.without_quotation(text)
            head = next(sections.parse(text)).head
        if section.kind != "text":  # A transcript only looks like a quotation.
            return text
        return head + self._quotations.removed_from(held, text[len(head) :])

    def _paths(self) -> list[Path]:
        return sorted(notes.copies_under(self.vault.root), key=day_of)

    def _survey(self, paths: list[Path]) -> None:
        is_chat, seen = self.wish.is_chat, set[tuple[Chat, Path]]()
        for path in self._track(paths, "Reading"):
            folder = path.parent
            for chat in {held.chat for held in self._reader.held_in(path)}:
                if (chat, folder) not in seen:
                    seen.add((chat, folder))
                    name = "" if folder == self.vault.root else folder.name
                    for title in filter(None, (chat.title, name)):
                        self._titled[forgotten.title_mark(chat.platform, title)].add(chat.address)
                    if is_chat is None or is_chat(chat, name):
                        self.titles[chat.address] = chat.title or self.titles.get(chat.address) or name

    def _mark(self, paths: list[Path]) -> None:
        going, known = [], len(self._going)
        for held in (held for path in paths for held in self._reader.held_in(path) if self.goes(held)):
            going.append(held)
            if held.message not in self._going:
                self._going.add(held.message)
                self.messages[held.chat.address] += held.is_message
                self.files += held.is_message and held.has_file
                self.days.add(held.at[:10])
                self._latest = max(self._latest, held.at)
        if not known or len(self._going) > known:
            self._quotations = Quotations(going)

    def _may_quote(self, held: Held) -> bool:
        return bool(held.reply_to) or ">" in held.body

    def _is_within(self, held: Held) -> bool:
        return held.chat.address in self.titles and (not self._before or "" < held.at[:10] < self._before)

    def _is_meant(self, held: Held) -> bool:
        if not self._is_within(held):
            return False
        if not self.wish.person or held.chat.address in self._private_chats:
            return True
        platform, is_own = held.chat.platform, held.is_message or bool(held.speaker.id)
        if (is_own and self._is_person(platform, held.speaker)) or (
            held.author and self._is_person(platform, held.author)
        ):
            return True
        return bool((card := _CARD.match(held.body)) and self._is_their_card(card[1]))

    def _is_one_of_them(self, platform: str, speaker: Speaker) -> bool:
        person = self._people.of(platform, speaker)
        if person in self.persons or person.names or speaker.is_bot:
            return person in self.persons
        # They have been forwarded, and have never written here.
        name = spelled(speaker.name)
        return ((platform, name) in self._names and not speaker.id) or (
            not self.persons and name == spelled(self.wish.person)
        )

    def _is_their_card(self, card: str) -> bool:
        name = " ".join(word for word in words(card) if not word.isdigit())
        number = re.sub(r"\D", "", card)
        numbers = {each.partition(":")[2].lstrip("+") for person in self.persons for each in person.accounts}
        return (len(number) > 6 and number in numbers) or any(name == known for _, known in self._names)

    def _rules(self, now: datetime) -> Iterator[Rule]:
        wish, latest = self.wish, 0.0
        with suppress(ValueError):
            latest = datetime.fromisoformat(self._latest).timestamp()
        # Platforms count in whole seconds, and a message of this very second may be a new one.
        until = max(int(now.timestamp()), min(latest + 1, now.timestamp() + _CLOCK_ERROR_SECONDS))
        if wish.before:
            until = min(until, wish.before.timestamp())
        accounts = (each.partition(":")[::2] for person in self.persons for each in person.accounts)
        people = [forgotten.id_mark(*account) for account in accounts]
        people += [
            forgotten.name_mark(name, platform) for person in self.persons for platform, name in person.names
        ]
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
