"""Which recorded chat a past one is. Two chats are never taken for one on a guess."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cache

from ..messages import Chat
from ..vault import Vault, entries, names, notes
from .holdings import Holdings
from .model import PastChat, Source
from .staging import Staging
from .survey import Overlap, survey

_DAYS_SAMPLED = 20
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

    def recorded_as(self, key: str) -> Chat | None:
        """The chat under another id that this one is."""
        about = self.source.chats[key]
        if wanted := self.source.hints.into:
            return self._named(wanted, about)
        if about.is_known_by_title:
            return self._by_title_or_messages(key, about)
        for chat in (replace(about.chat, id=each, title="", parent_id="") for each in about.may_be):
            # One "ok" in both proves nothing.
            if self.vault.title_of(chat) is not None and _is_mostly_shared(self._overlap(key, chat, None)):
                return chat
        return None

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

    def _by_title_or_messages(self, key: str, about: PastChat) -> Chat | None:
        recorded, title = self._recorded(about.chat.platform), about.chat.title
        namesakes = [
            chat
            for chat, folder in recorded.items()
            if chat.id == about.chat.id or _plain(title) == _plain(chat.title or folder)
        ]
        overlaps = {chat: self._overlap(key, chat) for chat in namesakes}
        if sharing := [chat for chat in namesakes if _is_mostly_shared(overlaps[chat])]:
            return max(sharing, key=lambda chat: (chat.id != about.chat.id, overlaps[chat].shared.total()))
        doubtful = []
        former = set(map(_plain, about.former_titles))
        for chat in recorded.keys() - overlaps.keys():
            overlap = self._overlap(key, chat)
            was_so_called = _plain(chat.title) in former
            if _is_mostly_shared(overlap):
                count = overlap.shared.total()
                # One person may have sent the same few messages to two chats.
                if was_so_called or len(overlap.shared) > 1 or count >= _MANY_OF_ONE_SENDER:
                    return chat
                doubtful += [chat] * (count > 1)
            elif was_so_called and not overlap.recorded:
                doubtful.append(chat)
        if len(namesakes) == 1 and not self._contradicts(key, namesakes[0], overlaps[namesakes[0]]):
            return namesakes[0]
        if asked := namesakes or ([] if self.source.hints.title else doubtful):
            raise Unclear(
                f"Is {title!r} a chat that the vault has? It may be {', '.join(map(_shown, asked))}. "
                "If it is, give --into with that chat's id. If not, give --title with a title of its own."
            )
        return None

    def _contradicts(self, key: str, chat: Chat, overlap: Overlap) -> bool:
        """Whether a chat of the same title has other messages at the same time, or other people."""
        if overlap.shared:
            return False
        holdings, senders = Holdings(self.vault, chat, self.zone), self.staging.extents[key].senders
        recorded = {known.sender for known, section in holdings.scan() if "imported" in section.fields}
        fewest = min(len(senders), len(recorded))
        return overlap.recorded > 2 or (fewest > 1 and 2 * len(senders & recorded) < fewest)


def _is_mostly_shared(overlap: Overlap) -> bool:
    return bool(overlap.shared) and 2 * overlap.shared.total() >= overlap.recorded


def _plain(title: str) -> str:
    """Without what a file's name or a note's frontmatter cannot hold."""
    return re.sub(
        r"""[\s\\/:*?"<>|_\ufe0f]""", "", unicodedata.normalize("NFKC", title).casefold().replace("’", "'")
    )


def _shown(chat: Chat) -> str:
    return f"{chat.title} ({chat.address})"
