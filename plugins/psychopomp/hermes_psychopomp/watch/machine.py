"""The road from silence to the passage, and the way back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from functools import partial
from math import ceil

from .. import wording
from ..model.state import (
    DAY,
    HOUR,
    Code,
    Envelope,
    Event,
    Guesses,
    Hold,
    Kind,
    Parcel,
    State,
    Trial,
    Witness,
    new_id,
    platform_of,
)
from ..wording import CHECK_INS, DAYS_TO_OBJECT
from ..wording.languages import language
from . import calendar, passage

CHECK_IN_GAP = 3 * DAY
UNREACHABLE = 14 * DAY
CODE_LIFE = 30 * DAY
INVITATION_LIFE = 14 * DAY
_JOURNAL_LENGTH = 200
_OF_THE_PASSAGE = ("check_in", "unreachable", "request", "confirmed", "held", "book", "letter")
WORRYING = ("unreachable", "request", "confirmed", "held")
CALM = ("resting", "watching")
PASSED = ("carrying", "carried")
_THE_OWNERS_ACCOUNT = "owner"
_News = Callable[[wording.Reader, str], str]


@dataclass
class Watch:
    state: State
    now: float
    owner_name: str = ""
    silence_days: int = 30
    grace_hours: int = 24
    new_seed: Callable[[], str] = secrets.token_hex
    zone: tzinfo | None = None
    language: str = "en"
    """Hermes's own, for everyone who has none."""
    kit_place: str | None = None
    """Where the owner says that the kit is kept, which may be nothing. It is None without a kit."""

    @property
    def today(self) -> date:
        """Never later than the calendar that is believed."""
        return self.day_of(min(self.now, calendar.believed(self)))

    def day_of(self, at: float) -> date:
        return datetime.fromtimestamp(at, self.zone).date()

    def to(self, person: Witness | Envelope | None = None) -> wording.Reader:
        """The wording for a witness, a letter's recipient, or else whoever reads the owner's chats."""
        name = person.name if isinstance(person, Witness) else person.to if person else ""
        return wording.reader(language((person and person.language) or self.language), name, self.owner)

    @property
    def name(self) -> str:
        return self.owner_name or self.state.name

    @property
    def owner(self) -> str:
        return self.name or "your friend"

    @property
    def days(self) -> int:
        return int(self.state.silence // DAY)

    @property
    def witnesses(self) -> list[Witness]:
        """Those who have accepted."""
        return [witness for witness in self.state.witnesses if witness.chat]

    @property
    def waiting(self) -> list[Envelope]:
        return [envelope for envelope in self.state.envelopes if envelope.carried_at is None]

    @property
    def confirmer(self) -> Witness:
        """The witness who confirmed, or another if that one has since been removed."""
        return next((w for w in self.witnesses if w.id == self.state.confirmed_by), self.witnesses[0])

    @property
    def confirmer_name(self) -> str:
        return self.state.confirmer_name or self.confirmer.name

    @property
    def bearer(self) -> Witness:
        """The witness who is given the Book, and the letters to pass on."""
        return next((w for w in self.witnesses if w.id == self.state.bearer), self.confirmer)

    @property
    def hours_left(self) -> int:
        """Of the grace hours."""
        state = self.state
        left = self.grace_hours * HOUR - (state.silence - state.step_began)
        return max(ceil(left / HOUR), 0) if state.phase == "grace" else 0

    @property
    def hours_to_tell(self) -> int | None:
        return None if self.state.phase == "carried" else self.hours_left

    @property
    def is_fresh(self) -> bool:
        """Whether this is the first day of the carrying. What is left after that is stuck."""
        return self.state.phase == "carrying" and self.state.silence - self.state.step_began < DAY

    @property
    def is_at_ease(self) -> bool:
        """Whether it is safe to be cheerful: whoever reads the owner's chat is probably the owner."""
        return self.state.phase in CALM and not self.state.is_in_doubt

    @property
    def is_held(self) -> bool:
        return bool(self.state.holds)

    @property
    def holders(self) -> list[str]:
        return [hold.name for hold in self.state.holds]

    def holders_for(self, t: wording.Reader, *, but: str = "") -> list[str]:
        holds = (hold for hold in self.state.holds if hold.by != but)
        return [wording.owners_account(t) if hold.by == _THE_OWNERS_ACCOUNT else hold.name for hold in holds]

    def is_held_by(self, witness: Witness) -> bool:
        return any(hold.by == witness.id for hold in self.state.holds)

    @property
    def is_cut_off(self) -> bool:
        """Whether none of the owner's chats is connected."""
        chats = self.state.chats
        return bool(chats) and not any(platform_of(chat.address) in self.state.connected for chat in chats)

    @property
    def is_idle(self) -> bool:
        """Whether nothing depends on time passing."""
        state = self.state
        return (
            state.phase in ("resting", "carried")
            and not (state.outbox or state.holds or state.dated or state.address_invitations)
            and not any(witness.invitation for witness in state.witnesses)
            and state.strangers.rest_ends <= state.uptime
        )

    def pass_time(self, seconds: float, *, listening: bool) -> None:
        """Count time that a gateway has seen pass. ``listening``: an owner's chat was connected for it."""
        state = self.state
        state.uptime += seconds
        calendar.follow(self, seconds)
        if state.phase not in ("resting", "carried"):
            was_deaf_for = state.deaf_for
            state.deaf_for = 0 if listening else state.deaf_for + seconds
            # Grace hours wait for the owner's chat to return, but not for ever.
            is_given_up = state.phase == "grace" and was_deaf_for >= UNREACHABLE
            if (listening or is_given_up) and not state.just_heard:
                state.silence += seconds
            if was_deaf_for < UNREACHABLE <= state.deaf_for and state.phase in ("watching", "checking_in"):
                for witness in self.witnesses:
                    self.tell(witness, "unreachable", wording.deaf(self.to(witness)))
        state.just_heard = False
        for witness in state.witnesses:
            if witness.invitation and state.uptime - witness.invitation.issued >= INVITATION_LIFE:
                witness.invitation = None
        state.address_invitations = {
            letter: code
            for letter, code in state.address_invitations.items()
            if state.uptime - code.issued < INVITATION_LIFE
        }
        self.advance()

    def advance(self) -> None:
        state = self.state
        if state.phase == "watching" and state.silence >= self.silence_days * DAY:
            state.phase = "checking_in"
            self._check_in()
        if state.phase == "checking_in":
            self._follow_check_ins()
        if state.phase == "asking":
            self._ask_witnesses()
        if state.phase == "grace" and not (self.is_held or self.hours_left):
            passage.release(self)
        if state.phase in PASSED:
            passage.carry_on(self)
        if self.is_held:
            self._remind_of_hold()

    def _check_in(self) -> None:
        state = self.state
        state.awaiting_send, state.step_began = True, state.silence
        names = [witness.name for witness in self.witnesses]
        self.tell_owner("check_in", wording.check_in(self.to(), state.check_ins + 1, self.days, names))

    def _follow_check_ins(self) -> None:
        state = self.state
        waited = state.silence - state.step_began
        if not state.awaiting_send:
            if waited >= CHECK_IN_GAP and state.check_ins < CHECK_INS:
                self._check_in()
            elif waited >= CHECK_IN_GAP:
                self._begin_asking()
        elif waited >= UNREACHABLE and not state.unreachable:
            state.unreachable, state.step_began = True, state.silence
            self.note("No check-in could be sent for 14 days, so the witnesses are being told.")
            for witness in self.witnesses:
                self.tell(witness, "unreachable", wording.unreachable(self.to(witness)))
        elif waited >= UNREACHABLE:
            self._begin_asking()

    def check_in_accepted(self) -> None:
        state = self.state
        if state.phase == "checking_in" and state.awaiting_send:
            state.check_ins += 1
            state.awaiting_send, state.unreachable, state.step_began = False, False, state.silence
            self.drop(lambda parcel: parcel.kind == "unreachable")
            self.note(f"Check-in {state.check_ins} of {CHECK_INS} was sent.")

    def _begin_asking(self) -> None:
        self.state.phase = "asking"
        self.drop(lambda parcel: parcel.kind in ("unreachable", "all_clear"))
        self.note("The witnesses are being asked.")

    def _ask_witnesses(self) -> None:
        for witness in self._due_a_reminder():
            self.tell(witness, "request", self.request(witness))

    def request(self, witness: Witness) -> str:
        return wording.request(
            self.to(witness),
            self.days,
            is_reminder=witness.requests > 1 and witness.worried,
            was_reached=self.state.check_ins == CHECK_INS,
            is_copy=self.state.is_copy,
        )

    def _remind_of_hold(self) -> None:
        for witness in self._due_a_reminder():
            t = self.to(witness)
            self.tell(witness, "held", wording.hold_reminder(t, self.holders_for(t, but=witness.id)))

    def _due_a_reminder(self) -> list[Witness]:
        """Those who are to be written to now, each with a live code."""
        uptime = self.state.uptime
        due = [witness for witness in self.witnesses if uptime >= witness.next_request]
        for witness in due:
            if not witness.code or uptime - witness.code.issued >= CODE_LIFE:
                witness.code = self.new_code()
            witness.requests += 1
            witness.next_request = uptime + (3 if witness.requests <= 3 else 7) * DAY
            witness.awaited = True
        return due

    def confirm(self, witness: Witness) -> None:
        state = self.state
        state.phase, state.confirmed_by, state.step_began = "grace", witness.id, state.silence
        state.just_heard, state.confirmer_name, state.restarts = True, witness.name, 0
        self.drop(lambda parcel: parcel.kind in ("check_in", "request"))
        self.note(f"{witness.name}'s code confirmed the passage.")
        witness.worried = True
        self.announce(witness, wording.confirmed_to_owner, wording.confirmed_to_witness)

    def announce(self, by: Witness, to_owner: _News, to_others: _News) -> None:
        """Tell everyone else that a witness's code has moved the passage on, and move it."""
        parcels = self.tell_owner("confirmed", to_owner(self.to(), by.name))
        for other in self.witnesses:
            if other is not by:
                parcels.append(self.tell(other, "confirmed", to_others(self.to(other), by.name)))
        for parcel in parcels:
            parcel.tells_when = True
        self.advance()

    def hold(self, by: str, name: str) -> Hold:
        """Keep back whatever has not gone, and tell everyone but the holder."""
        state = self.state
        state.holds.append(hold := Hold(by, name, state.uptime))
        self.drop(lambda parcel: parcel.kind == "confirmed" and not parcel.in_flight)
        self.note(f"The passage is held, after a message from {name}.")
        self.tell_owner("confirmed", wording.held(self.to(), self.holders_for(self.to())[-1]))
        for witness in self.witnesses:
            witness.code = witness.code or self.new_code()
            witness.requests, witness.next_request = 1, state.uptime + DAYS_TO_OBJECT * DAY
            witness.worried = True
            if witness.id != by:
                t = self.to(witness)
                self.tell(witness, "held", wording.held_to_witness(t, self.holders_for(t)[-1]))
        return hold

    def sign_of_life(self, source: str, at: float, *, is_command: bool = False) -> None:
        """A message proves only that someone has the owner's account, which after a death someone will."""
        state = self.state
        state.last_sign = Event(at, source)
        state.is_copy &= not is_command
        for chat in state.chats:
            if not is_command and source.lower().endswith(f" on {platform_of(chat.address)}"):
                self.note_answer(chat.test)
        if state.phase == "carried":
            return
        if state.phase == "carrying" and not (self.is_fresh or is_command):
            state.holds = [hold for hold in state.holds if hold.by != _THE_OWNERS_ACCOUNT]
            self.hold(_THE_OWNERS_ACCOUNT, f"{self.owner}'s account")
            return
        if state.phase not in CALM:
            self.note(f"A sign of life stopped the count: {source}.")
            state.nudged_at = state.offered_at = self.now  # Whoever answered may be in mourning.
        had_asked = state.phase not in (*CALM, "checking_in")
        state.is_in_doubt = not is_command and (state.is_in_doubt or had_asked)
        self.stand_down(partial(wording.account_used, source=source))
        if had_asked:
            t, gone = self.to(), [e for e in state.envelopes if e.carried_at is not None or e.progress]
            lines = [wording.letter_stands(t, envelope, envelope.progress) for envelope in gone]
            self.tell_owner("all_clear", wording.welcome_back(t, lines, is_in_doubt=not is_command))

    def note_answer(self, test: Trial | None) -> None:
        if test and test.arrived_at and not test.answered_at:
            test.answered_at = self.now

    def stand_down(self, reason: Callable[[wording.Reader], str]) -> None:
        """Void every code, keep back whatever has not gone, and count from nothing again."""
        state = self.state
        in_flight = {p.about for p in state.outbox if p.in_flight and p.kind in WORRYING}
        for envelope in self.waiting:
            envelope.progress = passage.progress(self, envelope)
        self.drop(lambda parcel: parcel.kind in _OF_THE_PASSAGE)
        for witness in self.witnesses:
            if witness.worried or witness.id in in_flight:
                self.tell(witness, "all_clear", wording.all_clear(t := self.to(witness), reason(t)))
                witness.expects_word = True
            witness.code, witness.guesses, witness.worried = None, Guesses(), False
            witness.requests = witness.next_request = witness.waits_until = 0
            witness.question = ""
            witness.has_book = witness.was_overruled = witness.awaited = False
        if state.phase != "resting":
            state.phase = "watching"
        state.silence = state.step_began = state.deaf_for = state.check_ins = state.restarts = 0
        state.awaiting_send = state.unreachable = False
        state.just_heard, state.holds, state.dated = True, [], []
        state.confirmed_by = state.confirmer_name = state.bearer = ""

    def rest(self) -> None:
        if self.state.phase != "resting":
            self.note("The watch was put to rest.")
        for witness in self.witnesses:
            witness.worried |= witness.expects_word
        self.stand_down(wording.put_to_rest)
        for witness in self.witnesses:
            witness.expects_word = False
        self.state.phase = "resting"

    def new_code(self) -> Code:
        return Code(self.new_seed(), self.state.uptime)

    def queue(self, kind: Kind, address: str, text: str, about: str = "") -> Parcel:
        """Add a parcel in place of an unsent one like it, so that a chat that was down gets no flood."""
        self.drop(lambda parcel: (parcel.kind, parcel.address, parcel.about) == (kind, address, about))
        self.state.outbox.append(parcel := Parcel(new_id(), kind, address, text, about))
        return parcel

    def tell(self, witness: Witness, kind: Kind, text: str) -> Parcel:
        assert witness.chat
        return self.queue(kind, witness.chat.address, text, witness.id)

    def tell_owner(self, kind: Kind, text: str, about: str = "") -> list[Parcel]:
        return [self.queue(kind, chat.address, text, about) for chat in self.state.chats]

    def drop(self, unwanted: Callable[[Parcel], bool]) -> None:
        self.state.outbox = [parcel for parcel in self.state.outbox if not unwanted(parcel)]

    def note(self, text: str) -> None:
        self.state.journal = [*self.state.journal, Event(self.now, text)][-_JOURNAL_LENGTH:]
