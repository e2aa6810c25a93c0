"""Names, ids and paths as they stand in a note."""

import re

from ..text import escapes
from ..text.model import clean

PLACEHOLDER = "(processing media…)"

_LOOKALIKES = str.maketrans("[]<>`$^\\·", "()‹›'＄＾＼•")
_DIRECTION_MARKS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
_UNSAFE_IN_TOKEN = re.compile(r"[^\w$:./@+=!#,-]|(?<=:):|(?<=\$)\$")
_LONGEST_NAME = 128


def name(text: str) -> str:
    """A person's, chat's or file's name: one line, without markup."""
    if not text:  # Most of a section's names are.
        return ""
    line = " ".join(_DIRECTION_MARKS.sub("", clean(text)).split())
    return re.sub(r"([%:])\1+", r"\1", line.translate(_LOOKALIKES))[:_LONGEST_NAME].strip()


def shown(name: str) -> str:
    """A ``name`` among Markdown."""
    active = escapes.active_in(f". {name}") if re.search("[*_~=&]", name) else ()
    return "".join(f"\\{c}" if n in active and c in "*_~=&" else c for n, c in enumerate(name, 2))


def token(value: str) -> str:
    """An id or a path, percent-encoded only where it has to be."""
    return _UNSAFE_IN_TOKEN.sub(_percent_encoded, value)


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="replace"))
