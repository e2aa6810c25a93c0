"""The whole passage, run by the real machine on a copy of the owner's setup and a made-up clock."""

from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from .._shared.caller import Caller
from ..owner.refusal import Refusal
from . import answers, codes, outbox, people
from .machine import Watch
from .state import DAY, HOUR, Chat, Kind, State, Witness

SECONDS = 20
_SECONDS_TO_READ = 3.0
_MOST_QUIET_DAYS = 40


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


@dataclass(frozen=True)
class Passage:
    day: int
    reply: str
    messages: tuple[Message, ...]


def rehearse(real: Watch) -> Rehearsal:
    watch = _copy(real)
    days = _until_asked(watch)
    eventful = sum(bool(messages) for messages in days)
    stride = len(days) // _MOST_QUIET_DAYS + 1
    shown = [(day, messages) for day, messages in enumerate(days) if messages or day % stride == 0]
    quiet = (SECONDS - eventful * _SECONDS_TO_READ) / (len(shown) - eventful)
    witness = watch.witnesses[0]
    assert witness.code
    notes = ["Nothing is sent, no letter is opened, and your real watch does not move."]
    if any(people.missing(real)):
        notes.append("Your setup is not finished, so the real watch could not do this yet.")
    return Rehearsal(
        tuple(Day(day, _SECONDS_TO_READ if messages else quiet, messages) for day, messages in shown),
        witness.name,
        codes.confirmation(witness.code),
        tuple(notes),
    )


def confirm(real: Watch, typed: str) -> Passage:
    """Replay the rehearsal from its seed, which is all that is stored of it, and send it the code."""
    if not real.state.rehearsal_seed:
        raise Refusal("No rehearsal is waiting for a code. Start one with /psychopomp rehearse")
    watch = _copy(real)
    _until_asked(watch)
    reply, _ = answers.receive(watch, Caller("chat"), typed, is_admitted=False)
    if watch.state.phase == "asking":
        raise Refusal("That is not this rehearsal's code. Give the whole of it, starting with PSY.")
    messages = _send_all(watch)
    while watch.state.phase == "grace":
        watch.pass_time(HOUR, listening=True)
    return Passage(watch.days, reply, messages + _send_all(watch))


def _copy(real: Watch) -> Watch:
    witnesses = [
        Witness(witness.id, witness.name, deepcopy(witness.chat) or Chat("", "?"))
        for witness in real.witnesses or real.state.witnesses or [Witness("stand-in", "your witness")]
    ]
    state = State(
        name=real.state.name,
        chats=deepcopy(real.state.chats) or [Chat("", "?")],
        witnesses=witnesses,
        envelopes=deepcopy(real.waiting),
        phase="watching",
    )
    numbers = count()
    return replace(real, state=state, new_seed=lambda: f"{real.state.rehearsal_seed}/{next(numbers)}")


def _until_asked(watch: Watch) -> list[tuple[Message, ...]]:
    days: list[tuple[Message, ...]] = [()]
    while watch.state.phase != "asking":
        watch.pass_time(DAY, listening=True)
        days.append(_send_all(watch))
    return days


def _send_all(watch: Watch) -> tuple[Message, ...]:
    messages = []
    while parcel := outbox.claim(watch):
        message = Message(parcel.kind, "owner", "you", parcel.address, outbox.opening(watch, parcel))
        if witness := next((w for w in watch.witnesses if w.id == parcel.about), None):
            message = replace(message, role="witness", to=witness.name)
        elif envelope := next((e for e in watch.waiting if e.id == parcel.about), None):
            message = replace(message, role="witness" if parcel.via else "recipient", envelope=envelope.to)
            message = replace(message, to=parcel.via or envelope.to)
        messages.append(message)
        outbox.delivered(watch, parcel)
    return tuple(messages)
