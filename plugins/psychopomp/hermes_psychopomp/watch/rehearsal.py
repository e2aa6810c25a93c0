"""The whole passage, run by the real watch on a copy of the owner's setup and a made-up clock."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import count
from typing import Literal

from .. import wording
from .._shared.hermes.caller import Caller
from .._shared.privacy.markers import CODE
from ..model.refusal import Refusal
from ..model.state import DAY, HOUR, Chat, Kind, Parcel, Phase, State, Witness
from . import answers, codes, outbox, people
from .machine import Watch

SECONDS = 20
MOST_TURNS = 50
_SECONDS_TO_READ = 3.0
_MOST_QUIET_DAYS = 40
_LONGEST_QUIET = 60 * DAY
_THE_END = "That is the whole passage."
_ANOTHERS_CODE = "(one of their own)"


@dataclass(frozen=True)
class Message:
    kind: Kind
    role: Literal["owner", "witness", "recipient"]
    to: str
    address: str
    """Empty for a stand-in."""
    text: str
    """For a letter or the Book, the note that goes before it."""
    envelope: str = ""
    """Whom the letter is for."""
    waited_for: date | None = None
    """The day of a letter that went later than the rest."""
    language: str = ""


@dataclass(frozen=True)
class Day:
    day: int
    seconds: float
    """How long to show this day."""
    messages: tuple[Message, ...]


@dataclass(frozen=True)
class Rehearsal:
    days: tuple[Day, ...]
    witness: str
    code: str
    """It confirms this rehearsal, and nothing else."""
    notes: tuple[str, ...]
    run: str = ""
    """The seed of this rehearsal's codes. With what the witness has said, it is all that a replay needs."""


@dataclass(frozen=True)
class Passage:
    """What follows one answer of the witness's, or their silence."""

    day: int
    reply: str
    messages: tuple[Message, ...]
    phase: Phase = "carried"
    sentence: str = _THE_END
    """How things then stand."""
    code: str = ""
    """The witness's code, while they have one."""

    @property
    def is_over(self) -> bool:
        """Whether it was played to either end: carried, or called off."""
        return self.phase in ("carried", "watching")


