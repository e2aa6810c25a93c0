# Generated from shared/runtime/storage/exported.py by `nox -s vendor`. Do not edit.
"""Where a plugin has written its owner's words outside its data folder. The guard closes those too."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from .state import StateFile


class _Exported(BaseModel):
    format: Literal[1] = 1
    paths: list[Path] = []


def note(data: Path, *paths: Path) -> None:
    """Call it before writing them. One that was deleted is dropped, but not one whose drive is away."""
    with _file(data).changing() as exported:
        kept = (path for path in exported.paths if path.exists() or not path.parent.exists())
        exported.paths = list(dict.fromkeys([*kept, *(path.resolve() for path in paths)]))


def listed(data: Path) -> list[Path]:
    return [path for path in _file(data).read().paths if path.exists()] if data.is_dir() else []


def _file(data: Path) -> StateFile[_Exported]:
    return StateFile(data / "exported.json", _Exported)
