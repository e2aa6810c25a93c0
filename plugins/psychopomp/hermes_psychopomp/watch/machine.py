"""The road from silence to the passage, and the way back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from . import wording
from .state import DAY, HOUR, Code, Envelope, Event, Guesses, Kind, Parcel, State, Witness, new_id
from .wording import CHECK_INS

CHECK_IN_GAP = 3 * DAY
UNREACHABLE = 14 * DAY
CODE_LIFE = 30 * DAY
INVITATION_LIFE = 14 * DAY
_JOURNAL_LENGTH = 200
_OF_THE_PASSAGE = ("check_in", "unreachable", "request", "confirmed", "book", "letter")
WORRYING = ("unreachable", "request", "confirmed")


@dataclass
class Watch:
    state: State
    now: float
    owner_name: str = ""
    silence_days: int = 30
    grace_hours: int = 0
    new_seed: Callable[[], str] = secrets.token_hex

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
        return next(witness for witness in self.witnesses if witness.id == self.state.confirmed_by)

    @property
    def is_idle(self) -> bool:
        """Whether nothing depends on time passing."""
        state = self.state
        return (
            state.phase in ("resting", "carried")
            and not state.outbox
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
        if state.phase == "grace" and (
            state.silence - state.step_began >= self.grace_hours * HOUR or state.deaf_for >= UNREACHABLE
        ):
            self._release()
        if state.phase == "carrying" and not any(p.kind in ("book", "letter") for p in state.outbox):
            state.phase = "carried"
            self.note("Everything has been carried.")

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
        state = self.state
        for witness in self.witnesses:
            if state.uptime < witness.next_request:
                continue
            if not witness.code or state.uptime - witness.code.issued >= CODE_LIFE:
                witness.code = self.new_code()
            text = wording.request(
                witness.name,
                self.owner,
                self.days,
                is_reminder=witness.requests > 0 and witness.worried,
                was_reached=state.check_ins == CHECK_INS,
            )
            self.tell(witness, "request", text)
            witness.requests += 1
            witness.next_request = state.uptime + (3 if witness.requests <= 3 else 7) * DAY
            witness.awaited = True

    def confirm(self, witness: Witness) -> None:
        state = self.state
        state.phase, state.confirmed_by, state.step_began = "grace", witness.id, state.silence
        state.just_heard = True
        self.drop(lambda parcel: parcel.kind in ("check_in", "request"))
        self.note(f"{witness.name}'s code confirmed the passage.")
        self.tell_owner("confirmed", wording.confirmed_to_owner(witness.name, self.grace_hours))
        witness.worried = True
        for other in self.witnesses:
            other.code = None
            if other is not witness:
                text = wording.confirmed_to_witness(other.name, self.owner, witness.name)
                self.tell(other, "confirmed", text)
        self.advance()

    def _release(self) -> None:
        """Queue what is sealed at this moment. Nothing sealed later joins it."""
        self.state.phase = "carrying"
        witness = self.confirmer
        self.tell(witness, "book", wording.book(witness.name, self.owner))
        for envelope in self.waiting:
            if envelope.address:
                text = wording.letter(envelope.to, self.owner, witness.name, envelope.subject)
                self.queue("letter", envelope.address, text, envelope.id)
            else:
                self.hand_to_witness(envelope)

    def hand_to_witness(self, envelope: Envelope) -> None:
        witness = self.confirmer
        assert witness.chat
        text = wording.letter_to_pass_on(
            witness.name, self.owner, envelope.to, envelope.subject, has_failed=bool(envelope.address)
        )
        self.queue("letter", witness.chat.address, text, envelope.id).via = witness.name

    def sign_of_life(self, source: str, at: float) -> None:
        state = self.state
        state.last_sign = Event(at, source)
        if state.phase not in ("resting", "watching"):
            self.note(f"A sign of life stopped the count: {source}.")
        had_asked = state.phase not in ("resting", "watching", "checking_in")
        self.stand_down(f"I have heard from {self.owner} ({source})")
        if had_asked:
            gone = [f"to {e.to}" for e in state.envelopes if e.carried_at is not None]
            self.tell_owner("all_clear", wording.welcome_back(gone))

    def stand_down(self, reason: str) -> None:
        """Void every code, keep back whatever has not gone, and count from nothing again."""
        state = self.state
        in_flight = {p.about for p in state.outbox if p.in_flight and p.kind in WORRYING}
        self.drop(lambda parcel: parcel.kind in _OF_THE_PASSAGE)
        for witness in self.witnesses:
            if witness.worried or witness.id in in_flight:
                self.tell(witness, "all_clear", wording.all_clear(witness.name, self.owner, reason))
            witness.code, witness.guesses, witness.worried = None, Guesses(), False
            witness.requests, witness.next_request = 0, 0
        if state.phase != "resting":
            state.phase = "watching"
        state.silence = state.step_began = state.deaf_for = state.check_ins = 0
        state.awaiting_send = state.unreachable = False
        state.just_heard, state.confirmed_by = True, ""

    def rest(self) -> None:
        if self.state.phase != "resting":
            self.note("The watch was put to rest.")
        self.stand_down(f"{self.owner} has asked me to stop keeping watch")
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
