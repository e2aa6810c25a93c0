"""How this machine's chores stand. No backup holds it, and a file that cannot be read starts afresh."""

from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

from .._shared.storage.state import StateFile, Unreadable

T = TypeVar("T", bound=BaseModel)


class ProgressFile(StateFile[T]):
    def read(self) -> T:
        try:
            return super().read()
        except Unreadable:
            return self.kind()


class KeptKit(BaseModel):
    """The copy in ``kit_folder``."""

    format: Literal[1] = 1
    path: Path | None = None
    made_at: float = 0
    fingerprint: str = ""
    marks: frozenset[str] = frozenset()
    trouble: str = ""
    tried: str = ""
    """The folder and the fingerprint of the attempt that failed."""
    tried_at: float = 0


def kept_kit(folder: Path) -> ProgressFile[KeptKit]:
    return ProgressFile(folder / "kit-folder.json", KeptKit)
