"""What ``hermes bilinc`` prints."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from difflib import unified_diff

from ..memories.records import History, text_of
from ..memories.spaces import Space
from ..memories.writes import Write
from ..recall.block import Found

_MOST_LISTED_WRITES = 10


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def memories(number: int) -> str:
    return count(number, "memory", "memories")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def listing(found: list[Found], zone: tzinfo | None) -> Iterator[str]:
    never = datetime.min.replace(tzinfo=UTC)
    width = min(40, max((len(item.name) for item in found), default=0))
    for item in sorted(found, key=lambda item: item.memory.updated or never, reverse=True):
        text = one_line(item.memory.text, 64) + " (pinned)" * item.memory.is_pinned
        yield f"{item.date(zone):10}  {one_line(item.name, 512):{width}}  {text}"
    yield memories(len(found))


def story(history: History, zone: tzinfo | None) -> Iterator[str]:
    """Newest first, numbered from the oldest."""
    for index, change in enumerate(history.changes):
        reason = f": {one_line(change.reason, 512)}" if change.reason else ""
        yield f"{len(history.changes) - index}  {time_of(change.at, zone)}  {change.action}{reason}"
        before, after = (
            [] if side is None else text_of(side).splitlines() for side in (change.before, change.after)
        )
        for line in list(unified_diff(before, after, n=1, lineterm=""))[3:]:
            yield "     …" if line.startswith("@@") else f"   {line[0]} {line[1:]}"
    if history.truncated:
        yield "Bilinc holds older changes than these."
    if any(change.action == "forgotten" for change in history.changes):
        yield "The values from before a memory was forgotten cannot be read."


def write_lines(writes: list[Write], space: Space, zone: tzinfo | None) -> Iterator[str]:
    for write in writes[:_MOST_LISTED_WRITES]:
        queued = moment(write.queued_at, zone)
        name = one_line(space.name(write.key) or write.key, 512)
        yield f"  {queued}  {write.action} {name}" + (f": {write.refusal}" if write.refusal else "")
    if len(writes) > _MOST_LISTED_WRITES:
        yield f"  and {len(writes) - _MOST_LISTED_WRITES:,} more"


def moment(epoch: float, zone: tzinfo | None) -> str:
    return time_of(datetime.fromtimestamp(epoch, UTC), zone)


def time_of(moment: datetime | None, zone: tzinfo | None) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}" if moment else "undated"


def one_line(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
