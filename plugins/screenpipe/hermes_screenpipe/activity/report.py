"""A timeline as JSON, for the model and for scripts."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from ..server.captures import Meeting
from .spells import Place, at_most
from .timeline import Timeline, in_words, minutes


class Sizes(NamedTuple):
    apps: int
    windows: int
    spells: int
    gaps: int


FOR_A_MODEL, WHOLE = Sizes(15, 5, 40, 20), Sizes(*[10**9] * 4)


def report(timeline: Timeline, most: Sizes) -> dict[str, Any]:
    spells, grain = at_most(most.spells, timeline.stretches)
    apps = [app for app in timeline.apps if not app.is_private]
    gaps = sorted(sorted(timeline.gaps, key=lambda gap: gap[0] - gap[1])[: most.gaps])
    messages = [
        *timeline.warnings,
        *["Nothing was captured then."] * (timeline.is_complete and not (timeline.apps or timeline.speech)),
        *[f"Spells under {in_words(grain)} are counted, but not listed."] * bool(grain),
        *[f"Only the {most.gaps} longest gaps are listed."] * (len(gaps) < len(timeline.gaps)),
    ]
    return {
        **_times(timeline, *timeline.span),
        "complete": timeline.is_complete,
        **_given(message=" ".join(messages)),
        "screen_minutes": minutes(timeline.time_in(timeline.stretches)),
        "private_minutes": minutes(timeline.time_in(s for s in timeline.stretches if s.place.is_private)),
        "meeting_minutes": minutes(timeline.time_in(timeline.meetings)),
        "meeting_time": in_words(timeline.time_in(timeline.meetings)),
        "meetings": [described(meeting, timeline) for meeting in timeline.meetings],
        "apps": [_app(app, timeline, most.windows) for app in apps[: most.apps]],
        **_given(
            other_apps_minutes=minutes(sum(map(timeline.apps.__getitem__, apps[most.apps :]), timedelta()))
        ),
        "spells": [
            {
                **_times(timeline, spell.start, spell.end),
                "minutes": minutes(spell.length),
                **_place(spell.place),
            }
            for spell in spells
        ],
        "gaps": [{**_times(timeline, start, end), "minutes": minutes(end - start)} for start, end in gaps],
    }


def described(meeting: Meeting, timeline: Timeline) -> dict[str, Any]:
    """Its minutes are those that fall within the period."""
    return {
        **_times(timeline, meeting.start, meeting.end),
        "minutes": minutes(timeline.time_in([meeting])),
        **_given(
            title=meeting.title,
            app_name=meeting.app,
            speakers=list(meeting.speakers),
            device=meeting.device,
            inferred=meeting.is_inferred,
            private=meeting.is_private,
        ),
    }


def _app(app: Place, timeline: Timeline, most: int) -> dict[str, Any]:
    windows = list(timeline.windows(app).items())
    return {
        **_place(app),
        "minutes": minutes(timeline.apps[app]),
        "windows": [{"window_name": name, "minutes": minutes(length)} for name, length in windows[:most]],
        **_given(other_windows=len(windows[most:])),
    }


def _place(place: Place) -> dict[str, Any]:
    app = "" if place.is_private else place.app
    return _given(app_name=app, window_name=place.window, device=place.device, private=place.is_private)


def _times(timeline: Timeline, start: datetime, end: datetime) -> dict[str, str]:
    return {"start": timeline.clock.stamp(start), "end": timeline.clock.stamp(end)}


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
