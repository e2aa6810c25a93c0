"""The vault's chats and people, and which of them a name means."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from .._shared.search import index_query
from ..messages import Chat
from ..people.links import Links
from ..people.persons import People, Person, Speaker, begins_words, spelled
from .filters import Filters
from .items import chat_in, names_in, speaker_in

_CANDIDATES = 12


@dataclass(frozen=True)
class View:
    """Who is looking."""

    owners: tuple[str, ...] = ()
    excludes: Callable[[Chat], bool] | None = None
    asking: tuple[str, str] = ("", "")
    """The chat and id of the question. It has been recorded too, and matches itself best."""


@dataclass
class Selection:
    filters: index_query.Filters
    notes: list[str] = field(default_factory=list)
    """What the asker should know about the names that they gave."""
    withheld: int = 0
    """How many private chats of other people are left out."""


def label(chat: Chat) -> str:
    return f"{chat.title or 'untitled'} ({chat.address if chat.id else chat.platform})"


class Directory:
    def __init__(self, pairs: Sequence[tuple[str, str]], links: Links, owners: Iterable[str]) -> None:
        """``pairs`` are the index's scopes, each with one who has spoken there, the latest last."""
        latest = {_key(scope): chat_in(scope) for scope, _ in pairs}
        self.chat_of = {scope: latest[_key(scope)] for scope, _ in reversed(pairs)}
        self._pairs = pairs
        speakers: dict[Chat, list[Speaker]] = {}
        for scope, who in pairs:
            speakers.setdefault(self.chat_of[scope], []).append(speaker_in(who))
        self.people = People(speakers, links, owners)

    def person_in(self, scope: str, who: str) -> Person:
        return self.people.of(self.chat_of[scope].platform, speaker_in(who))

    def visible(self, view: View) -> list[Chat]:
        """The latest first."""
        chats = dict.fromkeys(self.chat_of.values())
        return [chat for chat in chats if not (view.excludes and view.excludes(chat))]

    def select(self, filters: Filters, view: View, *, notices: bool = True) -> Selection:
        visible, notes = self.visible(view), list[str]()
        named = self._chats_named(filters.chat, visible) if filters.chat else []
        on_platform = [chat for chat in visible if spelled(filters.chat) in ("", spelled(chat.platform))]
        chats = {*named, *(chat for chat in on_platform if chat.address not in self.people.others_chats)}
        if filters.chat and not (on_platform or len(named) == 1):
            notes += _candidates("chat", filters.chat, list(map(label, named)), list(map(label, visible)))
        scopes = {scope for scope, chat in self.chat_of.items() if chat in chats}
        whos = None if notices else {who for _, who in self._pairs if speaker_in(who).role != "notice"}
        if filters.person:
            persons = self.people.named(filters.person)
            pairs = (pair for pair in self._pairs if pair[0] in scopes and (whos is None or pair[1] in whos))
            whos = {who for scope, who in pairs if self.person_in(scope, who) in persons}
            notes += self._about(filters.person, persons, set(visible))
        chosen = None if len(scopes) == len(self.chat_of) else scopes
        selected = index_query.Filters(chosen, whos, filters.since, filters.until)
        return Selection(selected, notes, len(set(on_platform) - chats))

    def _chats_named(self, typed: str, among: list[Chat]) -> list[Chat]:
        wanted, names = spelled(typed), dict[Chat, set[str]]()
        for scope, chat in self.chat_of.items():
            platform, _, *titles = names_in(scope)
            names.setdefault(chat, set()).update(
                spelled(f"{on} {each}") for each in titles if each for on in ("", platform)
            )
        if by_id := [
            chat for chat in among if chat.id and wanted in (spelled(chat.id), spelled(chat.address))
        ]:
            return by_id
        if any(wanted == spelled(chat.platform) for chat in among):
            return []
        persons = self.people.named(typed)
        return [
            chat
            for chat in among
            if any(begins_words(wanted, name) for name in names[chat])
            or (persons and self.people.counterpart(chat) in persons)
        ]

    def _about(self, typed: str, persons: list[Person], visible: set[Chat]) -> list[str]:
        if len(persons) != 1:
            everyone = [str(person) for person in self.people if person.chats & visible]
            return _candidates("person", typed, list(map(str, persons)), everyone)
        if not persons[0].names:
            return ["None of the vault's senders is known to be the owner. Link `me` to those who are."]
        others = [b if a is persons[0] else a for a, b in self.people.suggestions() if persons[0] in (a, b)]
        return [f"{other} may be the same person, and is left out until they are linked." for other in others]


def _key(scope: str) -> tuple[str, str]:
    platform, chat_id, *_, folder = names_in(scope)
    return platform, chat_id or f"/{folder}"


def _candidates(noun: str, typed: str, named: list[str], everything: list[str]) -> list[str]:
    def likeness(candidate: str) -> float:
        return -SequenceMatcher(None, spelled(typed), spelled(candidate.rpartition(" (")[0])).ratio()

    choices = named or sorted(everything, key=likeness)
    listed = "; ".join(choices[:_CANDIDATES]) + (
        f"; and {more} more" if (more := len(choices) - _CANDIDATES) > 0 else ""
    )
    if named:
        return [f"{typed} fits {len(named)}, and all are included. An id picks one of: {listed}."]
    return [f"No {noun} is called {typed}. There are: {listed}."] if choices else []
