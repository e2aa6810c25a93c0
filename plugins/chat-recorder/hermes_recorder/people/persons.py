"""The vault's senders as people: their accounts joined, and the owner known."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from .._shared.hermes.caller import spellings
from .._shared.text.folding import fold, words
from ..messages import Chat
from .links import ME, Links, account

_AGENT = "the agent"
_MOST_NAMESAKES = 8
"""With more people of one first name, a suggestion would be a lottery."""


class Speaker(NamedTuple):
    name: str
    id: str
    role: str
    """``reply`` or ``notice`` for the bot, ``imported`` for a person in a phone's export, or else empty."""

    @property
    def is_bot(self) -> bool:
        return self.role in ("reply", "notice")


def role_of(kind: str, stage: str, imported: str) -> str:
    if stage == "sent" or kind in ("reply", "notice"):
        return "notice" if kind == "notice" else "reply"
    return "imported" if imported not in ("", "hermes") else ""


@dataclass(eq=False)
class Person:
    accounts: set[str] = field(default_factory=set)
    names: dict[tuple[str, str], None] = field(default_factory=dict)
    """Each with its platform, the latest last."""
    chats: set[Chat] = field(default_factory=set)

    @property
    def is_owner(self) -> bool:
        return ME in self.accounts

    @property
    def is_agent(self) -> bool:
        return _AGENT in self.accounts

    @property
    def name(self) -> str:
        return next(reversed(self.names))[1] if self.names else min(self.accounts)

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(sorted(self.accounts))})"


def spelled(name: str) -> str:
    """Equal for names that differ in case, accents or punctuation."""
    return " ".join(words(fold(name).replace("'", ""))) or name.strip()


def begins_words(typed: str, name: str) -> bool:
    """Both are ``spelled``. A number is an id, and has to be whole."""
    return typed == name or (
        not typed.isdigit() and (f" {typed}" in f" {name}" or (not typed.isascii() and typed in name))
    )


