"""How things stand, as plain text for a chat or a terminal."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import tzinfo

from ..status.envelopes import EnvelopeStatus
from ..status.summary import Status, WitnessStatus, moment
from ..wording import count
from ..wording.languages import language
from .requests import section

_LONGEST_LOG = 20


def status(status: Status, zone: tzinfo | None) -> str:
    head = [f"☤ {status.watch.sentence}"]
    if sign := status.watch.last_sign:
        head.append(f"Last sign of life: {sign.text}, {moment(sign.at, zone)}.")
    chats = [f"{chat.address}: {chat.sentence} {chat.test}".strip() for chat in status.chats]
    witnesses = [_witness(witness) for witness in status.witnesses]
    envelopes = [
        f"To {e.to}{f', “{e.subject}”' if e.subject else ''} ({e.id}). {e.route} {e.whose}".strip()
        for e in status.envelopes
    ]
    parts = [
        "\n".join(head),
        *(f"⚠ {warning}" for warning in status.warnings),
        section("Your chats", chats),
        f"Your Book: {count(status.pages, 'page')}",
        section("Witnesses", witnesses),
        section("Sealed letters", envelopes),
        how_to_try([envelope for envelope in status.envelopes if envelope.is_untried]),
        settings(status),
    ]
    if (kit := status.kit).exists or status.pages or status.envelopes:
        parts.append(kit.sentence + (f" Use the page, or run `{kit.command}`." if kit.awaits_owner else ""))
    if not all(step.done for step in status.checklist):
        steps = (f"✓ {s.title}" if s.done else f"○ {s.title}: {s.hint}" for s in status.checklist)
        parts.append("\n".join(["Setting up", *steps]))
    return "\n\n".join(filter(None, parts))


def settings(status: Status) -> str:
    values = [f"{name}: {spelled_setting(value)}" for name, value in asdict(status.settings).items()]
    return section("Settings (/psychopomp set NAME VALUE)", values)


def spelled_setting(value: object) -> str:
    return {"True": "on", "False": "off", "": "not set"}.get(str(value), str(value))


def how_to_try(untried: Sequence[EnvelopeStatus]) -> str:
    if not untried:
        return ""
    which = untried[0].id if len(untried) == 1 else "ID"
    return (
        f"To make sure of an untried address, /psychopomp test {which} sends a greeting there, and "
        f"/psychopomp address {which} gives you an invitation to forward. Neither mentions a letter."
    )


def _witness(witness: WitnessStatus) -> str:
    reads = f" Hermes writes to them in {language(witness.language).name}." if witness.language else ""
    if not witness.address:
        return witness.sentence + reads
    ready = "ready. " if witness.state == "ready" and not witness.is_failing else ""
    return f"{witness.name} ({witness.address}): {ready}{witness.sentence} {witness.test}".strip() + reads


def next_step(status: Status, after: str = "") -> str:
    step = next((step for step in status.checklist if not step.done and step.id != after), None)
    return f"Next, {step.title[0].lower()}{step.title[1:]}: {step.hint}" if step else ""


def journal(status: Status, zone: tzinfo | None) -> str:
    events = status.journal[-_LONGEST_LOG:]
    return "\n".join(f"{moment(event.at, zone)}: {event.text}" for event in events) or "Nothing yet."
