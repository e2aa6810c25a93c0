"""Which folder is which chat's. The notes themselves say, so there is no index to lose."""

from collections.abc import Callable
from pathlib import Path

from ..messages import Chat
from . import names, notes, sections

_NOTES_ASKED = 10


def owner_of(folder: Path) -> str:
    """The address of a folder's chat. It is empty if only the original plugin has written there."""
    for path in notes.day_notes(folder)[:_NOTES_ASKED]:
        text = notes.read(path)
        named = (section.fields.get("chat") for section in sections.parse(text) if section.block_id)
        if address := sections.address_in_frontmatter(text) or next(filter(None, named), ""):
            return address
    return ""


def make_folder(folder: Path) -> None:
    for path in (*reversed(folder.parents), folder):
        if not path.is_dir():
            path.mkdir(0o700, exist_ok=True)


class Folders:
    """Hold the vault's lock while using it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._owners: dict[Path, str] = {}
        self._known: dict[str, Path] = {}

    def find(self, chat: Chat) -> Path | None:
        known = self._known.get(chat.address)
        if known and self._owners.get(known) == chat.address and known.is_dir():
            return known
        self._owners = {path: owner for path, owner in self._owners.items() if path.is_dir()}
        for folder in self._siblings(chat):
            self._owners[folder] = self._owners.get(folder) or owner_of(folder)
        owned = sorted(folder for folder, owner in self._owners.items() if owner == chat.address)
        return self._assign(chat, min(owned, key=lambda f: f.name == _untitled(chat))) if owned else None

    def claim(self, chat: Chat, override: str, *, may_inherit: Callable[[], bool]) -> Path:
        """The chat's folder, made or renamed if need be. It may be one that the original plugin made."""
        folder = self.find(chat)
        wanted = names.slug(override) or names.slug(chat.title) or _untitled(chat)
        if folder and not self._is_misnamed(folder, chat, override, wanted):
            return folder
        if (not folder or folder.name == _untitled(chat)) and may_inherit():
            inherited = self._made_by_original(chat, override)
            if inherited:
                return self._assign(chat, inherited)
        chosen = self._free(chat, wanted, folder)
        if folder is None:
            make_folder(chosen)
        elif chosen != folder:
            folder.rename(chosen)
            del self._owners[folder]
        return self._assign(chat, chosen)

    def _assign(self, chat: Chat, folder: Path) -> Path:
        self._owners[folder], self._known[chat.address] = chat.address, folder
        return folder

    def _platform_folder(self, chat: Chat) -> Path:
        return self._root / (names.slug(chat.platform) or "unknown")

    def _siblings(self, chat: Chat) -> list[Path]:
        return [path for path in self._platform_folder(chat).glob("*") if path.is_dir()]

    @staticmethod
    def _is_misnamed(folder: Path, chat: Chat, override: str, wanted: str) -> bool:
        """A new title renames nothing. An override does, and so does the first title of an untitled chat."""
        if override:
            return folder.name not in (*_spellings(chat, wanted), names.original_slug(override))
        return folder.name == _untitled(chat) != wanted

    def _made_by_original(self, chat: Chat, override: str) -> Path | None:
        unowned = {path.name: path for path in self._siblings(chat) if not self._owners.get(path)}
        guesses = (*map(names.original_slug, (override, chat.title)), names.original_id_slug(chat.id))
        return next((unowned[g] for g in guesses if g in unowned and not owner_of(unowned[g])), None)

    def _free(self, chat: Chat, wanted: str, own: Path | None) -> Path:
        parent = self._platform_folder(chat)
        # An empty folder is what a kill leaves between making it and writing in it.
        others = (p for p in parent.glob("*") if p != own and (own or not p.is_dir() or any(p.iterdir())))
        owned = (p for p, owner in self._owners.items() if owner and p != own and p.parent == parent)
        taken = {names.folded(path.name) for path in (*others, *owned)}
        *readable, unique = _spellings(chat, wanted)
        return parent / next((name for name in readable if names.folded(name) not in taken), unique)


def _short_id(chat: Chat) -> str:
    return names.slug(chat.id)[:16].rstrip("-") or sections.digest(chat.id, length=6)


def _untitled(chat: Chat) -> str:
    return f"chat-{_short_id(chat)}"


def _spellings(chat: Chat, wanted: str) -> tuple[str, ...]:
    return wanted, f"{wanted}-{_short_id(chat)}", f"{wanted}-{sections.digest(chat.id, length=12)}"
