"""How things stand, as plain text for a chat or a terminal."""

from datetime import tzinfo

from ..status.summary import Status, WitnessStatus, moment
from ..wording import count
from .requests import section

_LONGEST_LOG = 20


def status(status: Status, zone: tzinfo | None) -> str:
    head = [f"☤ {status.watch.sentence}"]
    if sign := status.watch.last_sign:
        head.append(f"Last sign of life: {sign.text}, {moment(sign.at, zone)}.")
    chats = [f"{chat.address}: {chat.sentence} {chat.test}".strip() for chat in status.chats]
    witnesses = [_witness(witness) for witness in status.witnesses]
    envelopes = [
        f"To {e.to}{f', “{e.subject}”' if e.subject else ''} ({e.id}). {e.route}" for e in status.envelopes
    ]
    parts = [
        "\n".join(head),
        *(f"⚠ {warning}" for warning in status.warnings),
        section("Your chats", chats),
        f"Your Book: {count(status.pages, 'page')}",
        section("Witnesses", witnesses),
        section("Sealed letters", envelopes),
    ]
    if (kit := status.kit) and (kit.exists or status.pages or status.envelopes):
        parts.append(kit.sentence + ("" if kit.exists and not kit.is_stale else f" Run `{kit.command}`."))
    if not all(step.done for step in status.checklist):
        steps = (f"✓ {s.title}" if s.done else f"○ {s.title}: {s.hint}" for s in status.checklist)
        parts.append("\n".join(["Setting up", *steps]))
    return "\n\n".join(parts)


def _witness(witness: WitnessStatus) -> str:
    if not witness.address:
        return witness.sentence
    ready = "ready. " if witness.state == "ready" and not witness.is_failing else ""
    return f"{witness.name} ({witness.address}): {ready}{witness.sentence} {witness.test}".strip()


def next_step(status: Status, after: str = "") -> str:
    step = next((step for step in status.checklist if not step.done and step.id != after), None)
    return f"Next, {step.title[0].lower()}{step.title[1:]}: {step.hint}" if step else ""


def journal(status: Status, zone: tzinfo | None) -> str:
    events = status.journal[-_LONGEST_LOG:]
    return "\n".join(f"{moment(event.at, zone)}: {event.text}" for event in events) or "Nothing yet."
