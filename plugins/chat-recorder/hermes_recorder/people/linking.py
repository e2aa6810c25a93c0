"""Linking and unlinking accounts, as people name them. Each returns what to say."""

import re
from collections.abc import Sequence
from pathlib import Path

from . import links
from .persons import People, Person

_LISTED = 10


class Unclear(ValueError):
    """The message lists what could have been meant."""


def link(data: Path, people: People, typed: Sequence[str]) -> str:
    chosen = list(dict.fromkeys(_only(people, name) for name in typed))
    if len(chosen) < 2:
        raise Unclear(f"{chosen[0]} is one person already." if typed[1:] else "Name at least two to link.")
    links.link(data, [account for person in chosen for account in person.accounts])
    return f"These are now one person: {'; '.join(map(str, chosen))}."


def unlink(data: Path, people: People, typed: str) -> str:
    person = _only(people, typed)
    platform, _, rest = typed.partition(":")
    own = person.accounts & {links.account(platform, rest)}
    if len(person.accounts) < 2 or not own:
        raise Unclear(f"Name the one account to take out of {person}.")
    links.unlink(data, own)
    return f"{min(own)} is now a person of its own."


def _only(people: People, typed: str) -> Person:
    named = [each for each in people.named(typed, whole=True) or people.named(typed) if not each.is_agent]
    if len(named) == 1:
        return named[0]
    if not named and (new := re.fullmatch(r"\s*([a-z]\w+):\s*(\S.*)", typed, re.IGNORECASE)):
        return Person({links.account(new[1], new[2])})  # It may write later.
    choices = "; ".join(map(str, (named or list(people))[:_LISTED]))
    raise Unclear(
        f"{'Several people are' if named else 'Nobody is'} called {typed}. Give an account: {choices}"
    )
