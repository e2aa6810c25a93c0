# Generated from shared/runtime/storage/state.py by `nox -s vendor`. Do not edit.
"""A small JSON file that several processes read and change."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from .files import locked, write_atomically

T = TypeVar("T", bound=BaseModel)


class Unreadable(OSError):
    """The file is damaged, or of a format that this release does not know. It is left as it is."""


@dataclass(frozen=True)
class StateFile(Generic[T]):
    """``kind`` has a default for every field, and a ``format: Literal[n]`` that is checked on reading."""

    path: Path
    kind: type[T]

    def read(self) -> T:
        try:
            return self.kind.model_validate_json(self.path.read_bytes())
        except FileNotFoundError:
            return self.kind()
        except ValidationError:
            raise Unreadable(f"{self.path} is damaged, or a newer version of the plugin wrote it") from None

    @contextmanager
    def changing(self) -> Iterator[T]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.path.with_suffix(".lock")):
            before = (state := self.read()).model_dump_json()
            yield state
            if (after := state.model_dump_json()) != before:
                write_atomically(self.path, after.encode())
