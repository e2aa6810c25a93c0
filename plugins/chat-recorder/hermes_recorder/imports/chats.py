"""Which recorded chat a past one is. Two chats are never taken for one on a guess."""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from functools import cache
from itertools import islice, takewhile

from ..messages import Chat, Message
from ..vault import Vault, entries, names, notes
from .alignment import Aligner, Arrival
from .holdings import Holdings, moment
from .model import Past, PastChat, Source, by_title
from .staging import Extent, Staging
from .survey import DAY, Overlap, survey, wording_of

_DAYS_SAMPLED, _COMPARED = 20, 50
_MANY_OF_ONE_SENDER = 10


class Unclear(Exception):
    """A question that only the owner can answer."""


@dataclass
class Chats:
    source: Source
    staging: Staging
    vault: Vault
    zone: tzinfo | None

    def __post_init__(self) -> None:
        # Asked before a platform's first chat is written, so one source's chats are not taken for each other.
        self._recorded = cache(self._all_on)
        self._titled: set[str] = set()

    def recorded_as(self, key: str) -> list[Chat]:
        """The vault's chats that this one is, beginning with the one that its new messages go into."""
        about = self.source.chats[key]
        if wanted := self.source.hints.into:
            return [self._named(wanted, about)]
        if about.is_known_by_title:
            found = self._by_title_or_messages(key)
            if not found:  # One download may hold two chats of one title.
                chat = self.source.chats[key].chat
                self._recorded(chat.platform)[chat] = ""
            return found
        for chat in (replace(about.chat, id=each, title="", parent_id="") for each in about.may_be):
            # One "ok" in both proves nothing.
            if self.vault.title_of(chat) is not None and _is_mostly_shared(self._overlap(key, chat, None)):
                # A chat that an earlier import has begun stays where it is.
                is_begun = chat.id != about.chat.id and self.vault.title_of(about.chat) is not None
                return [about.chat, chat] if is_begun else [chat]
        return []

    def _all_on(self, platform: str) -> dict[Chat, str]:
        """Each with its folder's name."""
        root, found = self.vault.root, dict[str, tuple[Chat, str]]()
        newest = [
            path for folder in sorted(root.glob(f"{platform}/*/")) for path in notes.day_notes(folder)[:1]
        ]
        for path in [*newest, *(notes.day_notes(root) if self.vault.is_flat else ())]:
            note = notes.read(path)
            others = re.findall(rf"^\*\*chat:\*\* {platform}:(\S+)", note, re.MULTILINE)
            for chat in filter(None, (entries.chat_of(note), *(Chat(platform, each) for each in others))):
                if chat.platform == platform and not found.get(chat.id, (Chat("", ""),))[0].title:
                    found[chat.id] = chat, path.parent.name
        return dict(found.values())

    def _overlap(self, key: str, chat: Chat, most_days: int | None = _DAYS_SAMPLED) -> Overlap:
        return survey(self.source, self.staging, key, Holdings(self.vault, chat, self.zone), most_days)

    def _named(self, wanted: str, about: PastChat) -> Chat:
        recorded = self._recorded(about.chat.platform)
        for spell in (str.strip, names.loose):
            found = [
                chat
                for chat, folder in recorded.items()
                if spell(wanted) in map(spell, (chat.address, chat.id, chat.title, folder))
            ]
            if len(found) == 1:
                return found[0]
        listed = "".join(f"\n  {_shown(chat)}" for chat in found or recorded)
        raise Unclear(
            f"--into {wanted!r} names {'several chats' if found else 'no chat'} on this platform.{listed}"
        )

    def _by_title_or_messages(self, key: str) -> list[Chat]:
        about = self.source.chats[key]
        recorded, title = self._recorded(about.chat.platform), about.chat.title
        namesakes = [
            chat
            for chat, folder in recorded.items()
            if chat.id == about.chat.id or _plain(title) == _plain(chat.title or folder)
        ]
        overlaps = {chat: self._overlap(key, chat) for chat in namesakes}
        if sharing := [chat for chat in namesakes if self._is_proven(key, chat, overlaps[chat])]:
            best = max(sharing, key=lambda chat: (chat.id != about.chat.id, overlaps[chat].shared.total()))
            return [*(chat for chat in sharing if chat.id == about.chat.id != best.id), best]
        doubtful = []
        former = set(map(_plain, about.former_titles))
        for chat in recorded.keys() - overlaps.keys():
            overlap = self._overlap(key, chat)
            was_so_called = _plain(chat.title) in former
            if _is_mostly_shared(overlap):
                count = overlap.shared.total()
                # One person may have sent the same few messages to two chats.
                if was_so_called or len(overlap.shared) > 1 or count >= _MANY_OF_ONE_SENDER:
                    return [chat]
                doubtful += [chat] * (count > 1)
            elif was_so_called and not overlap.recorded:
                doubtful.append(chat)
        if len(namesakes) == 1 and self._is_same_group(key, namesakes[0], overlaps[namesakes[0]]):
            return namesakes
        is_titled = self.source.hints.title or key in self._titled
        asked = namesakes or ([] if is_titled else doubtful)
        return self._answered(key, asked) if asked else []

    def _answered(self, key: str, asked: list[Chat]) -> list[Chat]:
        about, ask = self.source.chats[key], self.source.hints.ask
        answer = ask(about.chat.title, [self._described(chat) for chat in asked]) if ask else ""
        if isinstance(answer, int):
            return [asked[answer]]
        if not answer:
            raise Unclear(
                f"Is {about.chat.title!r} a chat that the vault has? It may be "
                f"{' or '.join(map(self._described, asked))}. If it is, add --into "
                f"{asked[0].address if len(asked) == 1 else 'with its id'}. "
                "If not, add --title with a title of its own."
            )
        self.source.chats[key] = replace(about, chat=by_title(about.chat.platform, answer))
        self._titled.add(key)
        return self._by_title_or_messages(key)

    def _described(self, chat: Chat) -> str:
        days = [path.stem for path in self.vault.notes_of(chat)]
        return f"{_shown(chat)}, from {days[-1]} to {days[0]}" if days else _shown(chat)

    def _is_proven(self, key: str, chat: Chat, overlap: Overlap) -> bool:
        """One greeting may have gone to two people of one name. Then the rest of that time differs."""
        shared = overlap.shared.total()
        if _is_mostly_shared(overlap) and (len(overlap.shared) > 1 or shared >= _MANY_OF_ONE_SENDER):
            return True
        imported, shift = self._people(chat, is_imported=True), overlap.shifts[0]
        shared = max(shared * _is_mostly_shared(overlap), self._aligned(key, chat, overlap, imported))
        said = self.staging.in_order(key, imported.first + shift + 60, imported.last + shift - 60)
        return shared > 0 and len(list(islice(said, 2 * _COMPARED + 3))) <= 2 * shared + 2

    def _aligned(self, key: str, chat: Chat, overlap: Overlap, imported: Extent) -> int:
        """How many of the first messages of their common time are in both, changed or not, if most are."""
        about, extent, shift = self.source.chats[key], self.staging.extents[key], overlap.shifts[0]
        holdings, since, until = (
            Holdings(self.vault, chat, self.zone),
            extent.first - shift,
            extent.last - shift,
        )
        deque(holdings.scan(), 0)
        days = (day for day in holdings.notes if day >= f"{datetime.fromtimestamp(since - DAY, UTC):%F}")
        later = (each for day in days for each in holdings.on(day) if each.at >= since - 1)
        held = list(islice(takewhile(lambda each: each.at < until + 60, later), _COMPARED))
        said = self.staging.in_order(key, held[0].at + shift - 60, held[-1].at + shift + 60) if held else ()
        arrivals = [
            Arrival(past, _bare(past, chat), wording_of(past, self.source))
            for past in islice(said, 20 * _COMPARED)
        ]
        aligner = Aligner(
            self.source, about, extent, imported, overlap.shifts, overlap.aliases, holdings.senders
        )
        found = len(aligner.match(arrivals, held))
        return found * (2 * found > len(held) or found == len(arrivals))

    def _is_same_group(self, key: str, chat: Chat, overlap: Overlap) -> bool:
        """A title is no proof, least of all a person's name. A group is known by its title and its people."""
        imported, live = (self._people(chat, is_imported=each).senders for each in (True, False))
        ours, theirs = (
            set(map(_plain, each)) for each in (self.staging.extents[key].senders, imported or live)
        )
        if (
            overlap.recorded > 2
            or chat.is_direct
            or _plain(self.source.chats[key].chat.title) in ours | theirs
        ):
            return False
        # Whoever exports is in all of their own chats.
        shared, fewest = len(ours & theirs), min(len(ours), len(theirs))
        return shared > 1 and 2 * shared > fewest if imported else bool(shared) or fewest < 2

    def _people(self, chat: Chat, *, is_imported: bool) -> Extent:
        found = Extent()
        for known, section in Holdings(self.vault, chat, self.zone).scan():
            if ("imported" in section.fields) == is_imported and section.stage != "sent":
                found.include(moment(entries.time_of(section, known.day), self.zone))
                found.senders.add(known.sender)
        return found


def _bare(past: Past, chat: Chat) -> Message:
    time = datetime.fromtimestamp(past.at, UTC)
    return Message(chat, past.id, time, past.kind, past.text, past.sender_id, past.sender)


def _is_mostly_shared(overlap: Overlap) -> bool:
    return bool(overlap.shared) and 2 * overlap.shared.total() >= overlap.recorded


def _plain(title: str) -> str:
    """Without what a file's name or a note's frontmatter cannot hold."""
    return re.sub(
        r"""[\s\\/:*?"<>|_\ufe0f]""", "", unicodedata.normalize("NFKC", title).casefold().replace("’", "'")
    )


def _shown(chat: Chat) -> str:
    return f"{chat.title} ({chat.address})"
