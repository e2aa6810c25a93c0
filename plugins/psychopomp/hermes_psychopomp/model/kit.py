"""What this machine remembers of the kit. None of it opens one."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cards:
    """A set of cards, without their codes. A recipient's own card is a set of one."""

    identifier: str
    shares: int
    needed: int
    public_key: str
    locked_key: str
    """The private key, encrypted under the secret that the cards share."""


@dataclass
class Kit:
    cards: Cards
    made_at: float
    """Of the newest copy, or 0 while there are only cards."""
    fingerprint: str
    """Of what that copy holds."""
    file_name: str = ""
    """As it is printed on the cards. Release 1.1.0 did not note it."""
    own_cards: dict[str, Cards] = field(default_factory=dict)
    """By the recipient's name, without case."""
    handed_out: dict[str, dict[str, tuple[float, float]]] = field(default_factory=dict)
    """By the place that copies went to, the first and the last time that each page or letter was in one."""
    unlisted_until: float = 0
    """The newest copy of release 1.1.0, which did not note what a copy held."""

    def __post_init__(self) -> None:
        if not self.file_name:
            self.unlisted_until = self.made_at

    def own_card(self, recipient: str) -> Cards | None:
        return self.own_cards.get(recipient.casefold())
