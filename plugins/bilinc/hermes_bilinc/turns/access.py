"""Which memories a turn may use, and whether it may change them."""

from dataclasses import dataclass

from .._shared.hermes.caller import Caller
from ..server.spaces import Space


@dataclass(frozen=True)
class Access:
    space: Space | None
    may_write: bool


def access_of(person: Caller, profile: str, scope: str, *, is_owner: bool, is_present: bool) -> Access:
    """``person`` is who the turn is for. They are not present in a cron job."""
    if scope == "shared":
        return Access(Space(profile), is_present)
    if not person.is_person or not (person.is_private or person.chat_id):
        return Access(None, False)
    return Access(Space.of(profile, person, is_owner=is_owner), is_present)
