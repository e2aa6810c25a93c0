# Generated from shared/runtime/hermes/owners_file.py by `nox -s vendor`. Do not edit.
"""What the plugins remember of who has been the owner."""

from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from ..settings.parsers import SHARED_OWNERS_KEY, SettingsError
from ..storage.state import StateFile, Unreadable
from .host import household_file


class Owners(BaseModel):
    format: Literal[1] = 1
    first: str = ""
    """The account that Hermes last admitted alone."""
    latest: dict[str, list[str]] = {}
    """Each plugin's owners when a gateway last looked."""


def owners_file() -> StateFile[Owners]:
    return StateFile(household_file("owners.json"), Owners)


def remembered() -> Owners:
    try:
        return owners_file().read()
    except Unreadable as error:
        raise SettingsError(f"{SHARED_OWNERS_KEY} must name the owner, because {error}.") from None


def remember_first(person: str) -> None:
    with suppress(OSError):  # The only person admitted is the owner on a full disk too.
        if owners_file().read().first != person:
            with owners_file().changing() as owners:
                owners.first = person
