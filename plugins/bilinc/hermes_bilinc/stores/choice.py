"""``profile.json``: which store a profile uses, and the id under which Bilinc knows it."""

import os
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from .._shared.storage.database import read_only
from .._shared.storage.files import locked, write_atomically
from ..memories.errors import FileError
from ..server import outbox
from ..server.local_copy import COPY_NAME
from . import memory_file

FILE_NAME = "profile.json"
Kind = Literal["local", "hosted"]


class Choice(BaseModel, frozen=True):
    version: Literal[1]
    store: Kind
    id: str
    name: str
    """What the profile was called when this was written."""
    household_groups: tuple[str, ...] = ()
    """The spaces of the group chats that may use the household's memories."""


@dataclass(frozen=True)
class ChoiceFile:
    folder: Path

    def read(self) -> Choice | None:
        path = self.folder / FILE_NAME
        try:
            return Choice.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return None
        except (ValidationError, UnicodeError):
            raise FileError(
                f"{path} is damaged, or a newer version of the plugin wrote it. Update the plugin, "
                "restore the file from `hermes backup`, or move it aside"
            ) from None

    def settle(
        self, name: str, former_names: Collection[str], has_key: bool, others: Iterable[Path]
    ) -> Choice:
        """Make the choice at first use, or follow a new name. ``others`` are other profiles' folders."""
        with locked(self.folder / f"{FILE_NAME}.lock"):
            before = self._name_in_copy()
            store = self._first_store(has_key)
            choice = self.read() or Choice(version=1, store=store, id=before or name, name=before or "")
            if choice.name == name or choice.name in former_names:
                return self._write(choice, name=name)
            # A clone comes with its source's id, and a new profile may be given a renamed one's name.
            taken = {_id_in(folder) for folder in others}
            ids = (choice.id, name, f"{name}-{os.urandom(3).hex()}")
            return self._write(choice, name=name, id=next(id_ for id_ in ids if id_ not in taken))

    def change(self, **changes: object) -> None:
        with locked(self.folder / f"{FILE_NAME}.lock"):
            choice = self.read()
            assert choice
            self._write(choice, **changes)

    def is_hosted(self, *, has_key: bool) -> bool:
        """Also before the choice has been made."""
        choice = self.read()
        return (choice.store if choice else self._first_store(has_key)) == "hosted"

    def uses(self, store: Kind) -> bool:
        choice = self.read()
        return choice is None or choice.store == store

    def require(self, store: Kind) -> None:
        if not self.uses(store):
            raise FileError("the memories have just moved to another store. Try again in the next turn")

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

    def _write(self, choice: Choice, **changes: object) -> Choice:
        choice = choice.model_copy(update=changes)
        write_atomically(self.folder / FILE_NAME, choice.model_dump_json(indent=2).encode())
        return choice


def _id_in(folder: Path) -> str | None:
    file = ChoiceFile(folder)
    with suppress(OSError):
        return choice.id if (choice := file.read()) else file._name_in_copy()
    return None
