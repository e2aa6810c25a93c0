"""Names of folders and files that stay readable in any script, and are valid on Linux, macOS and Windows."""

import re
import unicodedata

_LONGEST = 64
_MOST_BYTES = 160
# File systems refuse these, or Obsidian's links do.
_UNSAFE_SYMBOLS = "<>|^`$\ufffd"
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def slug(title: str) -> str:
    """Empty when nothing of the title can be kept."""
    title = unicodedata.normalize("NFC", title).replace("&", " and ")
    name = re.sub(r"-+", "-", "".join(map(_kept, title))).strip("-")
    name = name[:_LONGEST].encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("-")
    return f"{name}-chat" if _DEVICE.fullmatch(folded(name)) else name


def _kept(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    is_safe = character == "_" or (category[0] in "LMNS" and character not in _UNSAFE_SYMBOLS)
    return character if is_safe else "-"


def folded(name: str) -> str:
    """Equal for names that some file system takes to be the same."""
    return unicodedata.normalize("NFKC", name.upper()).casefold()


def loose(name: str) -> str:
    """Equal for a title, its folder's name, and the title as typed with other spaces, quotes or dashes."""
    plain = re.sub(r"['`´‘’ʼʻ′\ufe0f]", "-", name)
    letters = (character for character in folded(plain.replace("&", "and")) if _kept(character) not in "-")
    return "".join(letters) or folded(name).strip()


def original_slug(title: str) -> str:
    """The folder that the original plugin made for a title."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", title.replace("&", " and ")).strip("-")[:_LONGEST]


def original_id_slug(chat_id: str) -> str:
    """The folder that the original plugin made for a chat without a usable title."""
    local = chat_id[1:].partition(":")[0] if chat_id.startswith(("!", "#", "@")) else chat_id
    return re.sub(r"[^A-Za-z0-9_-]", "-", local).strip("-")


def attachment_name(day: str, key: str, name: str) -> str:
    stem, extension = name, ""
    if parts := re.fullmatch(r"(.*)(\.[A-Za-z0-9]{1,10})", name, re.DOTALL):
        stem, extension = parts[1], parts[2].lower()
    # Obsidian would index these as notes of the vault, and run what is in them.
    if extension in (".md", ".canvas", ".base", ".excalidraw"):
        extension += ".txt"
    return "-".join(filter(None, (day, key, slug(stem)))) + extension
