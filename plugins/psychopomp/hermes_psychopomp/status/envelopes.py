"""What can be said of a letter without opening it."""

from dataclasses import dataclass
from datetime import date

from ..model.pages import spelled
from ..model.state import Envelope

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


def envelope_status(envelope: Envelope) -> EnvelopeStatus:
    return EnvelopeStatus(
        envelope.id,
        envelope.to,
        envelope.subject,
        envelope.address,
        envelope.fallback,
        envelope.sealed_at,
        envelope.carried_at,
        _route(envelope),
        envelope.day,
        len(envelope.files),
        envelope.witness,
    )


def _route(envelope: Envelope) -> str:
    if envelope.carried_at is not None:
        return f"It was handed to {envelope.carried_via}." if envelope.carried_via else "It was carried."
    where = f"{envelope.witness} ({envelope.address})" if envelope.witness else envelope.address
    if not where:
        way = "It has no channel, so it will go to the witness who confirms, who can read it, to pass on."
    elif envelope.fallback:
        way = f"It will go to {where}, or to the confirming witness if that fails for a day."
    else:
        way = f"It will go to {where}, and to nobody else."
    return f"{way} It will not go before {spelled(envelope.day)}." if envelope.day else way
