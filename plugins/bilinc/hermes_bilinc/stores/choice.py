"""``profile.json``: which store a profile uses, and the id under which Bilinc knows it."""

import os
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from .._shared.storage.database import read_only
from .._shared.storage.state import StateFile, Unreadable
from ..memories.errors import FileError
from ..server import outbox
from ..server.local_copy import COPY_NAME
from . import memory_file

FILE_NAME = "profile.json"
Kind = Literal["local", "hosted"]


class Choice(BaseModel):
    format: Literal[1] = 1
    store: Kind | None = None
    """None until the plugin's first use."""
    id: str = ""
    name: str = ""
    """What the profile was called when this was written."""
    household_groups: tuple[str, ...] = ()
    """The spaces of the group chats that may use the household's memories."""


@dataclass(frozen=True)
class ChoiceFile:
    folder: Path

    @property
    def _file(self) -> StateFile[Choice]:
        return StateFile(self.folder / FILE_NAME, Choice)

    def read(self) -> Choice:
        try:
            return self._file.read()
        except Unreadable as error:
            raise FileError(f"{error}. Update the plugin, restore the file, or move it aside") from None

    def settle(
        self, name: str, former_names: Collection[str], has_key: bool, others: Iterable[Path]
    ) -> Choice:
        """Make the choice at first use, or follow a new name. ``others`` are other profiles' folders."""
        with self._file.changing() as choice:
            if not choice.store:
                choice.store, choice.name = self._first_store(has_key), self._name_in_copy() or ""
                choice.id = choice.name or name
            if choice.name not in (name, *former_names):
                # A clone comes with its source's id, and a new profile may be given a renamed one's name.
                taken = {_id_in(folder) for folder in others}
                ids = (choice.id, name, f"{name}-{os.urandom(3).hex()}")
                choice.id = next(each for each in ids if each not in taken)
            choice.name = name
        return choice

    def switch(self, store: Kind) -> None:
        with self._file.changing() as choice:
            choice.store = store

    def admit_group(self, label: str, *, is_admitted: bool) -> None:
        with self._file.changing() as choice:
            others = tuple(group for group in choice.household_groups if group != label)
            choice.household_groups = (*others, label) if is_admitted else others

    def is_hosted(self, *, has_key: bool) -> bool:
        """Also before the choice has been made."""
        return (self.read().store or self._first_store(has_key)) == "hosted"

    def uses(self, store: Kind) -> bool:
        return self.read().store in (None, store)

    def _first_store(self, has_key: bool) -> Kind:
        """Whoever came with a key, or has used one, stays on Bilinc."""
        if (self.folder / COPY_NAME).exists():
            return "hosted"
        if (self.folder / memory_file.FILE_NAME).exists():
            return "local"
        return "hosted" if has_key or (self.folder / outbox.FILE_NAME).exists() else "local"

    def _name_in_copy(self) -> str | None:
        """The name under which 1.1.0 kept this profile's memories."""
        with suppress(sqlite3.Error), read_only(self.folder / COPY_NAME) as db:
            for (account,) in db.execute("SELECT value FROM notes WHERE name = 'account'"):
                return str(account).partition(" ")[2]
        return None


def _id_in(folder: Path) -> str | None:
    file = ChoiceFile(folder)
    with suppress(OSError):
        return file.read().id or file._name_in_copy()
    return None
