"""Which recorded chat a past one is."""

from collections.abc import Iterator
from dataclasses import replace

from ..messages import Chat
from ..vault import Vault, entries, names, notes
from .model import PastChat


def namesake(vault: Vault, past: PastChat) -> Chat | None:
    """The one other recorded chat with that title, for a source that knows no ids."""
    wanted = names.loose(past.chat.title)
    found = {
        chat.id: chat
        for chat, folder in (_recorded(vault, past.chat.platform) if past.is_known_by_title else ())
        if wanted in (names.loose(chat.title), names.loose(folder)) and chat.id != past.chat.id
    }
    return next(iter(found.values())) if len(found) == 1 else None


def candidates(vault: Vault, past: PastChat) -> list[Chat]:
    """The recorded chats that are this one if they share their messages with it."""
    chats = (replace(past.chat, id=each, title="", parent_id="") for each in past.may_be)
    return [chat for chat in chats if vault.title_of(chat) is not None]


def _recorded(vault: Vault, platform: str) -> Iterator[tuple[Chat, str]]:
    newest = [path for folder in vault.root.glob(f"{platform}/*/") for path in notes.day_notes(folder)[:1]]
    for path in [*newest, *(notes.day_notes(vault.root) if vault.is_flat else ())]:
        if (chat := entries.chat_of(notes.read(path))) and chat.platform == platform:
            yield chat, path.parent.name
