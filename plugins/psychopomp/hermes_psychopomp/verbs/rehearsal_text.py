"""A rehearsal as plain text."""

from collections.abc import Sequence

from ..model.pages import spelled
from ..watch.rehearsal import Message, Passage, Rehearsal
from ..wording import listed
from .requests import section


def _addressees(messages: Sequence[Message]) -> str:
    return listed([f"{m.to} ({m.address})" if m.address else m.to for m in messages])


def _by_language(messages: Sequence[Message]) -> list[list[Message]]:
    codes = dict.fromkeys(message.language for message in messages)
    return [[message for message in messages if message.language == code] for code in codes]


def rehearsal(rehearsal: Rehearsal, up_to: int | None = None) -> str:
    last = rehearsal.days[-1].day
    today = last if up_to is None else up_to
    filled = 13 * today // last
    parts = [
        f"☤ Rehearsal: day {today} of silence\n{'●' * filled}{'○' * (13 - filled)}",
        " ".join(rehearsal.notes),
    ]
    parts += [
        f"Day {day.day}, to {_addressees(alike)}:\n{alike[0].text}"
        for day in rehearsal.days
        if day.day <= today
        for alike in _by_language(day.messages)
    ]
    if today == last:
        parts.append(f"Now play {rehearsal.witness}. Send: /psychopomp confirm {rehearsal.code}")
    return "\n\n".join(parts)


def _line(message: Message) -> str:
    to = _addressees([message])
    if message.kind == "book":
        return f"Your Book goes to {to}."
    if message.kind == "confirmed" and message.role == "owner":
        return f"Word of the confirmation goes to {to}."
    if message.kind != "letter":
        return f"To {to}: {message.text}"
    way = f"to {to}, to pass on" if message.role == "witness" else f"to {message.address}"
    when = f", on {spelled(message.waited_for)}" if message.waited_for else ""
    return f"Your letter to {message.envelope} goes {way}{when}."


def passage(passage: Passage) -> str:
    if passage.phase == "carried":
        lead, end = "the code is right, and Hermes answers", "Nothing was sent, and no letter was opened."
    else:
        lead, end = "Hermes answers", "To see the rest, send /psychopomp confirm with the rehearsal's code."
    parts = [
        f"☤ Rehearsal: {lead}:\n{passage.reply}",
        section(f"By day {passage.day}", [*map(_line, passage.messages)]) if passage.messages else "",
        f"{passage.sentence} {end}",
    ]
    return "\n\n".join(filter(None, parts))
