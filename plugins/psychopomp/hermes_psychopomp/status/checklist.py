"""The six steps of setting up, as they stand now."""

from dataclasses import dataclass
from typing import Literal

from .. import wording
from ..kit.status import KitStatus
from ..model.state import Chat
from ..watch import people
from ..watch.machine import Watch
from ..wording import count, listed

Mood = Literal["resting", "watching", "paused", "worried", "carried"]

_HEADINGS = {
    "paused": "Nobody is keeping watch",
    "worried": "Hermes has not heard from you",
    "carried": "Your words have been carried",
}


@dataclass(frozen=True)
class Step:
    id: Literal["here", "witness", "page", "rehearse", "watch", "kit"]
    title: str
    done: bool
    hint: str
    detail: str = ""
    """How the step stands, in a sentence."""


def heading(mood: Mood, steps: tuple[Step, ...], has_warnings: bool) -> str:
    if mood in _HEADINGS:
        return _HEADINGS[mood]
    if not all(step.done for step in steps):
        return "Six small steps"
    return "Something needs your attention" if has_warnings else "Everything is in place"


def checklist(watch: Watch, pages: int, mood: Mood, has_gateway: bool, kit: KitStatus) -> tuple[Step, ...]:
    written = f"Your Book has {count(pages, 'page')}." if pages else "Your Book has no page yet."
    rehearsed = "You have seen the whole passage." if watch.state.rehearsed else "It sends nothing to anyone."
    return (
        _here(watch, has_gateway),
        _witness(watch),
        Step("page", "Write your first page", pages > 0, "tell Hermes “let's write my page”", written),
        Step("rehearse", "Rehearse the passage", watch.state.rehearsed, "/psychopomp rehearse", rehearsed),
        _watch(watch, mood),
        Step(
            "kit",
            "Make a kit that outlives this machine",
            kit.exists,
            "on the page, or /psychopomp kit",
            kit.sentence,
        ),
    )


def _is_settled(chat: Chat | None) -> bool:
    """A chat that came back from a backup was proved once, and only wants a test."""
    return bool(chat and (chat.proved or not chat.heard_at) and not chat.failure)


def _here(watch: Watch, has_gateway: bool) -> Step:
    chats = watch.state.chats
    hint = "/psychopomp test" if chats else "send /psychopomp here from your phone"
    if reached := [chat.address for chat in chats if chat.proved and not chat.failure]:
        detail = f"A message from Hermes has reached you at {listed(reached)}."
    elif not has_gateway:
        hint = f"run `hermes gateway start`, and then {hint}"
        detail = "No gateway is running, so nothing could receive your message. Start one first."
    elif chats:
        detail = f"Hermes knows {listed([chat.address for chat in chats])}, but needs to get a test through."
    else:
        detail = "Hermes does not know where to reach you yet."
    return Step("here", "Tell Hermes where to reach you", any(map(_is_settled, chats)), hint, detail)


def _witness(watch: Watch) -> Step:
    title, hint = "Choose your witness", "/psychopomp invite NAME"
    if reached := [w.name for w in watch.witnesses if w.chat and w.chat.proved and not w.chat.failure]:
        detail = f"A message from Hermes has reached {listed(reached)}."
    elif names := listed([witness.name for witness in watch.witnesses]):
        title, hint = f"Check that Hermes can reach {names}", "/psychopomp test witnesses"
        detail = f"Hermes knows {names}, but needs to get a test through."
    elif names := listed([witness.name for witness in watch.state.witnesses], "or"):
        detail = f"Hermes is waiting for an invitation code from {names}."
    else:
        detail = "A witness is someone you trust to say what has become of you."
    return Step("witness", title, any(_is_settled(w.chat) for w in watch.witnesses), hint, detail)


def _watch(watch: Watch, mood: Mood) -> Step:
    is_armed = watch.state.phase not in ("resting", "carried")
    detail = {
        "resting": wording.about_grace(watch.grace_hours),
        "watching": "You need do nothing but live.",
        "paused": "The watch is on, but it counts nothing and sends nothing for now.",
        "worried": "If you are reading this, tell Hermes that you are here.",
        "carried": "The watch has ended. Only you can start it again.",
    }[mood]
    hint = (not is_armed and watch.witnesses and next(people.missing(watch), "")) or "/psychopomp watch"
    return Step("watch", "Let Hermes keep watch", is_armed, hint, detail)
