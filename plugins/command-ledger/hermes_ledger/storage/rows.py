"""The ledger's lines: a row for each use, and daily totals for the rows that a trim drops.

A row has the original plugin's format, so each plugin can read the other's file.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

UNKNOWN = "unknown"
"""What a word that is no command is counted as. The word is not kept: it may be a password or a path."""

_TEXT_KEYS = ("session", "surface", "platform", "command", "alias")
_LONGEST_NAME = 64
_DAY = 86_400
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
    """Older rows were dropped, and no total counts them."""
    guest: bool = False
    """Someone other than the owner ran it. Such a row has no session, which would say who."""
    meant: str = ""
    """The command that an unknown word nearly spelled."""

    def encode(self) -> bytes:
        fields = {
            key: value for key, value in self._asdict().items() if value or key not in self._field_defaults
        }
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
        marks = _marks(fields)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None
    if type(ts) not in (int, float) or not 0 <= ts < _YEAR_2242 or not command:
        return None
    return Row(ts, session, surface, platform, command, alias, *marks)


def encode_totals(rows: Iterable[Row], trim: str) -> Iterator[bytes]:
    """A line for each UTC day, command and place. The seconds keep it right in any zone and any window."""
    days: dict[tuple[Any, ...], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        day, second = divmod(int(row.ts), _DAY)
        days[day, *row[2:]][row.session].append(second)
    for (day, *names), seconds in days.items():
        fields = {
            "day": datetime.fromtimestamp(day * _DAY, UTC).date().isoformat(),
            **{key: value for key, value in zip(Row._fields[2:], names, strict=True) if value},
            "uses": sum(map(len, seconds.values())),
            "seconds": seconds,
            "trim": trim,
        }
        yield json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def decode_total(line: bytes) -> tuple[str, list[Row]] | None:
    """The trim that wrote a total and the uses that it counts, or None if the line is damaged."""
    try:
        fields = json.loads(line)
        midnight = datetime.fromisoformat(fields["day"]).replace(tzinfo=UTC).timestamp()
        surface, platform, command, alias = (_name(fields.get(key) or "") for key in _TEXT_KEYS[1:])
        rows = [
            Row(midnight + second, session, surface, platform, command, alias, *_marks(fields))
            for session, seconds in fields["seconds"].items()
            for second in seconds
            if 0 <= second < _DAY
        ]
        is_sound = command and len(rows) == fields["uses"] and 0 <= midnight < _YEAR_2242
        return (str(fields["trim"]), rows) if is_sound else None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None


def _marks(fields: dict[str, Any]) -> tuple[bool, bool, str]:
    return fields.get("trimmed") is True, fields.get("guest") is True, _name(fields.get("meant") or "")


def _name(text: str) -> str:
    # Names end up in chat replies and spreadsheets, where punctuation can act.
    return _NOT_IN_A_NAME.sub("_", text.strip().removeprefix("/").lower()[:_LONGEST_NAME])
