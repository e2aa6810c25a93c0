"""What ``hermes bilinc`` prints."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from difflib import unified_diff

from ..recall.block import Found
from ..server.outbox import Write
from ..server.records import History, text_of
from ..server.spaces import Space

_MOST_LISTED_WRITES = 10


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listing(found: list[Found], zone: tzinfo | None) -> Iterator[str]:
    never = datetime.min.replace(tzinfo=UTC)
    width = min(40, max((len(item.name) for item in found), default=0))
    for item in sorted(found, key=lambda item: item.memory.updated or never, reverse=True):
        text = _one_line(item.memory.text, 64) + " (pinned)" * item.memory.is_pinned
        yield f"{item.date(zone):10}  {_one_line(item.name, 512):{width}}  {text}"
    yield count(len(found), "memory", "memories")


def story(history: History, zone: tzinfo | None) -> Iterator[str]:
    """Newest first, numbered from the oldest."""
    for index, change in enumerate(history.changes):
        reason = f": {_one_line(change.reason, 512)}" if change.reason else ""
        yield f"{len(history.changes) - index}  {_time(change.at, zone)}  {change.action}{reason}"
        before, after = (
            [] if side is None else text_of(side).splitlines() for side in (change.before, change.after)
        )
        for line in list(unified_diff(before, after, n=1, lineterm=""))[3:]:
            yield "     …" if line.startswith("@@") else f"   {line[0]} {line[1:]}"
    if history.truncated:
        yield "Bilinc holds older changes than these."
    if any(change.action == "forgotten" for change in history.changes):
        yield "Bilinc hides the values from before a memory was forgotten."


def write_lines(writes: list[Write], space: Space, zone: tzinfo | None) -> Iterator[str]:
    for write in writes[:_MOST_LISTED_WRITES]:
        queued = moment(write.queued_at, zone)
        name = _one_line(space.name(write.key) or write.key, 512)
        yield f"  {queued}  {write.action} {name}" + (f": {write.refusal}" if write.refusal else "")
    if len(writes) > _MOST_LISTED_WRITES:
        yield f"  and {len(writes) - _MOST_LISTED_WRITES:,} more"


def moment(epoch: float, zone: tzinfo | None) -> str:
    return _time(datetime.fromtimestamp(epoch, UTC), zone)


def _time(moment: datetime | None, zone: tzinfo | None) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}" if moment else "undated"


def _one_line(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
