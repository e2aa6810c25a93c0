"""The block of captured context that joins a turn."""

from collections.abc import Sequence
from dataclasses import replace

from .._shared.privacy.markers import SCREEN_CONTEXT
from .._shared.text.periods import Clock
from ..evidence.privacy import BLOCK_END, one_line
from ..server.captures import Excerpt, Passage

_NARROWEST = 40
_LATER_SENTENCE, _NEIGHBOUR = 2.5, 5
"""By how many places in the ranking an utterance's next sentence, and its neighbours, fall behind."""
_ROOM_PER_EXCERPT = 140
_SHARE_OF_ROOM = {1: 1.0, 2: 0.56, 3: 0.4}
"""What the best of the excerpts still to be placed may take."""


def room_in(budget: int) -> int:
    """For the lines, each with its line end."""
    return budget - len(SCREEN_CONTEXT) - len(BLOCK_END) - 1


def block(lines: Sequence[str]) -> str:
    return "\n".join([SCREEN_CONTEXT, *lines, BLOCK_END])


def injection(excerpts: Sequence[Excerpt], budget: int, clock: Clock, hint: str) -> str | None:
    """At most ``budget`` characters, markers included. Each excerpt is one line, behind our label."""
    hints = [hint] if hint and budget >= 8 * len(hint) else []
    room = room_in(budget) - sum(len(line) + 1 for line in hints)
    if excerpts and all(excerpt.spoken for excerpt in excerpts[:3]):
        lines = _utterances([excerpt for excerpt in excerpts if excerpt.spoken], room, clock)
    else:
        lines = _in_shares(excerpts, room, clock)
    return block([*lines, *hints]) if lines else None


def _in_shares(excerpts: Sequence[Excerpt], room: int, clock: Clock) -> list[str]:
    shown = excerpts[: min(max(1, room // _ROOM_PER_EXCERPT), len(_SHARE_OF_ROOM))]
    lines = []
    for place, excerpt in enumerate(shown):
        prefix = _prefix(excerpt, clock)
        width = int(room * _SHARE_OF_ROOM[len(shown) - place]) - len(prefix) - 1
        if width >= _NARROWEST:
            lines.append((prefix + one_line(excerpt.text(width)))[: room - 1])
            room -= len(lines[-1]) + 1
    return lines


def _utterances(excerpts: Sequence[Excerpt], room: int, clock: Clock) -> list[str]:
    """Whole sentences: each utterance's best, then its others, then what was said around it."""
    offers = sorted(
        (
            turn + (_LATER_SENTENCE * place if passage.place in excerpt.spoken else _NEIGHBOUR + place),
            turn,
            place,
        )
        for turn, excerpt in enumerate(excerpts)
        for place, passage in enumerate(excerpt.passages)
    )
    chosen: dict[int, tuple[Passage, ...]] = {}
    for _, turn, place in offers:
        passage = excerpts[turn].passages[place]
        said = (other.text for passages in chosen.values() for other in passages)
        if (place and turn not in chosen) or any(
            text in passage.text or passage.text in text for text in said
        ):
            continue
        cost = len(passage.text) + (3 if place else len(_prefix(excerpts[turn], clock)) + 1)
        if cost <= room:
            chosen[turn] = (*chosen.get(turn, ()), passage)
            room -= cost
    if 0 not in chosen:
        return _in_shares(excerpts, room, clock)
    return [
        _prefix(excerpts[turn], clock) + one_line(replace(excerpts[turn], passages=passages).text(10**6))
        for turn, passages in sorted(chosen.items())
    ]


def _prefix(excerpt: Excerpt, clock: Clock) -> str:
    source = excerpt.app + f" ({excerpt.device})" * bool(excerpt.device)
    return f"[{clock.label(excerpt.at)} {source}{f', {excerpt.speaker}' if excerpt.speaker else ''}] "
