"""A timeline as text with bars, narrow enough for a phone."""

import unicodedata
from collections.abc import Iterator
from datetime import datetime, timedelta

from ..server.captures import Meeting
from .spells import Place, at_most
from .timeline import Timeline, briefly

WIDTH = 32
_NAME, _BAR = 13, 10
_MOST_APPS, _MOST_SPELLS, _MOST_MEETINGS, _MOST_GAPS = 10, 14, 12, 5


def bars(timeline: Timeline) -> tuple[str, str]:
    """The sentences that head it, and the chart, which needs a font of fixed width."""
    period = timeline.between(*timeline.span)
    if not (timeline.stretches or timeline.meetings):
        nothing = "Only speech was captured" if timeline.speech else "Nothing was captured"
        return "\n".join([period, *(timeline.warnings or [f"{nothing} then."])]), ""
    summary = f"{briefly(timeline.time_in(timeline.stretches))} at the screen"
    if timeline.meetings:
        summary += f", {briefly(timeline.time_in(timeline.meetings))} in meetings"
    parts = ("\n".join(lines(timeline)) for lines in (_apps, _meetings, _in_order))
    return "\n".join([period, summary, *timeline.warnings]), "\n\n".join(filter(None, parts))


def name_of(place: Place) -> str:
    return f"{place.app} ({place.device})" if place.device else place.app


def title_of(meeting: Meeting) -> str:
    return "Private" if meeting.is_private else meeting.title or meeting.app or "Conversation"


def _apps(timeline: Timeline) -> Iterator[str]:
    apps = list(timeline.apps.items())
    for device in dict.fromkeys(app.device for app, _ in apps[:_MOST_APPS]):
        yield from [f"On {device}"] * bool(device)
        for app, length in apps[:_MOST_APPS]:
            if app.device == device:
                bar = "█" * round(_BAR * length / apps[0][1]) or "▏"
                yield f"{_fitted(app.app, _NAME)} {bar:<{_BAR}}{briefly(length):>8}"
    if rest := [length for _, length in apps[_MOST_APPS:]]:
        yield _row("", f"and {len(rest)} more", sum(rest, timedelta()))


def _meetings(timeline: Timeline) -> Iterator[str]:
    yield from ["Meetings"] * bool(timeline.meetings)
    for meeting in timeline.meetings[:_MOST_MEETINGS]:
        yield _row(_when(timeline, meeting.start), title_of(meeting), timeline.time_in([meeting]))
        if meeting.speakers:
            yield _fitted(f"      {', '.join(meeting.speakers)}", WIDTH).rstrip()
    if rest := timeline.meetings[_MOST_MEETINGS:]:
        yield _row("", f"and {len(rest)} more", timeline.time_in(rest))


def _in_order(timeline: Timeline) -> Iterator[str]:
    spells, grain = at_most(_MOST_SPELLS, timeline.stretches)
    gaps = sorted(timeline.gaps, key=lambda gap: gap[0] - gap[1])[:_MOST_GAPS]
    rows = [(spell.start, name_of(spell.place), spell.length) for spell in spells]
    rows += [(start, "· not captured", end - start) for start, end in gaps if end - start >= grain]
    yield f"In order, from {briefly(grain)} up" if grain else "In order"
    yield from (_row(_when(timeline, start), name, length) for start, name, length in sorted(rows))


def _when(timeline: Timeline, moment: datetime) -> str:
    days = (timeline.span[1] - timeline.span[0]) / timedelta(days=1)
    day = "%d %b " if days > 7 else "%a " if days > 1.1 else ""
    return moment.astimezone(timeline.clock.zone).strftime(f"{day}%H:%M ")


def _row(when: str, name: str, length: timedelta) -> str:
    return f"{when}{_fitted(name, WIDTH - len(when) - 8)}{briefly(length):>8}"


def _fitted(text: str, columns: int) -> str:
    """Cut or padded. A backtick would end the chat's code block."""
    text = text.replace("`", "'")
    if _width(text) > columns:
        while _width(text) >= columns:
            text = text[:-1]
        text += "…"
    return text + " " * (columns - _width(text))


def _width(text: str) -> int:
    visible = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in visible)
