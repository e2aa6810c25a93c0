"""The block of captured context that joins a turn."""

from collections.abc import Sequence

from ..evidence.privacy import BLOCK_END, BLOCK_START, one_line
from ..question.times import Clock
from ..server.captures import Excerpt

_NARROWEST = 40
_ROOM_PER_EXCERPT = 140
_SHARE_OF_ROOM = {1: 1.0, 2: 0.56, 3: 0.4}
"""What the best of the excerpts still to be placed may take."""


def injection(excerpts: Sequence[Excerpt], budget: int, clock: Clock) -> str | None:
    """At most ``budget`` characters, markers included. Each excerpt is one line, behind our label."""
    room = budget - len(BLOCK_START) - len(BLOCK_END) - 1
    shown = excerpts[: min(max(1, room // _ROOM_PER_EXCERPT), len(_SHARE_OF_ROOM))]
    lines = []
    for place, excerpt in enumerate(shown):
        prefix = (
            f"[{clock.label(excerpt.at)} {excerpt.app}{f', {excerpt.speaker}' if excerpt.speaker else ''}] "
        )
        width = int(room * _SHARE_OF_ROOM[len(shown) - place]) - len(prefix) - 1
        if width >= _NARROWEST:
            lines.append((prefix + one_line(excerpt.text(width)))[: room - 1])
            room -= len(lines[-1]) + 1
    return "\n".join([BLOCK_START, *lines, BLOCK_END]) if lines else None