class _Stage:
    """The copy. The owner plays its first witness, and every message is taken to arrive."""

    def __init__(self, real: Watch, run: str, has_pages: bool = True) -> None:
        cast = real.witnesses or real.state.witnesses or [Witness("stand-in", "your witness")]
        state = State(
            name=real.state.name,
            chats=deepcopy(real.state.chats) or [Chat("", "rehearsal:owner")],
            witnesses=[
                Witness(w.id, w.name, deepcopy(w.chat) or Chat("", f"rehearsal:{w.id}"), language=w.language)
                for w in cast
            ],
            envelopes=deepcopy(real.waiting),
            phase="watching",
            calendar=real.now,
        )
        numbers = count()
        self.watch = replace(real, state=state, new_seed=lambda: f"{run}/{next(numbers)}")
        self.witness, self._has_pages = state.witnesses[0], has_pages
        self.days: list[tuple[Message, ...]] = [()]
        while state.phase != "asking":
            self.days.append(self._pass(DAY))

    @property
    def code(self) -> str:
        return codes.confirmation(self.witness.code) if self.witness.code else ""

    def turn(self, words: str) -> Passage:
        """Without words, time passes until the watch next does something."""
        state = self.watch.state
        reply, messages = (self._hear(words), self._send_all()) if words.strip() else ("", self._wait())
        day = int(state.uptime // DAY)
        if state.phase == "carried":
            messages += self._dated_letters()
        return Passage(day, reply, messages, state.phase, self._sentence(), self.code)

    def _hear(self, words: str) -> str:
        chat = self.witness.chat
        assert chat
        platform, _, user = chat.identity.partition(":")
        sender = Caller("chat", platform, user, chat.address.partition(":")[2], "dm")
        self.watch.state.answered.clear()  # The owner is no auto-responder.
        return answers.receive(self.watch, sender, words, is_admitted=False)[0]

    def _wait(self) -> tuple[Message, ...]:
        for _ in range(_LONGEST_QUIET // HOUR + self.watch.grace_hours):
            if messages := self._pass(HOUR):
                return messages
        return ()

    def _dated_letters(self) -> tuple[Message, ...]:
        watch, messages = self.watch, list[Message]()
        for day in sorted({envelope.day for envelope in watch.waiting if envelope.day}):
            noon = datetime.combine(day, time(12), watch.zone).timestamp()
            sent = self._pass(max(noon - watch.now, 0))
            messages += [replace(message, waited_for=day) for message in sent]
        return tuple(messages)

    def _pass(self, seconds: float) -> tuple[Message, ...]:
        self.watch.now += seconds
        self.watch.pass_time(0, listening=True)  # A gateway's next tick follows any event at once.
        self.watch.pass_time(seconds, listening=True)
        return self._send_all()

    def _send_all(self) -> tuple[Message, ...]:
        messages = []
        while parcel := outbox.claim(self.watch):
            messages.append(self._message(parcel))
            outbox.delivered(self.watch, parcel)
        return tuple(messages)

    def _message(self, parcel: Parcel) -> Message:
        watch = self.watch
        message = Message(parcel.kind, "owner", "you", parcel.address, outbox.opening(watch, parcel))
        message = replace(message, language=outbox.reader_of(watch, parcel).code)
        if witness := next((w for w in watch.witnesses if w.id == parcel.about), None):
            if parcel.kind == "book" and not self._has_pages:
                message = replace(message, kind="notice", text=wording.empty_book(watch.to(witness)))
            text = message.text if witness is self.witness else CODE.sub(_ANOTHERS_CODE, message.text)
            return replace(message, role="witness", to=witness.name, text=text)
        if envelope := next((e for e in watch.waiting if e.id == parcel.about), None):
            message = replace(message, role="witness" if parcel.via else "recipient", envelope=envelope.to)
            return replace(message, to=parcel.via or envelope.to)
        return message

    def _sentence(self) -> str:
        watch = self.watch
        match watch.state.phase:
            case "carried":
                return _THE_END
            case "grace" | "carrying" if watch.is_held:
                return "The passage is held, and time alone will not move it on."
            case "grace" | "carrying":
                hours = wording.count(watch.grace_hours, "hour")
                return f"Hermes waits {hours} before it carries anything, and any message holds it."
            case "asking":
                return "Hermes waits for as long as it takes. Only the code moves it on."
            case _:
                return "Hermes has stopped, carries nothing, and begins to count again."


def rehearse(real: Watch) -> Rehearsal:
    stage = _Stage(real, real.state.rehearsal_seed)
    eventful = sum(bool(messages) for messages in stage.days)
    stride = len(stage.days) // _MOST_QUIET_DAYS + 1
    shown = [(day, messages) for day, messages in enumerate(stage.days) if messages or day % stride == 0]
    quiet = (SECONDS - eventful * _SECONDS_TO_READ) / (len(shown) - eventful)
    notes = ["Nothing is sent, no letter is opened, and your real watch does not move."]
    if any(parcel.error for parcel in real.state.outbox):
        notes.append("Here every message arrives, but some real ones are failing just now.")
    if any(people.missing(real)):
        notes.append("Your setup is not finished, so the real watch could not do this yet.")
    days = tuple(Day(day, _SECONDS_TO_READ if messages else quiet, messages) for day, messages in shown)
    return Rehearsal(days, stage.witness.name, stage.code, tuple(notes), real.state.rehearsal_seed)


def answer(real: Watch, run: str, said: Sequence[str], has_pages: bool = True) -> Passage:
    """Replay a rehearsal with all that its witness has said, and give what follows the last of it."""
    if not 1 <= len(said) <= MOST_TURNS:
        raise Refusal(f"A rehearsal takes between 1 and {MOST_TURNS} answers. Begin another.")
    stage = _Stage(real, run, has_pages)
    return [stage.turn(words) for words in said][-1]


def confirm(real: Watch, typed: str, has_pages: bool = True) -> Passage:
    """One answer to the stored rehearsal. After the right code, the grace hours pass undisturbed."""
    if not real.state.rehearsal_seed:
        raise Refusal("No rehearsal is waiting for a code. Start one with /psychopomp rehearse")
    stage = _Stage(real, real.state.rehearsal_seed, has_pages)
    first = stage.turn(typed) if typed.strip() else None
    if not first or (first.phase == "asking" and any(map(str.isdecimal, typed))):
        raise Refusal("That is not this rehearsal's code. Give the whole of it, starting with PSY.")
    if first.phase != "grace":
        return first
    then = stage.turn("")
    return replace(then, reply=first.reply, messages=first.messages + then.messages)
