"""What this machine remembers of the kit. None of it opens one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cards:
    """A set of cards, without their codes."""

    identifier: str
    shares: int
    needed: int
    public_key: str
    locked_key: str
    """The private key, encrypted under the secret that the cards share."""


@dataclass(frozen=True)
class Kit:
    cards: Cards
    made_at: float
    fingerprint: str
    """Of the pages and letters that are in it."""
