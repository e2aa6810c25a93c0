"""How things stand, as plain text for a chat or a terminal."""

from datetime import datetime, tzinfo

from ..book.pages import spelled
from ..watch.wording import count
from .requests import section
from .status import Status

_WITNESS_STATES = {
    "invited": "invited, and has not sent the code yet",
    "lapsed": "needs a new invitation",
    "accepted": "has accepted, but no message has reached them yet",
    "ready": "ready",
}

_LONGEST_LOG = 20


def _moment(at: float, zone: tzinfo | None) -> str:
    moment = datetime.fromtimestamp(at, zone)
    return f"{spelled(moment.date())}, {moment:%H:%M}"


def status(status: Status, zone: tzinfo | None) -> str:
    head = [f"☤ {status.watch.sentence}"]
    if sign := status.watch.last_sign:
        head.append(f"Last sign of life: {sign.text}, {_moment(sign.at, zone)}.")
    chats = [chat.address + ("" if chat.proved else " (not reached yet)") for chat in status.chats]
    witnesses = [
        f"{w.name}{f' ({w.address})' if w.address else ''}: {_WITNESS_STATES[w.state]}"
        for w in status.witnesses
    ]
    envelopes = [
        f"To {e.to}{f', “{e.subject}”' if e.subject else ''} ({e.id}). {e.route}" for e in status.envelopes
    ]
    parts = [
        "\n".join(head),
        *(f"⚠ {warning}" for warning in status.warnings),
        f"Your chats: {', '.join(chats) or 'none yet'}\nYour Book: {count(status.pages, 'page')}",
        section("Witnesses", witnesses),
        section("Sealed letters", envelopes),
    ]
    if not all(step.done for step in status.checklist):
        steps = (f"✓ {s.title}" if s.done else f"○ {s.title}: {s.hint}" for s in status.checklist)
        parts.append("\n".join(["Setting up", *steps]))
    return "\n\n".join(parts)


def next_step(status: Status, after: str = "") -> str:
    step = next((step for step in status.checklist if not step.done and step.id != after), None)
    return f"Next, {step.title[0].lower()}{step.title[1:]}: {step.hint}" if step else ""


def journal(status: Status, zone: tzinfo | None) -> str:
    events = status.journal[-_LONGEST_LOG:]
    return "\n".join(f"{_moment(event.at, zone)}: {event.text}" for event in events) or "Nothing yet."