class People:
    def __init__(
        self, speakers: Mapping[Chat, Collection[Speaker]], links: Links, owners: Iterable[str]
    ) -> None:
        self._speakers, self._apart = speakers, set(links.apart)
        self._by_account: dict[str, Person] = {}
        self._join([ME, *(spelling for owner in owners for spelling in (owner, *spellings(owner)))])
        self._knows_owner = len(self._by_account) > 1
        self._join([ME, account("signal", "Me")])  # As signal-export calls its user.
        for chat, speaking in speakers.items():
            for speaker in speaking:
                person = self.of(chat.platform, speaker)
                person.names.pop((chat.platform, speaker.name), None)
                person.names[chat.platform, speaker.name] = None
                person.chats.add(chat)
        for linked in (*links.people, *self._namesakes()):
            self._join(linked)
        for exporter in list(self._exporters()):
            self._join([ME, exporter])

    def __iter__(self) -> Iterator[Person]:
        return iter(dict.fromkeys(person for person in self._by_account.values() if person.names))

    def of(self, platform: str, speaker: Speaker) -> Person:
        key = _AGENT if speaker.is_bot else account(platform, speaker.id or speaker.name)
        return self._by_account.get(key) or self._by_account.setdefault(key, Person({key}))

    def named(self, typed: str, *, whole: bool = False) -> list[Person]:
        """By ``me``, an account, an id or a name. Unless it must be ``whole``, a name's beginning will do."""
        if spelled(typed) in (ME, "myself", "owner", "the owner"):
            return [self._by_account[ME]]
        platform, colon, rest = typed.partition(":")
        if colon and (exact := self._by_account.get(account(platform, rest))):
            return [exact]

        def fits(person: Person, on: str, name: str) -> bool:
            bare = rest if colon and platform.strip().lower() == on else typed
            is_name = spelled(bare) == spelled(name) if whole else begins_words(spelled(bare), spelled(name))
            return is_name or account(on, bare) in person.accounts

        return [person for person in self if any(fits(person, *name) for name in person.names)]

    def counterpart(self, chat: Chat) -> Person | None:
        """The other person in a one-to-one chat."""
        others = [person for person in self._humans(chat) if not person.is_owner]
        return others[0] if len(others) == 1 and self._is_called_after(chat, others[0]) else None

    def is_with_the_bot(self, chat: Chat) -> bool:
        """Whether it is one person's private chat with the agent."""
        humans = self._humans(chat)
        is_live = any(speaker.role != "imported" for speaker in self._speakers.get(chat, ()))
        is_untitled = not chat.title or (chat.platform == "slack" and chat.id.startswith("D"))
        return (
            len(humans) == 1
            and is_live
            and (
                (is_untitled and any(each.is_bot for each in self._speakers[chat]))
                or self._is_called_after(chat, humans[0])
            )
        )

    @cached_property
    def others_chats(self) -> set[str]:
        """The addresses of the private chats that people other than the owner have with the agent."""
        private = filter(self.is_with_the_bot, self._speakers if self._knows_owner else ())
        return {chat.address for chat in private if chat.id and not self._humans(chat)[0].is_owner}

    def suggestions(self) -> list[tuple[Person, Person]]:
        """People who may be one, by a name or a phone number. The owner's come first."""
        alike: defaultdict[str, dict[Person, None]] = defaultdict(dict)
        for person in self:
            numbers = (
                found[1]
                for each in person.accounts
                if (found := re.search(r"^(?!telegram)\w+:\+?(\d{7,15})$", each))
            )
            for clue in (
                ()
                if person.is_agent
                else (*numbers, *(spelled(name).partition(" ")[0] for _, name in person.names))
            ):
                alike[clue][person] = None
        pairs = (
            (one, other)
            for clue, persons in alike.items()
            if len(persons) <= _MOST_NAMESAKES
            for one, other in combinations(persons, 2)
            if one.chats.isdisjoint(other.chats) and (clue.isdigit() or _share_a_name(one, other))
            if self._apart.isdisjoint(one.accounts | other.accounts)
        )
        return sorted(dict.fromkeys(pairs), key=lambda pair: not any(each.is_owner for each in pair))

    def _humans(self, chat: Chat) -> list[Person]:
        speakers = (each for each in self._speakers.get(chat, ()) if not each.is_bot)
        return list(dict.fromkeys(self.of(chat.platform, each) for each in speakers))

    def _is_called_after(self, chat: Chat, person: Person) -> bool:
        names = {spelled(name) for _, name in person.names}
        return account(chat.platform, chat.id) in person.accounts or spelled(chat.title) in names

    def _join(self, accounts: Iterable[str]) -> None:
        first, *others = dict.fromkeys(self._by_account.setdefault(key, Person({key})) for key in accounts)
        for other in others:
            first.accounts |= other.accounts
            first.names |= other.names
            first.chats |= other.chats
        self._by_account.update(dict.fromkeys(first.accounts, first))

    def _namesakes(self) -> Iterator[list[str]]:
        """Exports and old notes have no ids. There, a name is the platform's one account that has it."""
        known: defaultdict[str, set[str]] = defaultdict(set)
        for chat, speaking in self._speakers.items():
            for speaker in speaking:
                if speaker.id and not speaker.is_bot:
                    known[account(chat.platform, speaker.name)].add(account(chat.platform, speaker.id))
        for name, accounts in known.items():
            if len(accounts) == 1 and name in self._by_account and self._apart.isdisjoint({name, *accounts}):
                yield [name, *accounts]

    def _exporters(self) -> Iterator[str]:
        """A phone names a one-to-one chat after the other person, so the remaining one made the export."""
        for chat, speaking in self._speakers.items():
            if (
                all(each.role == "imported" and not each.id for each in speaking)
                and len(both := self._humans(chat)) == 2
            ):
                rest = [person for person in both if not self._is_called_after(chat, person)]
                if (
                    len(rest) == 1
                    and not any(each.is_owner for each in both)
                    and self._apart.isdisjoint(rest[0].accounts)
                ):
                    yield min(rest[0].accounts)


def _share_a_name(one: Person, other: Person) -> bool:
    ours, theirs = ([set(spelled(name).split()) for _, name in each.names] for each in (one, other))
    return any(a <= b or b <= a for a in ours for b in theirs)
