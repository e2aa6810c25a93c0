"""Who may use the plugin. Once the owner has enrolled, Hermes's allow-lists no longer decide."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from . import PLUGIN_ID
from ._shared import owners
from ._shared.caller import Caller
from ._shared.settings import settings_key
from .profile import Profile
from .refusal import Refusal
from .store import Store
from .watch.state import Chat


@dataclass(frozen=True)
class Roster:
    owners: frozenset[str]
    witnesses: frozenset[str]

    @classmethod
    def of(cls, store: Store, named_owners: Iterable[str]) -> Self:
        chats, witnesses = known_people(store)
        theirs = frozenset(chat.identity for _, chat in witnesses)
        return cls(frozenset({*named_owners, *(chat.identity for chat in chats)}) - theirs, theirs)

    def is_owner(self, caller: Caller) -> bool:
        return caller.identity not in self.witnesses and owners.is_owner(caller, tuple(self.owners))


def known_people(store: Store) -> tuple[list[Chat], list[tuple[str, Chat]]]:
    """The owner's chats, and each witness's name and chat: from the spare copy if the database fails."""
    if not store.exists:
        return [], []
    try:
        with store.reading() as records:
            return records.state.chats, [(w.name, w.chat) for w in records.state.witnesses if w.chat]
    except Refusal:
        if not (spare := store.read_spare()):
            raise
        return spare.chats, [(witness.name, witness.chat) for witness in spare.witnesses]


def require_owner(profile: Profile, caller: Caller) -> None:
    """Refuse everyone but the owner, and the owner where others can read the reply."""
    named: tuple[str, ...] = ()
    if caller.origin == "chat":
        roster = Roster.of(profile.store, profile.settings.owners)
        if caller.identity in roster.witnesses:
            raise Refusal("Only this Hermes's owner can do that, and a witness is never the owner.")
        named = tuple(roster.owners)
    if reason := owners.refusal(caller, named, settings_key(PLUGIN_ID)):
        raise Refusal(reason)
