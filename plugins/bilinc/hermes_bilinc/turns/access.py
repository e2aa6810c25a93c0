"""Which memories a turn may use, and whether it may change them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from .._shared.hermes.caller import Caller, spellings
from ..memories.spaces import HOUSEHOLD, Space


@dataclass(frozen=True)
class Access:
    space: Space | None
    may_write: bool


def owners_space(profile: str, accounts: Iterable[str]) -> Space:
    """It takes in what the owner's accounts stored before they were named the owner's."""
    spelled = sorted({spelling.partition(":") for account in accounts for spelling in spellings(account)})
    people = (Caller("chat", platform, user, "D", "dm") for platform, _, user in spelled)
    former = dict.fromkeys(Space.of(profile, person).label for person in people)
    return Space(profile, also=(*former, HOUSEHOLD))


def space_of(person: Caller, profile: str, household_groups: Collection[str]) -> Space | None:
    """Of anyone but the owner in private. A group may hold strangers, so the owner says which are family."""
    if not person.is_person or not (person.is_private or person.chat_id):
        return None
    space = Space.of(profile, person)
    return (
        replace(space, also=(HOUSEHOLD,)) if person.is_private or space.label in household_groups else space
    )
