"""Everything the watch remembers.

It keeps time by two counters that only ever grow by what a running gateway has seen pass: ``uptime``,
and ``silence``. Fields that end in ``_at`` are the calendar's time, and never move the watch. The calendar
decides one thing: when a letter that has been released, and waits for its day, may go.
"""

import secrets
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from .attachments import Attachment

HOUR = 3600
DAY = 24 * HOUR

Phase = Literal["resting", "watching", "checking_in", "asking", "grace", "carrying", "carried"]
Kind = Literal[
    "hello", "trial", "notice", "nudge", "alarm", "all_clear",
    "check_in", "unreachable", "request", "confirmed", "held", "book", "letter",
]  # fmt: skip
Progress = Literal["", "greeting", "words"]
"""How much of a letter, or of the Book, may have left."""
AddressCheck = Literal["unchecked", "untried", "disputed", "right"]
"""``unchecked`` is still to be looked up, and ``untried`` could not be. A ``disputed`` one is never used."""


def new_id() -> str:
    return secrets.token_hex(4)


@dataclass
class Trial:
    """A test of one chat."""

    arrived_at: float | None = None
    answered_at: float | None = None


@dataclass
class Chat:
    address: str
    """``platform:chat id``, where messages go."""
    identity: str
    """``platform:user id``, who writes from there."""
    heard_at: float = 0
    proved: bool = False
    """A message came from here, and one was accepted for here."""
    reached_at: float | None = None
    failure: str = ""
    """Why the latest send failed, if it did."""
    test: Trial | None = None


@dataclass
class Code:
    """The digits are derived from the seed, so that no file shows them."""

    seed: str
    issued: float


@dataclass
class Guesses:
    wrong: int = 0
    rest_ends: float = 0


@dataclass
class Witness:
    id: str
    name: str
    chat: Chat | None = None
    invitation: Code | None = None
    code: Code | None = None
    guesses: Guesses = field(default_factory=Guesses)
    requests: int = 0
    next_request: float = 0
    worried: bool = False
    """They were told that something may be wrong, so they are owed an all-clear."""
    awaited: bool = False
    """They were asked something, and have not written since."""
    question: str = ""
    """The keyword that they were asked whether they meant."""
    waits_until: float = 0
    knows_of_wait: bool = False
    """They have been told that another witness asked to wait."""
    was_overruled: bool = False
    """Another's code lifted their hold, and they have not plainly said to stop since."""
    has_book: bool = False
    chatted_at: float | None = None
    """When they last talked to Hermes about other things."""
    invitation_mark: str = ""
    language: str = ""
    """Empty means Hermes's own."""
    expects_word: bool = False
    """They were told that they would be written to again, so they must hear if the watch is put to rest."""


@dataclass
class Hold:
    by: str
    """A witness's id, or "owner" for a message from the owner's account."""
    name: str
    since: float
    """The uptime of the latest objection."""
    mark: int = 0
    """The fingerprint of that message."""
    is_pressed: bool = False
    """The holder has been told that another witness wants to go on."""


@dataclass
class Tally:
    """The answers that one person has had in a day."""

    began_at: float
    answers: int = 0
    codes: int = 0
    exchange: int = 0
    repeats: int = 0


@dataclass
class Envelope:
    id: str
    to: str
    address: str
    """Empty when the confirming witness is to pass the letter on."""
    subject: str
    fallback: bool
    key: str
    sealed_at: float
    carried_at: float | None = None
    carried_via: str = ""
    """The witness who was handed it, if any."""
    day: date | None = None
    """It does not go before this day, in the owner's time zone."""
    files: list[Attachment] = field(default_factory=list)
    witness: str = ""
    """The witness whose name was given as its channel, if any."""
    language: str = ""
    supplied_address: str = ""
    """The chat from which the recipient accepted an invitation. ``address`` is bound into the encryption."""
    check: AddressCheck = "unchecked"
    name_there: str = ""
    """Whose the address is, as far as the platform or Hermes knows."""
    test: Trial | None = None
    progress: Progress = ""

    own_card: bool | None = None
    """Whether, in a kit, it needs its recipient's own card. By default, one for nobody else does."""

    @property
    def needs_own_card(self) -> bool:
        return not self.fallback if self.own_card is None else self.own_card

    @property
    def destination(self) -> str:
        return self.supplied_address or self.address

    @property
    def is_being_tested(self) -> bool:
        return bool(self.test and self.test.arrived_at and not self.test.answered_at)

    @property
    def usable_address(self) -> str:
        return "" if self.check == "disputed" else self.destination


