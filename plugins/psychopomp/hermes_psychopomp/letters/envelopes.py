"""What can be said of a letter without opening it."""

from dataclasses import dataclass

from ..watch.state import Envelope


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


def envelope_status(envelope: Envelope) -> EnvelopeStatus:
    if envelope.carried_at is not None:
        route = f"It was handed to {envelope.carried_via}." if envelope.carried_via else "It was carried."
    elif not envelope.address:
        route = "It has no channel, so it will go to the witness who confirms, who can read it, to pass on."
    elif envelope.fallback:
        route = f"It will go to {envelope.address}, or to the confirming witness if that fails for a day."
    else:
        route = f"It will go to {envelope.address}, and to nobody else."
    return EnvelopeStatus(
        envelope.id,
        envelope.to,
        envelope.subject,
        envelope.address,
        envelope.fallback,
        envelope.sealed_at,
        envelope.carried_at,
        route,
    )
