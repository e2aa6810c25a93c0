"""An empty file for each witness's message that the database refused, until it has been taken in.

The platform will not deliver that message again, and a restart forgets its words. The file's name says
whose it was, and needs no room for content, which a full disk would refuse.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from ..model.state import new_id

_PREFIX = "unheard-"


def _stem(identity: str) -> str:
    return f"{_PREFIX}{hashlib.sha256(identity.encode()).hexdigest()[:16]}-"


def leave(folder: Path, identity: str) -> Path:
    note = folder / f"{_stem(identity)}{new_id()}"
    with suppress(OSError):
        note.touch(0o600)
    return note


def left_in(folder: Path) -> list[Path]:
    return list(folder.glob(f"{_PREFIX}*"))


def is_from(note: Path, identity: str) -> bool:
    return note.name.startswith(_stem(identity))


def remove(note: Path) -> None:
    with suppress(OSError):
        note.unlink()
