"""The service's data as plain text, for a chat or a terminal."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from .book import Page, spelled
from .service import Sealed
from .status import Status
from .watch.rehearsal import Message, Passage, Rehearsal
from .watch.wording import count, listed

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


def _section(title: str, lines: Sequence[str]) -> str:
    return "\n".join([title, *(f"• {line}" for line in lines)]) if lines else f"{title}: none yet"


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
        _section("Witnesses", witnesses),
        _section("Sealed letters", envelopes),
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


def pages(pages: Sequence[Page]) -> str:
    def mark(page: Page) -> str:
        return " (draft)" if page.is_draft else " (kept back)" if page.kept_back else ""

    return _section(
        "Pages", [f"{page.id}, {spelled(page.day)}: {page.heading}{mark(page)}" for page in pages]
    )


def sealed(sealed: Sealed, words: str) -> str:
    envelope = sealed.envelope
    length = count(len(words.strip()), "character")
    done = f"Your letter to {envelope.to} is sealed ({length}, id {envelope.id})."
    return "\n".join([f"{done} {envelope.route}", *sealed.warnings])


def _addressees(messages: Sequence[Message]) -> str:
    return listed([f"{m.to} ({m.address})" if m.address else m.to for m in messages])


def rehearsal(rehearsal: Rehearsal, up_to: int | None = None) -> str:
    last = rehearsal.days[-1].day
    today = last if up_to is None else up_to
    filled = 13 * today // last
    parts = [
        f"☤ Rehearsal: day {today} of silence\n{'●' * filled}{'○' * (13 - filled)}",
        " ".join(rehearsal.notes),
    ]
    parts += [
        f"Day {day.day}, to {_addressees(day.messages)}:\n{day.messages[0].text}"
        for day in rehearsal.days
        if day.messages and day.day <= today
    ]
    if today == last:
        parts.append(f"Now play {rehearsal.witness}. Send: /psychopomp confirm {rehearsal.code}")
    return "\n\n".join(parts)


def passage(passage: Passage) -> str:
    def line(message: Message) -> str:
        to = _addressees([message])
        if message.kind == "book":
            return f"Your Book goes to {to}."
        if message.kind != "letter":
            return f"Word of the confirmation goes to {to}."
        way = f"to {to}, to pass on" if message.role == "witness" else f"to {message.address}"
        return f"Your letter to {message.envelope} goes {way}."

    return "\n\n".join(
        [
            f"☤ Rehearsal: the code is right, and Hermes answers:\n{passage.reply}",
            _section(f"By day {passage.day}", [line(message) for message in passage.messages]),
            "That is the whole passage. Nothing was sent, and no letter was opened.",
        ]
    )
