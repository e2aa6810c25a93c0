"""Putting sections among those of a note, by time. Every byte that the note has stays."""

from collections import deque
from collections.abc import Iterable
from datetime import tzinfo

from ..text import markdown
from ..vault import entries, sections
from .overlap import moment


def merged(note: str, day: str, new: Iterable[tuple[float, str]], zone: tzinfo | None) -> str:
    """``new`` has each section with its time, the earliest first."""
    waiting, found = deque(new), list(sections.parse(note))
    parts = [note[: len(note) - sum(len(section.text) for section in found)]]

    def insert_before(time: float) -> None:
        if waiting and waiting[0][0] < time and parts[-1]:
            parts.append(_ending(parts[-1]))
        while waiting and waiting[0][0] < time:
            parts.append(waiting.popleft()[1])

    for section in found:
        insert_before(moment(entries.time_of(section, day), zone))
        parts.append(section.text)
    insert_before(float("inf"))
    return "".join(parts)


def _ending(text: str) -> str:
    """A kill or an editor may have left the last line, or a code block, open."""
    if text.endswith(("\n---\n", "\n---\r\n")):
        return markdown.left_open(text)
    return ("" if text.endswith("\n") else "\n") + markdown.left_open(text) + "\n"
