"""Who may use the plugin. Once the owner has enrolled, Hermes's allow-lists no longer decide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from .._shared.hermes import owners
from .._shared.hermes.caller import Caller, identity
from .._shared.privacy.markers import CODE
from ..model.refusal import Refusal
from ..model.state import State
from ..watch.machine import CALM
from ..watch.people import is_at, respelled
from .store import Store


@dataclass(frozen=True)
class Roster:
    """Identities, held in memory so that the gateway's loop can sort messages without the database."""

    owners: frozenset[str]
    witnesses: frozenset[str]
    awaited: frozenset[str]
    confided: frozenset[str]
    helped: frozenset[str] = frozenset()
    is_inviting: bool = False
    has_invitation: bool = False
    """One that has not lapsed."""
    is_calm: bool = False
    """Nothing that a witness says can change anything, and a sign of life can wait for the next tick."""
    tested: frozenset[str] = frozenset()
    """The addresses of letters, from which the answer to a test is awaited."""
    languages: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, state: State, named_owners: Iterable[str]) -> Self:
        witnesses = {respelled(witness.chat.identity): witness for witness in state.witnesses if witness.chat}
        accounts = [*named_owners, *(chat.identity for chat in state.chats)]
        return cls(
            frozenset(set(map(respelled, accounts)) - witnesses.keys()),
            frozenset(witnesses),
            frozenset(who for who, witness in witnesses.items() if witness.awaited),
            frozenset(map(respelled, state.confided)),
            frozenset(state.helped),
            len(witnesses) < len(state.witnesses) or bool(state.address_invitations),
            any(witness.invitation for witness in state.witnesses) or bool(state.address_invitations),
            state.phase in CALM and not any(witness.worried for witness in state.witnesses),
            frozenset(respelled(e.destination) for e in state.envelopes if e.is_being_tested),
            {who: witness.language for who, witness in witnesses.items()},
        )

    def was_confided_in(self, caller: Caller) -> bool:
        """Whether their chat holds a letter or the Book. An address may name the chat or the person."""
        return bool(self.confided) and (
            caller.identity in self.confided or identity(caller.platform, caller.chat_id) in self.confided
        )

    def may_concern(self, caller: Caller, text: str) -> bool:
        """Whether a message from someone who is neither the owner nor a witness could be for the watch."""
        is_tested = any(is_at(caller, address) for address in self.tested)
        return bool(CODE.search(text)) or (
            caller.is_private and (self.is_inviting or is_tested or self.was_confided_in(caller))
        )

    def is_owner(self, caller: Caller) -> bool:
        return caller.identity not in self.witnesses and owners.is_owner(caller, tuple(self.owners))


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
