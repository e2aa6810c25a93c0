"""Whether there is a kit, and whether it still holds what the Book and the letters hold."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..model.state import State

if TYPE_CHECKING:
    from ..storage.records import Records

FIRST_COMMAND = "hermes psychopomp kit FOLDER --shares 3 --needed 2"
LATER_COMMAND = "hermes psychopomp kit FOLDER"


@dataclass(frozen=True)
class KitStatus:
    exists: bool
    made_at: float | None
    shares: int
    needed: int
    is_stale: bool
    sentence: str
    command: str
    """What makes the first kit, or a newer one for the same cards."""


def fingerprint(state: State, records: "Records") -> str:
    letters = [(e.id, e.sealed_at, [file.id for file in e.files]) for e in state.envelopes]
    return hashlib.sha256(repr((records.book_stamp(shared_only=True), letters)).encode()).hexdigest()


def how_many_open(shares: int, needed: int) -> str:
    if needed == 1:
        return "its card opens it" if shares == 1 else f"any one of its {shares} cards opens it"
    return (
        f"its {shares} cards together open it"
        if needed == shares
        else f"any {needed} of its {shares} cards open it"
    )


def kit_status(state: State, records: "Records") -> KitStatus:
    if not (kit := records.kit()):
        sentence = "There is no kit yet. Without one, your family can read nothing once this machine is gone."
        return KitStatus(False, None, 0, 0, False, sentence, FIRST_COMMAND)
    cards, is_stale = kit.cards, kit.fingerprint != fingerprint(state, records)
    sentence = (
        "Your kit is older than your Book or your letters. A newer one opens with the same cards."
        if is_stale
        else f"Your kit is up to date, and {how_many_open(cards.shares, cards.needed)}."
    )
    return KitStatus(True, kit.made_at, cards.shares, cards.needed, is_stale, sentence, LATER_COMMAND)
