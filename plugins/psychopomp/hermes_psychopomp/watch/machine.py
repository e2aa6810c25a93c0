"""The road from silence to the passage, and the way back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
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
    Witness,
    new_id,
)
from ..wording import CHECK_INS, DAYS_TO_OBJECT
from . import passage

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


@dataclass
class Watch:
    state: State
    now: float
    owner_name: str = ""
    silence_days: int = 30
    grace_hours: int = 0
    new_seed: Callable[[], str] = secrets.token_hex
    zone: tzinfo | None = None

    @property
    def today(self) -> date:
        return datetime.fromtimestamp(self.now, self.zone).date()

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

    def is_held_by(self, witness: Witness) -> bool:
        return any(hold.by == witness.id for hold in self.state.holds)

    @property
    def is_idle(self) -> bool:
        """Whether nothing depends on time passing."""
        state = self.state
        return (
            state.phase in ("resting", "carried")
            and not (state.outbox or state.holds)
            and not any(witness.invitation for witness in state.witnesses)
            and state.strangers.rest_ends <= state.uptime
        )

    def pass_time(self, seconds: float, *, listening: bool) -> None:
        """Count time that a gateway has seen pass. ``listening``: an owner's chat was connected for it."""
        state = self.state
        state.uptime += seconds
        if state.phase not in ("resting", "carried"):
            was_deaf_for = state.deaf_for
            state.deaf_for = 0 if listening else state.deaf_for + seconds
            if listening and not state.just_heard:
                state.silence += seconds
            if was_deaf_for < UNREACHABLE <= state.deaf_for and state.phase in ("watching", "checking_in"):
                for witness in self.witnesses:
                    self.tell(witness, "unreachable", wording.deaf(witness.name, self.owner))
        state.just_heard = False
        for witness in state.witnesses:
            if witness.invitation and state.uptime - witness.invitation.issued >= INVITATION_LIFE:
                witness.invitation = None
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
        if (
            state.phase == "grace"
            and not self.is_held
            and (not self.hours_left or state.deaf_for >= UNREACHABLE)
        ):
            passage.release(self)
        if state.phase in PASSED:
            passage.carry_on(self)
        if self.is_held:
            self._remind_of_hold()

    def _check_in(self) -> None:
        state = self.state
        state.awaiting_send, state.step_began = True, state.silence
        names = [witness.name for witness in self.witnesses]
        self.tell_owner("check_in", wording.check_in(state.check_ins + 1, self.days, names))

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
                self.tell(witness, "unreachable", wording.unreachable(witness.name, self.owner))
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
            text = wording.request(
                witness.name,
                self.owner,
                self.days,
                is_reminder=witness.requests > 1 and witness.worried,
                was_reached=self.state.check_ins == CHECK_INS,
            )
            self.tell(witness, "request", text)

    def _remind_of_hold(self) -> None:
        for witness in self._due_a_reminder():
            others = [hold.name for hold in self.state.holds if hold.by != witness.id]
            self.tell(witness, "held", wording.hold_reminder(witness.name, self.owner, others))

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
        self.tell_owner("confirmed", wording.confirmed_to_owner(witness.name, self.grace_hours))
        witness.worried = True
        for other in self.witnesses:
            if other is not witness:
                text = wording.confirmed_to_witness(other.name, self.owner, witness.name, self.grace_hours)
                self.tell(other, "confirmed", text)
        self.advance()

    def hold(self, by: str, name: str) -> Hold:
        """Keep back whatever has not gone, and tell everyone but the holder."""
        state = self.state
        state.holds.append(hold := Hold(by, name, state.uptime))
        self.drop(lambda parcel: parcel.kind == "confirmed" and not parcel.in_flight)
        self.note(f"The passage is held, after a message from {name}.")
        self.tell_owner("confirmed", wording.held(name))
        for witness in self.witnesses:
            witness.code = witness.code or self.new_code()
            witness.requests, witness.next_request = 1, state.uptime + DAYS_TO_OBJECT * DAY
            witness.worried = True
            if witness.id != by:
                self.tell(witness, "held", wording.held_to_witness(witness.name, self.owner, name))
        return hold

    def hand_to_witness(self, envelope: Envelope) -> None:
        passage.hand_over(self, envelope)

    def sign_of_life(self, source: str, at: float, *, is_command: bool = False) -> None:
        """A message proves only that someone has the owner's account, which after a death someone will."""
        state = self.state
        state.last_sign = Event(at, source)
        for chat in state.chats:
            if chat.test and chat.test.arrived_at and not chat.test.answered_at:
                chat.test.answered_at = at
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
        self.stand_down(wording.account_used(self.owner, source))
        if had_asked:
            gone = [f"to {e.to}" for e in state.envelopes if e.carried_at is not None]
            self.tell_owner("all_clear", wording.welcome_back(gone, "" if is_command else self.owner))

    def stand_down(self, reason: str) -> None:
        """Void every code, keep back whatever has not gone, and count from nothing again."""
        state = self.state
        in_flight = {p.about for p in state.outbox if p.in_flight and p.kind in WORRYING}
        self.drop(lambda parcel: parcel.kind in _OF_THE_PASSAGE)
        for witness in self.witnesses:
            if witness.worried or witness.id in in_flight:
                self.tell(witness, "all_clear", wording.all_clear(witness.name, self.owner, reason))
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
        self.stand_down(wording.put_to_rest(self.owner))
        self.state.phase = "resting"

    def new_code(self) -> Code:
        return Code(self.new_seed(), self.state.uptime)

    def queue(self, kind: Kind, address: str, text: str, about: str = "") -> Parcel:
        """Add a parcel in place of an unsent one like it, so that a chat that was down gets no flood."""
        self.drop(lambda parcel: (parcel.kind, parcel.address, parcel.about) == (kind, address, about))
        self.state.outbox.append(parcel := Parcel(new_id(), kind, address, text, about))
        return parcel

    def tell(self, witness: Witness, kind: Kind, text: str) -> None:
        assert witness.chat
        self.queue(kind, witness.chat.address, text, witness.id)

    def tell_owner(self, kind: Kind, text: str, about: str = "") -> None:
        for chat in self.state.chats:
            self.queue(kind, chat.address, text, about)

    def drop(self, unwanted: Callable[[Parcel], bool]) -> None:
        self.state.outbox = [parcel for parcel in self.state.outbox if not unwanted(parcel)]

    def note(self, text: str) -> None:
        self.state.journal = [*self.state.journal, Event(self.now, text)][-_JOURNAL_LENGTH:]
