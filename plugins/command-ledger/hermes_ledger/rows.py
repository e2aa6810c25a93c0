"""One line of the ledger. The format is the original plugin's, so each can read the other's file."""

import hashlib
import json
import re
from typing import NamedTuple

_TEXT_KEYS = ("session", "surface", "platform", "command", "alias")
_LONGEST_NAME = 64
_YEAR_2242 = 2**33
_NOT_IN_A_NAME = re.compile(r"[^\w-]|^-")


class Row(NamedTuple):
    ts: float
    session: str
    surface: str
    platform: str
    command: str
    alias: str
    trimmed: bool = False
    """Older rows were dropped. Kept in a row, the fact is saved in the same write that drops them."""

    def encode(self) -> bytes:
        fields = {key: value for key, value in self._asdict().items() if value is not False}
        return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def new_row(now: float, session_key: str, surface: str, platform: str, command: str, typed: str) -> Row:
    session = hashlib.sha256(session_key.encode(errors="replace")).hexdigest()[:12] if session_key else ""
    command, typed = _name(command), _name(typed)
    return Row(
        round(now, 3), session, _name(surface), _name(platform), command, "" if typed == command else typed
    )


def decode(line: bytes) -> Row | None:
    """The row on a line, or None if the line is damaged."""
    try:
        fields = json.loads(line)
        ts, texts = fields["ts"], [fields.get(key) or "" for key in _TEXT_KEYS]
        session, surface, platform, command, alias = map(_name, texts)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None
    if type(ts) not in (int, float) or not 0 <= ts < _YEAR_2242 or not command:
        return None
    return Row(ts, session, surface, platform, command, alias, fields.get("trimmed") is True)


def _name(text: str) -> str:
    # Names end up in chat replies and spreadsheets, where punctuation can act.
    return _NOT_IN_A_NAME.sub("_", text.strip().removeprefix("/").lower()[:_LONGEST_NAME])
