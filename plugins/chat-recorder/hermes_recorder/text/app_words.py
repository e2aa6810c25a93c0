"""What an app has written in place of a message or beside it: "image omitted", a poll, a place."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_OPTION = re.compile(r"(?P<label>-|[^\W\d_]{2,15}\s?[:：]) ?(?P<text>.+?)(?: \((?P<votes>\d+) ?[^\W\d]+\))?")
_POLL = re.compile(
    r"(?:Poll: (?P<asked>.+)|(?P<label>[^\W\d_]{2,15})\s?[:：]\n(?P<question>.+))\n(?P<rest>(?s:.+))"
)
_PLACE = re.compile(
    r"^latitude: (-?[\d.]+)\nlongitude: (-?[\d.]+)$"
    r"|\A[^\W\d_]+\s?: https://maps\.google\.com/\?q=(-?[\d.]+),(-?[\d.]+)\Z",
    re.MULTILINE,
)


class Line(NamedTuple):
    """A message of a text export."""

    words: str
    """The sender's own."""
    omitted: str = ""
    """The kind of file that the export left out: ``media`` if it does not say, ``message`` for anything."""
    is_edited: bool = False
    is_deleted: bool = False


class Poll(NamedTuple):
    question: str
    answers: list[tuple[str, int | None]]


class Place(NamedTuple):
    latitude: str
    longitude: str
    words: str


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def pattern(template: str) -> re.Pattern[str]:
    """``{name}`` stands for any phrase of that list."""
    lists = _phrases() | _phrases()["kinds"]
    filled = re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{'|'.join(lists[name[1]])})", template)
    return re.compile(filled, re.IGNORECASE)


def is_deletion(text: str) -> bool:
    return len(text) < 100 and bool(pattern(r"\(?{deleted}[.。]?\)?").fullmatch(text.strip()))


def whatsapp(text: str) -> Line:
    if is_deletion(text):
        return Line("", is_deleted=True)
    if text.strip() in ("", "null"):  # A view-once photo, or a call.
        return Line("", "message")
    words, edits = pattern(r" ?<{edited}[.。]?>\Z").subn("", text) if text.endswith(">") else (text, 0)
    first, _, caption = words.partition("\n")
    if len(first) < 50 and pattern("<{no_media}>").fullmatch(first):
        return Line(caption, "media", bool(edits))
    kinds = "|".join(f"(?P<{kind}>{{{kind}}})" for kind in _phrases()["kinds"])
    if found := pattern(rf"(?:^|\s)(?:{kinds}) {{omitted}}\Z").search(words, max(0, len(words) - 40)):
        return Line(words[: found.start()], str(found.lastgroup), bool(edits))
    return Line(words, "", bool(edits))


def poll_in(text: str) -> Poll | None:
    """As the recorder writes one, or as WhatsApp does in any language."""
    if not (found := _POLL.fullmatch(text.strip())):
        return None
    lines = found["rest"].split("\n")
    options = [option for line in lines if (option := _OPTION.fullmatch(line.strip()))]
    is_counted = all(option["votes"] and option["label"] != "-" for option in options)
    if len(options) < len(lines) or not (found["asked"] or is_counted):
        return None
    answers = [(option["text"], int(option["votes"]) if option["votes"] else None) for option in options]
    return Poll(found["asked"] or found["question"], answers)


def poll_text(poll: Poll) -> str:
    def tally(votes: int | None) -> str:
        return "" if votes is None else f" ({votes} vote{'s' * (votes != 1)})"

    return "\n".join([f"Poll: {poll.question}", *(f"- {text}{tally(votes)}" for text, votes in poll.answers)])


def place_in(text: str) -> Place | None:
    """The first position, and whatever is said before it."""
    found = _PLACE.search(text)
    return found and Place(found[1] or found[3], found[2] or found[4], text[: found.start()].strip())