@dataclass
class Parcel:
    """A message waiting to be sent. Codes, letters and the Book are added only as it leaves."""

    id: str
    kind: Kind
    address: str
    text: str
    about: str = ""
    """The id of its witness or envelope."""
    via: str = ""
    sent: int = 0
    """How many characters have been accepted."""
    in_flight: bool = False
    failures: int = 0
    failing_since: float | None = None
    due: float = 0
    error: str = ""
    reported: bool = False
    """The witness has been told that this letter is stuck."""
    words_sent: bool = False
    files_sent: int = 0
    files_only: bool = False
    """The letter's words have reached its recipient, and a witness is given the rest."""
    is_copy: bool = False
    """A witness asked for this Book."""
    may_have_arrived: bool = False
    """The outcome of its latest piece is not known."""
    tells_when: bool = False
    """When the letters go is added as it leaves, since it may have waited for its chat."""


@dataclass
class Waits:
    silence_days: int
    grace_hours: int


@dataclass
class Leap:
    """A difference between the machine's calendar and the time that the gateway has seen pass."""

    seconds: float
    since: float
    is_announced: bool = False


@dataclass
class Mark:
    """An empty file beside the database. No copy of it has the same time of change."""

    name: str
    changed_ns: int
    inode: int


@dataclass
class Event:
    at: float
    text: str


@dataclass
class SealingKey:
    id: str
    public: str


@dataclass
class State:
    name: str = ""
    """From the owner's chat account or an import. The setting comes first."""
    chats: list[Chat] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)
    envelopes: list[Envelope] = field(default_factory=list)
    key: SealingKey | None = None
    removed: list[str] = field(default_factory=list)
    """The ids of withdrawn letters and deleted pages, which an older backup must not send on their way."""

    phase: Phase = "resting"
    uptime: float = 0
    silence: float = 0
    deaf_for: float = 0
    """How long the gateway has run with none of the owner's chats connected."""
    connected: list[str] = field(default_factory=list)
    accounts: dict[str, str] = field(default_factory=dict)
    """By platform, how a stranger finds this Hermes there."""
    just_heard: bool = False
    """A wait began since time was last counted, so that interval is no part of it."""
    check_ins: int = 0
    """How many were accepted for sending."""
    step_began: float = 0
    """The silence at which the current wait began."""
    restarts: int = 0
    """How often that wait began again, because a message may have been missed."""
    awaiting_send: bool = False
    unreachable: bool = False
    confirmed_by: str = ""
    strangers: Guesses = field(default_factory=Guesses)
    wrong_invitations: int = 0
    outbox: list[Parcel] = field(default_factory=list)
    confided: list[str] = field(default_factory=list)
    """The addresses to which a letter or the Book has ever been sent."""

    last_sign: Event | None = None
    sign_seen: str = ""
    journal: list[Event] = field(default_factory=list)

    offered_at: float | None = None
    nudged_at: float | None = None
    alarmed_at: float | None = None
    rehearsal_seed: str = ""
    rehearsed: bool = False
    original_imported: bool = False

    confirmer_name: str = ""
    bearer: str = ""
    """The witness who took over from a confirmer who could not be reached."""
    has_no_book: bool = False
    """There was no page to share when the Book's turn came."""
    holds: list[Hold] = field(default_factory=list)
    dated: list[str] = field(default_factory=list)
    """The ids of released letters that wait for their day."""
    answered: dict[str, Tally] = field(default_factory=dict)
    helped: list[str] = field(default_factory=list)
    """Those whom Hermes admits, and who have had their one answer about an invitation or a letter."""
    is_in_doubt: bool = False
    """A message stopped the witnesses being asked, and no command has shown that the owner sent it."""

    waits_set: Waits | None = None
    """The settings as they were last seen."""
    waits_kept: Waits | None = None
    """The longest that they have been during this count."""
    calendar: float | None = None
    """The time that is believed."""
    leap: Leap | None = None
    mark: Mark | None = None
    is_copy: bool = False
    """The data was restored or copied, and no command of the owner's has come since."""
    address_invitations: dict[str, Code] = field(default_factory=dict)
    """By the id of a letter."""

    def knows_letter(self, letter_id: str) -> bool:
        return letter_id in self.removed or any(envelope.id == letter_id for envelope in self.envelopes)


def platform_of(address: str) -> str:
    return address.partition(":")[0]
