"""The meetings of a period: those that Screenpipe lists, and those that its windows and voices show."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from .._shared.text.folding import fold
from ..evidence.privacy import Exclusions, label, shown
from ..server.captures import Capture, Meeting
from ..server.client import Client
from .spells import IDLE, MINUTE, Place, Span, Stretch, covered, joined, totals
from .words import CALL_APPS, CALL_WINDOWS, CHAT_APPS, MEETING_WORDS

_SILENCE, _SHORTEST = 3 * MINUTE, 2 * MINUTE
_ABANDONED = 15 * MINUTE
"""A meeting without an end is over once nothing has been captured for so long."""
_NO_NAME = re.compile(r"(?:speaker[ _]?\w{1,3}|unknown)?", re.IGNORECASE)


class Call(NamedTuple):
    """A window in which calls take place."""

    place: Place
    sign: Literal["certain", "likely", "possible"]
    """A likely one is a call while someone speaks. A possible one proves none, but may make one private."""


def call_in(frame: Capture, place: Place) -> Call | None:
    app, title = fold(frame.app), fold(frame.window)
    is_call_app, is_chat_app = CALL_APPS.search(app), CHAT_APPS.search(app)
    if CALL_WINDOWS.search(title) or CALL_WINDOWS.search(frame.url):
        return Call(place, "certain")
    if MEETING_WORDS.search(title) and (is_call_app or is_chat_app):
        return Call(place, "certain" if is_call_app else "likely")
    return Call(place, "likely") if is_call_app else Call(place, "possible") if is_chat_app else None


def outside_private_meetings(
    captures: list[Capture], client: Client, exclusions: Exclusions, now: datetime
) -> list[Capture]:
    """Without what was said in a meeting that Screenpipe lists under an excluded app or title."""
    moments = [capture.at for capture in captures if capture.is_speech]
    if not (moments and exclusions.name_windows):
        return captures
    listed = client.meetings(min(moments) - MINUTE, max(moments) + MINUTE, now)
    private = [meeting for meeting in listed if not exclusions.allow_meeting(meeting)]
    return [c for c in captures if not (c.is_speech and any(m.start <= c.at <= m.end for m in private))]


def meetings(
    listed: Sequence[Meeting],
    calls: Sequence[tuple[datetime, datetime, Call]],
    speech: Sequence[Capture],
    captured: Sequence[Span],
    exclusions: Exclusions,
) -> list[Meeting]:
    """In order, and as they may be shown. ``captured`` is the time for which there is any capture."""
    known = [_ended(meeting, captured) if meeting.is_open else meeting for meeting in listed]
    spans = [(meeting.start, meeting.end) for meeting in known]
    inferred = [
        Meeting(start, end, is_inferred=True)
        for start, end in joined(_signs(calls, speech, in_the_room=not known), MINUTE)
        if end - start >= _SHORTEST and not covered(spans, (start, end))
    ]
    found = []
    for meeting in sorted([*known, *inferred], key=lambda meeting: meeting.start):
        start, end = meeting.start, meeting.end
        during = [(a, b, call) for a, b, call in calls if a < end and b > start]
        hidden = [(a, b, call.sign) for a, b, call in during if call.place.is_private]
        if (
            not exclusions.allow_meeting(meeting)
            or covered((span[:2] for span in hidden if span[2] == "certain"), (start, end)) >= MINUTE / 2
            or covered((span[:2] for span in hidden), (start, end)) >= (end - start) / 2
        ):
            found.append(Meeting(start, end, is_private=True))
            continue
        voices = Counter(said.speaker for said in speech if start <= said.at < end and said.speaker)
        names = [name for name, _ in voices.most_common(12)] if exclusions.allow_speech else []
        app, title, *speakers = (label(shown(text), 80) for text in (meeting.app, meeting.title, *names))
        windows = (Stretch(a, b, call.place) for a, b, call in during if call.sign != "possible")
        places = (place for place in totals(windows, lambda place: place) if not place.is_private)
        front = next(places, Place(""))
        found.append(
            replace(meeting, app=app or front.app, title=title or front.window, speakers=(*speakers,))
        )
    return [meeting for meeting in found if meeting.end > meeting.start]


def _ended(meeting: Meeting, captured: Sequence[Span]) -> Meeting:
    """It is going on, or Screenpipe was stopped in the middle of it."""
    runs = joined([(meeting.start, meeting.start), *captured], _ABANDONED)
    return replace(meeting, end=min(meeting.end, next(end for _, end in runs if end >= meeting.start)))


def _signs(
    calls: Sequence[tuple[datetime, datetime, Call]], speech: Sequence[Capture], *, in_the_room: bool
) -> Iterator[Span]:
    talk = joined(((said.at, said.at + (said.length or timedelta(seconds=1))) for said in speech), _SILENCE)
    sure = joined(call[:2] for call in calls if call[2].sign == "certain")
    likely = joined(call[:2] for call in calls if call[2].sign == "likely")
    windows = joined([*sure, *(span for span in likely if covered(talk, span) >= (span[1] - span[0]) / 4)])
    yield from windows
    remaining = iter(speech)
    said = next(remaining, None)
    for start, end in talk:
        run = []
        while said and said.at <= end:
            run.append(said)
            said = next(remaining, None)
        # A call goes on behind other windows. A film has voices too, but nobody answers them.
        is_behind_windows = covered(windows, (start, end)) >= min(IDLE, (end - start) / 2)
        sides = Counter(line.is_playback for line in run)
        names = Counter(line.speaker for line in run if not line.is_playback)
        people = Counter({name: count for name, count in names.items() if not _NO_NAME.fullmatch(name)})
        if is_behind_windows or _take_turns(sides.values()) or (in_the_room and _take_turns(people.values())):
            yield start, end


def _take_turns(counts: Collection[int]) -> bool:
    return sum(count >= max(2, sum(counts) / 20) for count in counts) >= 2
