"""What can be said of a letter without opening it."""

from dataclasses import dataclass
from datetime import date

from ..model.pages import spelled
from ..model.state import Envelope
from ..wording.languages import language

NEEDS_A_MACHINE = (
    "It can go on that day only if this machine is still running then. In case it is not, make a kit "
    "(`hermes psychopomp kit`), in which your family finds the letter marked with its day."
)


@dataclass(frozen=True)
class EnvelopeStatus:
    id: str
    to: str
    subject: str
    address: str
    fallback: bool
    sealed_at: float
    carried_at: float | None
    route: str
    """How it will travel, or how it did, in a sentence."""
    day: date | None = None
    files: int = 0
    witness: str = ""
    language: str = ""
    is_disputed: bool = False
    is_untried: bool = False
    whose: str = ""
    """What is known of the address, in a sentence that names no command."""
    own_card: bool = False


def envelope_status(envelope: Envelope) -> EnvelopeStatus:
    is_waiting = envelope.carried_at is None
    return EnvelopeStatus(
        envelope.id,
        envelope.to,
        envelope.subject,
        envelope.destination,
        envelope.fallback,
        envelope.sealed_at,
        envelope.carried_at,
        _route(envelope),
        envelope.day,
        len(envelope.files),
        envelope.witness,
        envelope.language,
        is_waiting and envelope.check == "disputed",
        is_waiting
        and bool(envelope.destination)
        and envelope.check in ("unchecked", "untried")
        and not envelope.witness,
        _whose(envelope) if is_waiting and envelope.destination and not envelope.witness else "",
        envelope.needs_own_card,
    )


def _whose(envelope: Envelope) -> str:
    if envelope.name_there:
        return f"That address belongs to “{envelope.name_there}”."
    if envelope.check == "right":
        return "That address has been confirmed."
    if envelope.test:
        lacking = "been answered" if envelope.test.arrived_at else "arrived"
        return f"That address is untried: its test has not {lacking}."
    return "That address is untried."


def _route(envelope: Envelope) -> str:
    if envelope.carried_at is not None:
        return f"It was handed to {envelope.carried_via}." if envelope.carried_via else "It was carried."
    where = f"{envelope.witness} ({envelope.address})" if envelope.witness else envelope.destination
    if envelope.check == "disputed":
        instead = "to the confirming witness, to pass on" if envelope.fallback else "nowhere"
        way = f"Until you agree to {where}, it will go {instead}."
    elif not where:
        way = "It has no channel, so it will go to the witness who confirms, who can read it, to pass on."
    elif envelope.fallback:
        way = f"It will go to {where}, or to the confirming witness if that fails for a day."
    else:
        way = f"It will go to {where}, and to nobody else."
    if envelope.needs_own_card:
        way += " In a kit, it opens only with a card of their own."
    if envelope.language:
        way += f" Hermes will greet them in {language(envelope.language).name}."
    return f"{way} It will not go before {spelled(envelope.day)}." if envelope.day else way
