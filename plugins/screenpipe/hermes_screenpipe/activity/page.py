"""A timeline as one web page, with a lane for each app. It has no script, and needs no network."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from .bars import name_of, title_of
from .spells import Span, app_of, covered, joined
from .timeline import Timeline, briefly

_HOUR = timedelta(hours=1)
_MOST_WINDOWS = 20
_FINEST = 600
"""Blocks closer together than this part of a lane are drawn as one."""


def page(timeline: Timeline) -> str:
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"briefly": briefly, "name": name_of, "title": title_of}
    colours = {app: "private" if app.is_private else f"c{n % 8}" for n, app in enumerate(timeline.apps)}
    days = [_day(timeline, span, colours) for span in _days(timeline)]
    return environment.from_string(source).render(
        timeline=timeline, days=days, colours=colours, most_windows=_MOST_WINDOWS
    )


def _days(timeline: Timeline) -> Iterator[Span]:
    clock, (start, end) = timeline.clock, (timeline.since, timeline.span[1])
    while start < end:
        midnight = clock.at(start.astimezone(clock.zone).date() + timedelta(days=1))
        yield start, min(midnight, end)
        start = midnight


def _day(timeline: Timeline, day: Span, colours: dict[Any, str]) -> dict[str, Any]:
    zone = timeline.clock.zone
    lanes: dict[tuple[str, str], list[Span]] = {}
    for start, end, place in timeline.stretches:
        if start < day[1] and end > day[0]:
            lanes.setdefault((name_of(place), colours[app_of(place)]), []).append((start, end))
    lanes = dict(sorted(lanes.items(), key=lambda lane: -covered(lane[1], day)))
    if meetings := [(m.start, m.end) for m in timeline.meetings if m.start < day[1] and m.end > day[0]]:
        lanes = {("Meetings", "meeting"): meetings, **lanes}
    heading = f"{day[0].astimezone(zone):%A %d %B}".replace(" 0", " ")
    if not lanes:
        return {"heading": heading, "lanes": []}
    # The axis runs over the whole hours in which something was captured.
    first = max(day[0], min(span[0] for spans in lanes.values() for span in spans))
    last = min(day[1], max(span[1] for spans in lanes.values() for span in spans))
    origin = first - timedelta(seconds=first.astimezone(zone).minute * 60 + first.second)
    hours = -((origin - last) // _HOUR)
    step = -(-hours // 6)
    length = -(-hours // step) * step * _HOUR
    axis = max(origin, day[0]), min(origin + length, day[1])
    if gaps := [gap for gap in timeline.gaps if first <= gap[0] and gap[1] <= last]:
        lanes["Nothing captured", "gap"] = gaps

    def hour(moment: datetime) -> str:
        return f"{moment.astimezone(zone):%H:%M}"

    def blocks(spans: Iterable[Span]) -> Iterator[tuple[float, float, str]]:
        for start, end in joined(spans, length / _FINEST):
            if (start := max(start, axis[0])) < (end := min(end, axis[1])):
                yield (
                    100 * (start - origin) / length,
                    100 * (end - start) / length,
                    f"{hour(start)}–{hour(end)}",
                )

    return {
        "heading": heading,
        "ticks": [hour(origin + n * _HOUR) for n in range(0, hours, step)],
        "lanes": [(*lane, covered(spans, axis), list(blocks(spans))) for lane, spans in lanes.items()],
    }
