"""How things stand, as data: what `status`, `doctor` and the page all say. It holds no letter and no code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Literal

from ..kit.status import KitStatus
from ..model.pages import spelled
from ..model.state import Chat, Event, Phase, Witness, platform_of
from ..storage.profile import Preferences
from ..watch import outbox, passage, people, recipients
from ..watch.machine import CALM, Watch
from ..wording import CHECK_INS, count, listed
from .checklist import Mood, Step, checklist, heading
from .envelopes import EnvelopeStatus, envelope_status

_I_AM_HERE = "send /psychopomp watch, or press “I am here” on the page"


@dataclass(frozen=True)
class Gateway:
    """What was found of the gateway."""

    has_gateway: bool = True
    pause: str = ""
    """Why no watch can be kept, as the end of "Nobody is keeping watch, because…"."""


@dataclass(frozen=True)
class WatchStatus:
    phase: Phase
    sentence: str
    silent_days: int
    silence_days: int
    grace_hours: int
    last_sign: Event | None
    """Its ``text`` names the source."""
    mood: Mood = "resting"
    can_say_here: bool = False
    held_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class SettingsStatus:
    """As they are set. A count that is under way may keep a longer wait."""

    owner_name: str
    silence_days: int
    grace_hours: int
    weekly_page: bool


@dataclass(frozen=True)
class ChatStatus:
    address: str
    proved: bool
    sentence: str = ""
    is_failing: bool = False
    test: str = ""
    """What became of the latest test."""


@dataclass(frozen=True)
class WitnessStatus:
    id: str
    name: str
    state: Literal["invited", "lapsed", "accepted", "ready"]
    """``lapsed`` needs a new invitation. ``accepted`` becomes ``ready`` once a message has reached them."""
    address: str
    sentence: str = ""
    is_failing: bool = False
    test: str = ""
    invitation: str = ""
    """It changes with each invitation, and says nothing of the code."""
    language: str = ""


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
    settings: SettingsStatus
    kit: KitStatus
    heading: str = ""
    obstacles: tuple[str, ...] = ()
    """Why starting the watch would be refused now."""
    test_refusal: str = ""
    has_gateway: bool = True


def status_of(
    watch: Watch,
    settings: Preferences,
    kit: KitStatus,
    pages: int,
    warnings: Sequence[str],
    gateway: Gateway | None = None,
    obstacles: Sequence[str] = (),
) -> Status:
    state, gateway = watch.state, gateway or Gateway()
    is_worried = state.phase not in (*CALM, "carried")
    is_paused = bool(gateway.pause) and state.phase not in ("resting", "carried")
    calm_moods: dict[Phase, Mood] = {"resting": "resting", "watching": "watching", "carried": "carried"}
    mood = "paused" if is_paused else calm_moods.get(state.phase, "worried")
    sentence = _sentence(watch, is_paused=is_paused)
    if is_paused:
        sentence = f"Nobody is keeping watch, because {gateway.pause}." + (
            f" {sentence}" if is_worried else ""
        )
    found = tuple(dict.fromkeys([*warnings, *_warnings(watch)]))
    steps = checklist(watch, pages, mood, gateway.has_gateway, kit)
    facts = (watch.days, watch.silence_days, watch.grace_hours, state.last_sign)
    return Status(
        watch.name,
        WatchStatus(state.phase, sentence, *facts, mood, is_worried or watch.is_held, tuple(watch.holders)),
        steps,
        tuple(
            ChatStatus(chat.address, chat.proved, *_reach(watch, chat, "you here", gateway))
            for chat in state.chats
        ),
        tuple(replace(_witness(watch, w, gateway), language=w.language) for w in state.witnesses),
        tuple(map(envelope_status, state.envelopes)),
        pages,
        found,
        tuple(state.journal),
        SettingsStatus(watch.name, settings.silence_days, settings.grace_hours, settings.weekly_page),
        kit,
        heading(mood, steps, bool(found)),
        (*obstacles, *people.missing(watch)),
        people.why_not_to_test(watch),
        gateway.has_gateway,
    )


def moment(at: float, zone: tzinfo | None) -> str:
    local = datetime.fromtimestamp(at, zone)
    return f"{spelled(local.date())}, {local:%H:%M}"


def _sentence(watch: Watch, *, is_paused: bool) -> str:
    state, names = watch.state, listed([witness.name for witness in watch.witnesses])
    quiet, stop = f"After {count(watch.days, 'day')} of silence,", "any word from you to Hermes stops it"
    if state.phase == "carrying" and not watch.is_fresh:
        stop = "/psychopomp watch calls off the rest"
    if watch.is_held:
        held = f"the passage is held after a message from {listed(watch.holders)}"
        return f"{watch.confirmer_name} has confirmed, but {held}. If you are alive, {_I_AM_HERE}."
    if is_paused and state.phase != "watching":
        hours = count(watch.hours_left, "hour")
        return {
            "checking_in": "Hermes had begun to check in.",
            "asking": f"Hermes had asked {names} about you.",
            "grace": f"{state.confirmer_name} has confirmed, with {hours} of grace left to run.",
        }.get(
            state.phase, f"{state.confirmer_name} has confirmed, and not all has been carried."
        ) + f" To call it off, {_I_AM_HERE}."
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
            hours = count(watch.hours_left, "hour")
            return f"{watch.confirmer_name} has confirmed, and the passage begins in {hours}; {stop}."
        case "carrying":
            return f"{watch.confirmer_name} has confirmed, and your words are being carried; {stop}."
        case "carried":
            dated = f" Still waiting for a day of its own: {count(len(state.dated), 'letter')}."
            done = f"{watch.confirmer_name} confirmed, and {_carried(watch)}."
            if kept := [envelope.to for envelope in passage.kept_back(watch)]:
                done = f"{watch.confirmer_name} confirmed, but what you wrote to {listed(kept)} could not go."
            return done + (dated if state.dated else "")


def _carried(watch: Watch) -> str:
    letters = sum(envelope.carried_at is not None for envelope in watch.state.envelopes)
    gone = ["your Book"] * (not watch.state.has_no_book) + [count(letters, "letter")] * bool(letters)
    if not gone:
        return "no page or letter was due to be carried"
    return f"{listed(gone)} {'have' if gone[1:] or letters > 1 else 'has'} been carried"


def _warnings(watch: Watch) -> Iterator[str]:
    state, failing = watch.state, [parcel for parcel in watch.state.outbox if parcel.error]
    for parcel in failing:
        yield f"I could not send {outbox.describe(watch, parcel)} ({parcel.error}), and will keep trying."
    chats = [
        *((f"your chat {c.address}", c) for c in state.chats),
        *((w.name, w.chat) for w in watch.witnesses),
    ]
    for whom, chat in chats:
        if chat and chat.failure and all(parcel.address != chat.address for parcel in failing):
            yield f"My last message to {whom} failed ({chat.failure}). Send a test."
    addresses = {witness.chat.address for witness in watch.witnesses if witness.chat}
    if state.is_copy:
        yield "This data was restored, copied or moved. Check its letters, and then send /psychopomp watch"
    for envelope in watch.waiting:
        if envelope.check == "disputed":
            yield recipients.whose(envelope).removeprefix("⚠ ")
        if envelope.witness and envelope.address not in addresses:
            yield (
                f"Your letter to {envelope.to} will still go to the chat of {envelope.witness}, who is no "
                "longer a witness there. Withdraw it if it should not."
            )


def _witness(watch: Watch, witness: Witness, gateway: Gateway) -> WitnessStatus:
    who = witness.id, witness.name
    if chat := witness.chat:
        sentence, is_failing, test = _reach(watch, chat, witness.name, gateway)
        if watch.is_held_by(witness):
            sentence = f"{witness.name} is holding the passage. {sentence}"
        elif watch.state.uptime < witness.waits_until:
            sentence = f"{witness.name} has asked Hermes to wait. {sentence}"
        return WitnessStatus(
            *who, "ready" if chat.proved else "accepted", chat.address, sentence, is_failing, test
        )
    if witness.invitation:
        sentence = f"{witness.name} is invited, and has not sent the code yet."
        return WitnessStatus(*who, "invited", "", sentence, invitation=witness.invitation_mark)
    return WitnessStatus(*who, "lapsed", "", f"{witness.name} needs a new invitation.")


def _reach(watch: Watch, chat: Chat, whom: str, gateway: Gateway) -> tuple[str, bool, str]:
    """A sentence, whether the chat is failing, and what became of its test."""
    platform, test = platform_of(chat.address), _test(watch, chat, gateway)
    if chat.failure:
        return f"Hermes cannot reach {whom}: {chat.failure}.", True, test
    if gateway.has_gateway and platform not in watch.state.connected:
        return f"Hermes cannot reach {whom}, because {platform.title()} is not connected.", True, test
    if not chat.proved:
        return f"No message from this Hermes has reached {whom} yet.", False, test
    when = f" on {moment(chat.reached_at, watch.zone)}" if chat.reached_at else ""
    return f"Hermes's last message reached {whom}{when}.", False, test


def _test(watch: Watch, chat: Chat, gateway: Gateway) -> str:
    if not (test := chat.test):
        return ""
    if test.answered_at:
        return f"The test arrived, and was answered on {moment(test.answered_at, watch.zone)}."
    if test.arrived_at:
        return f"The test arrived on {moment(test.arrived_at, watch.zone)}, and has not been answered yet."
    if chat.failure:
        return "The test failed, and Hermes will keep trying."
    return "The test is waiting to go." if gateway.has_gateway else "The test is waiting for a gateway."
