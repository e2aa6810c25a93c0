"""Who may use the plugin. Once the owner has enrolled, Hermes's allow-lists no longer decide."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from .._shared import owners
from .._shared.caller import AUTOMATED, Caller, Origin, identity
from ..storage.store import Store
from ..watch.state import State
from .refusal import Refusal


@dataclass(frozen=True)
class Roster:
    """Identities, held in memory so that the gateway's loop can sort messages without the database."""

    owners: frozenset[str]
    witnesses: frozenset[str]
    awaited: frozenset[str]
    confided: frozenset[str]

    @classmethod
    def of(cls, state: State, named_owners: Iterable[str]) -> Self:
        witnesses = {witness.chat.identity: witness for witness in state.witnesses if witness.chat}
        return cls(
            frozenset({*named_owners, *(chat.identity for chat in state.chats)} - witnesses.keys()),
            frozenset(witnesses),
            frozenset(who for who, witness in witnesses.items() if witness.awaited),
            frozenset(identity(*address.partition(":")[::2]) for address in state.confided),
        )

    def was_confided_in(self, caller: Caller) -> bool:
        """Whether their chat holds a letter or the Book. An address may name the chat or the person."""
        return not self.confided.isdisjoint({caller.identity, identity(caller.platform, caller.chat_id)})

    def is_owner(self, caller: Caller) -> bool:
        return caller.identity not in self.witnesses and owners.is_owner(caller, tuple(self.owners))


def caller_of(source: Any) -> Caller:
    """The sender of a gateway event, from ``event.source``. The loop has no caller variables."""
    platform = str(getattr(source.platform, "value", source.platform))
    user_id = str(source.user_id or "")
    automated = platform in AUTOMATED or getattr(source, "is_bot", False) is True
    origin: Origin = "automation" if automated else "chat" if user_id else "unknown"
    return Caller(origin, platform, user_id, str(source.chat_id or ""), str(source.chat_type or ""))


def known_people(store: Store) -> State:
    """A state to read chats and witnesses from: the spare copy's, if the database fails."""
    if not store.exists:
        return State()
    try:
        with store.reading() as records:
            return records.state
    except Refusal:
        if not (spare := store.read_spare()):
            raise
        return State(chats=spare.chats, witnesses=[person.as_witness() for person in spare.witnesses])
