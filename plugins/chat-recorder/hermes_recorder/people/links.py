"""The accounts that the owner has declared to be one person."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from .._shared.hermes.caller import identity
from .._shared.storage.state import StateFile

FILE = "people.json"
ME = "me"


class Links(BaseModel):
    format: Literal[1] = 1
    people: list[list[str]] = []
    """Each is a list of accounts. The owner's holds ``ME``."""
    apart: list[str] = []
    """Accounts that were unlinked, and of which nothing is inferred any more."""


def account(platform: str, id_or_name: str) -> str:
    """An export without ids knows a person only by a name or a phone number."""
    return identity(platform, id_or_name)


def read(data: Path | None) -> Links:
    return StateFile(data / FILE, Links).read() if data else Links()


def link(data: Path, accounts: Collection[str]) -> None:
    with StateFile(data / FILE, Links).changing() as links:
        joined = set(accounts).union(*(each for each in links.people if not set(each).isdisjoint(accounts)))
        links.people = [*(each for each in links.people if joined.isdisjoint(each)), sorted(joined)]


def unlink(data: Path, accounts: Collection[str], *, remember: bool = True) -> None:
    with StateFile(data / FILE, Links).changing() as links:
        rest = ([one for one in each if one not in accounts] for each in links.people)
        links.people = [each for each in rest if len(each) > 1]
        links.apart = sorted({*links.apart, *accounts} if remember else set(links.apart).difference(accounts))
