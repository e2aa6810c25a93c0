"""Found messages for a terminal, for a script, and for the model."""

import re
import textwrap
from collections.abc import Iterable
from typing import Any

from .._shared.hermes.replies import inert
from .._shared.privacy.redact import redact
from .._shared.search.excerpts import excerpt
from .items import Found

_MACHINE_WORDS = {"voice": "transcript"}
_LONGEST_READ, _CONTEXT = 8000, 160
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def as_record(message: Found) -> dict[str, Any]:
    chat = message.chat
    return {
        "time": message.time.isoformat(timespec="seconds"),
        "platform": chat.platform,
        "chat": chat.title,
        "chat_id": chat.id,
        "sender": message.sender,
        "id": message.id,
        "kind": message.kind,
        "text": message.text,
        "machine_text": message.machine_text,
        "file": message.file,
        "remarks": list(message.remarks),
        "before": message.before,
        "after": message.after,
        "note": message.note,
        "ref": message.ref,
    }


def as_overview(answer: dict[str, Any]) -> str:
    headings = {"chats": "Chats", "people": "People", "may_be_one_person": "These may be one person"}
    lists = (
        "\n- ".join([f"{heading}:", *answer[key]]) for key, heading in headings.items() if answer.get(key)
    )
    return "\n\n".join(filter(None, (*lists, answer.get("note")))) or "The vault holds no messages yet."


def as_text(message: Found, query: str, width: int) -> str:
    remarks = f" ({', '.join(message.remarks)})" if message.remarks else ""
    where = " / ".join(filter(None, (message.chat.platform, message.chat.title)))
    heading = " · ".join(filter(None, (f"{message.time:%Y-%m-%d %H:%M}", message.sender + remarks, where)))
    lines = [
        textwrap.fill(line, width, initial_indent="  ", subsequent_indent="  ")
        for name, words in _parts(message)
        for line in ((f"[{name}] " if name != "text" else "") + excerpt(words, query, 1200)).splitlines()
    ]
    return _CONTROL.sub("�", "\n".join([heading, *lines, f"  → {message.ref}"]))


def as_message(message: Found, query: str) -> str:
    """For a phone's screen."""
    shown = for_model(message, query, 300)
    heading = " · ".join(filter(None, (shown["time"], shown.get("sender"), shown.get("chat"))))
    return "\n".join(
        [
            heading,
            *(("" if name == "text" else f"[{name}] ") + shown.get(name, "") for name, _ in _parts(message)),
        ]
    )


def for_model(message: Found, query: str, longest: int) -> dict[str, str]:
    named = {"chat": message.chat.title, "sender": message.sender, "remarks": ", ".join(message.remarks)}
    # A secret is redacted whole, before the cut that might leave only half of it.
    shown = {
        name: excerpt(redact(words), query, longest) for name, words in (*named.items(), *_parts(message))
    }
    fields = {"time": f"{message.time:%Y-%m-%d %H:%M}", **shown, "ref": message.ref}
    return {name: harmless(words) for name, words in fields.items() if words}


def as_line(message: Found, *, with_chat: bool) -> str:
    """For reading many in a row."""
    remarks = f" ({', '.join(message.remarks)})" if message.remarks else ""
    where = f" [{message.chat.title or message.chat.address}]" if with_chat else ""
    said = redact(
        " ".join(words if name == "text" else f"[{name}] {words}" for name, words in _parts(message))
    )
    cut = f"… [{len(said) - _LONGEST_READ:,} more characters in {message.note}]" * (len(said) > _LONGEST_READ)
    return harmless(f"{message.time:%H:%M}{where} {message.sender}{remarks}: {said[:_LONGEST_READ]}{cut}")


def harmless(text: str) -> str:
    return inert(_CONTROL.sub("", text))


def _parts(message: Found) -> Iterable[tuple[str, str]]:
    machine = _MACHINE_WORDS.get(message.kind, "description")
    own = (("text", message.text), (machine, message.machine_text), ("file", message.file))
    before, after = (
        line and excerpt(" ".join(redact(line).split()), "", _CONTEXT)
        for line in (message.before, message.after)
    )
    parts = (("before", before), *own, ("after", after))
    return [(name, words) for name, words in parts if words]
