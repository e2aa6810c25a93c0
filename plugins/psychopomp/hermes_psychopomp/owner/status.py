"""How things stand, as data. Nothing here holds a letter's words or a code."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

from ..letters.envelopes import EnvelopeStatus, envelope_status
from ..watch import outbox, people
from ..watch.machine import Watch
from ..watch.state import HOUR, Event, Phase, Witness
from ..watch.wording import CHECK_INS, count, listed


@dataclass(frozen=True)
class WatchStatus:
    phase: Phase
    sentence: str
    silent_days: int
    silence_days: int
    grace_hours: int
    last_sign: Event | None
    """Its ``text`` names the source."""


@dataclass(frozen=True)
class Step:
    id: Literal["here", "witness", "page", "rehearse", "watch"]
    title: str
    done: bool
    hint: str


@dataclass(frozen=True)
class ChatStatus:
    address: str
    proved: bool


@dataclass(frozen=True)
class WitnessStatus:
    id: str
    name: str
    state: Literal["invited", "lapsed", "accepted", "ready"]
    """``lapsed`` needs a new invitation. ``accepted`` becomes ``ready`` once a message has reached them."""
    address: str


@dataclass(frozen=True)
class Status:
    name: str
    watch: WatchStatus
    checklist: tuple[Step, ...]
    chats: tuple[ChatStatus, ...]
    witnesses: tuple[WitnessStatus, ...]
    envelopes: tuple[EnvelopeStatus, ...]
    pages: int
    warnings: tuple[str, ...]
    journal: tuple[Event, ...]


def status_of(watch: Watch, pages: int, warnings: Sequence[str]) -> Status:
    state = watch.state
    stuck = [
        f"I could not send {outbox.describe(watch, parcel)} ({parcel.error}), and will keep trying."
        for parcel in state.outbox
        if parcel.error
    ]
    return Status(
        watch.name,
        WatchStatus(
            state.phase, _sentence(watch), watch.days, watch.silence_days, watch.grace_hours, state.last_sign
        ),
        _checklist(watch, pages),
        tuple(ChatStatus(chat.address, chat.proved) for chat in state.chats),
        tuple(map(_witness, state.witnesses)),
        tuple(map(envelope_status, state.envelopes)),
        pages,
        tuple(dict.fromkeys([*warnings, *stuck])),
        tuple(state.journal),
    )


def _sentence(watch: Watch) -> str:
    state, names = watch.state, listed([witness.name for witness in watch.witnesses])
    quiet, stop = f"After {count(watch.days, 'day')} of silence,", "any word from you to Hermes stops it"
    match state.phase:
        case "resting":
            ready = "until you finish setting up" if any(people.missing(watch)) else "until you start it"
            return f"The watch is resting: nothing will be carried {ready}."
        case "watching":
            days = count(watch.silence_days, "day")
            return f"Hermes is keeping watch, and will check in after {days} of silence."
        case "checking_in":
            return f"{quiet} Hermes is checking in ({state.check_ins} of {CHECK_INS} sent); {stop}."
        case "asking":
            return f"{quiet} Hermes is asking {names} about you; {stop}."
        case "grace":
            hours = count(ceil(watch.grace_hours - (state.silence - state.step_began) / HOUR), "hour")
            return f"{watch.confirmer.name} has confirmed, and the passage begins in {hours}; {stop}."
        case "carrying":
            return f"{watch.confirmer.name} has confirmed, and your words are being carried; {stop}."
        case "carried":
            return f"{watch.confirmer.name} confirmed, and your Book and letters have been carried."


def _checklist(watch: Watch, pages: int) -> tuple[Step, ...]:
    state = watch.state
    is_reached = any(chat.proved for chat in state.chats)
    has_witness = any(witness.chat and witness.chat.proved for witness in state.witnesses)
    return (
        Step("here", "Tell Hermes where to reach you", is_reached, "send /psychopomp here from your phone"),
        Step("witness", "Choose your witness", has_witness, "/psychopomp invite NAME"),
        Step("page", "Write your first page", pages > 0, "tell Hermes “let's write my page”"),
        Step("rehearse", "Rehearse the passage", state.rehearsed, "/psychopomp rehearse"),
        Step("watch", "Let Hermes keep watch", state.phase != "resting", "/psychopomp watch"),
    )


def _witness(witness: Witness) -> WitnessStatus:
    if chat := witness.chat:
        return WitnessStatus(witness.id, witness.name, "ready" if chat.proved else "accepted", chat.address)
    return WitnessStatus(witness.id, witness.name, "invited" if witness.invitation else "lapsed", "")
