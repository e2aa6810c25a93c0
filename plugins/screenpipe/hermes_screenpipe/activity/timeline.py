"""A period on all of the person's computers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from .._shared.text.periods import Clock
from ..server.captures import Capture, Meeting, spoken_once
from ..server.devices import Replies, named
from .reading import Record
from .spells import IDLE, MINUTE, Place, Span, Stretch, app_of, covered, joined, totals


@dataclass(frozen=True)
class Timeline:
    span: Span
    clock: Clock
    replies: Replies[Record]

    @cached_property
    def stretches(self) -> list[Stretch]:
        return sorted(stretch for record in self.replies.given.values() for stretch in record.stretches)

    @cached_property
    def apps(self) -> dict[Place, timedelta]:
        return totals(self.stretches, app_of)

    def windows(self, app: Place) -> dict[str, timedelta]:
        return {place.window: length for place, length in self._places.get(app, ()) if place.window}

    @cached_property
    def _places(self) -> dict[Place, list[tuple[Place, timedelta]]]:
        by_app: dict[Place, list[tuple[Place, timedelta]]] = {}
        for place, length in totals(self.stretches, lambda place: place).items():
            by_app.setdefault(app_of(place), []).append((place, length))
        return by_app

    @cached_property
    def meetings(self) -> list[Meeting]:
        """One that two computers recorded is one meeting."""
        found: list[Meeting] = []
        every = (meeting for record in self.replies.given.values() for meeting in record.meetings)
        for meeting in sorted(every, key=lambda meeting: meeting.start):
            last = found[-1] if found else meeting
            shared = min(last.end, meeting.end) - meeting.start
            if last.device == meeting.device or shared < (meeting.end - meeting.start) / 2:
                found.append(meeting)
            elif last.is_private or meeting.is_private:
                found[-1] = Meeting(last.start, max(last.end, meeting.end), is_private=True)
            else:
                speakers = tuple(dict.fromkeys([*last.speakers, *meeting.speakers]))
                found[-1] = replace(last, end=max(last.end, meeting.end), speakers=speakers)
        return found

    @cached_property
    def speech(self) -> list[Capture]:
        """Neither redacted nor sifted."""
        heard = [
            [replace(said, device=server.name) for said in record.speech] if server.name else record.speech
            for server, record in self.replies.given.items()
        ]
        return spoken_once(said for part in heard for said in part) if heard[1:] else heard[0]

    def time_in(self, parts: Iterable[Stretch | Meeting]) -> timedelta:
        """Within the period, and counted once where two computers were in use together."""
        return covered(((part.start, part.end) for part in parts), self.span)

    @property
    def since(self) -> datetime:
        """From here on, every computer that answered was read."""
        return max(record.since for record in self.replies.given.values())

    @cached_property
    def gaps(self) -> list[Span]:
        """Where nothing was captured. What was not read is no gap."""
        start, end = self.since, self.span[1]
        busy = [
            *(stretch[:2] for stretch in self.stretches),
            *((meeting.start, meeting.end) for meeting in self.meetings),
            *((said.at, said.at + said.length) for said in self.speech if said.at < end),
        ]
        runs = joined([(start, start), *busy, (end, end)])
        gaps = ((max(earlier[1], start), later[0]) for earlier, later in pairwise(runs))
        return [(first, last) for first, last in gaps if last - first >= min(IDLE, end - start)]

    @property
    def is_complete(self) -> bool:
        return not self.replies.faults and self.since <= self.span[0]

    @property
    def warnings(self) -> list[str]:
        """Whatever makes it less than the whole period."""
        said = [f"Left out: {complaint}" for complaint in self.replies.complaints]
        for server, record in self.replies.given.items():
            if record.since > self.span[0]:
                unread = f"Nothing before {self.clock.label(record.since)} is counted."
                said.append(named(server, f"{unread} {record.why_not_earlier}"))
            if record.caveat:
                said.append(named(server, record.caveat))
        return said

    def between(self, start: datetime, end: datetime) -> str:
        """Such as ``Tue 8 Dec 12:00 to 18:00``."""
        first, last = (moment.astimezone(self.clock.zone) for moment in (start, end))
        if (last - timedelta(microseconds=1)).date() > first.date():
            today = "today " if last.date() == self.clock.today else ""
            return f"{self.clock.label(start)} to {today}{self.clock.label(end)}"
        return f"{self.clock.label(start)} to {f'{last:%H:%M}' if last.date() == first.date() else '24:00'}"


def minutes(length: timedelta) -> float:
    return round(length / MINUTE, 1)


def in_words(length: timedelta) -> str:
    parts = zip(divmod(round(length / MINUTE), 60), ("hour", "minute"), strict=True)
    spelled = " ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts if count)
    return spelled or ("under a minute" if length else "no time")


def briefly(length: timedelta) -> str:
    hours, rest = divmod(round(length / MINUTE), 60)
    return f"{hours}h {rest:02}m" if hours else f"{rest}m" if rest or not length else "<1m"
