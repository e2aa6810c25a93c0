"""Reading one computer's record of a period, from its end backwards, for as long as there is time.

Screenpipe's own summary is not used: it names windows that only their text shows to be excluded.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cache

from ..evidence.privacy import Exclusions, label, shown
from ..evidence.spoken import LEAD_IN
from ..server.captures import Capture, Meeting, spoken_once
from ..server.client import Client, Lookup
from ..server.faults import ADVICE, Fault
from .meetings import Call, call_in, meetings
from .spells import IDLE, PRIVATE, Place, Span, Stretch, held

FREE_PLAN = _DAY = timedelta(hours=24)
_EVER = datetime(2020, 1, 1, tzinfo=UTC)
_SKEW = timedelta(minutes=5)
"""How far two computers' clocks may differ."""
_SHARE_FOR_FRAMES = 0.7
_UNCHECKED = "Some windows could not be checked against the exclusions in time, so their titles are left out."


@dataclass
class Record:
    since: datetime
    """What lies before this was not read."""
    why_not_earlier: str = ""
    stretches: list[Stretch] = field(default_factory=list)
    meetings: list[Meeting] = field(default_factory=list)
    speech: list[Capture] = field(default_factory=list)
    """In order and without echoes, but neither redacted nor sifted. It begins a little early."""
    caveat: str = ""


def read(client: Client, exclusions: Exclusions, span: Span, now: datetime) -> Record:
    start, end = span
    reserve = client.seconds_left() * (1 - _SHARE_FOR_FRAMES)
    listed = client.meetings(start, end, now)
    record, frames, speech = Record(end), dict[object, Capture](), set[Capture]()
    try:
        while record.since > start:
            # A frame just outside the period says what was in front at its edge.
            until = record.since + IDLE if record.since == end else record.since
            first = start if record.since - start < 1.5 * _DAY else record.since - _DAY
            speech.update(*client.everything(Lookup(speech=True), first - 2 * LEAD_IN, until))
            for batch in client.everything(Lookup(labels_only=True), first - IDLE, until):
                frames.update((_identity(frame), frame) for frame in batch)
                record.since = max(first, min([record.since, *(frame.at for frame in batch)]))
                if client.seconds_left() < reserve and record.since > start:
                    raise Fault("slow")
            record.since = first
    except Fault as fault:
        if record.since == end:
            raise
        record.why_not_earlier = "There was no time for more." if fault.kind == "slow" else str(fault)
    ordered = sorted(frames.values(), key=lambda frame: frame.at)
    record.speech = spoken_once(speech)
    seen = [capture.at for capture in (*ordered[:1], *record.speech[:1])]
    if record.since < now - FREE_PLAN <= min(seen, default=now) + _SKEW and hides_history(client, now):
        record.since, record.why_not_earlier = min(now - FREE_PLAN, end), ADVICE["history_limited"]
    runs = held(ordered, _judge(client, exclusions, ordered, record))
    runs = [(max(a, record.since), min(b, end), kind) for a, b, kind in runs if b > record.since and a < end]
    record.stretches = [Stretch(a, b, place) for a, b, (place, _) in runs]
    calls = [(a, b, call) for a, b, (_, call) in runs if call]
    captured = [*(run[:2] for run in runs), *((said.at, said.at + said.length) for said in record.speech)]
    found = meetings(listed, calls, record.speech, captured, exclusions)
    record.meetings = [
        replace(m, device=client.server.name) for m in found if m.start < end and m.end > record.since
    ]
    return record


def hides_history(client: Client, now: datetime) -> bool:
    """Whether the free plan hides older captures. Searches do not say so, but a request for a frame does."""
    if client.search(Lookup(labels_only=True), _EVER, now - FREE_PLAN - _SKEW, 1).captures:
        return False
    try:
        client.touch_frame(1)
    except Fault as fault:
        if fault.status != 404:
            return fault.kind == "history_limited"
        # The first frames have been deleted, so it is enough that there were some.
        oldest = client.search(Lookup(oldest_first=True, labels_only=True), _EVER, now, 1).captures
        return any((frame.frame_id or 0) > 1 and now - frame.at < FREE_PLAN for frame in oldest)
    return False


def _identity(frame: Capture) -> object:
    return frame.frame_id, frame.at, frame.app, frame.window


def _judge(
    client: Client, exclusions: Exclusions, frames: list[Capture], record: Record
) -> Callable[[Capture], tuple[Place, Call | None]]:
    """What a frame may be called. Frames came without their text, so the few that it excludes are sought."""
    allow_labels = cache(exclusions.allow_labels)
    barred: list[Capture] = []
    pages = {(frame.app, frame.window, frame.url): frame for frame in frames}.values()
    addressed = {(page.app, page.window) for page in pages if page.url}
    unaddressed = {(page.app, page.window) for page in pages if page.is_web_page} - addressed
    unchecked = {(page.app, page.window) for page in pages}

    def seek(clues: Iterable[str]) -> None:
        for clue in clues if frames else ():
            for batch in client.everything(Lookup(clue), frames[0].at, frames[-1].at + IDLE):
                barred.extend(filter(exclusions.bar_text, batch))

    with suppress(Fault):
        seek(exclusions.clues)
        unchecked = unaddressed
        seek(exclusions.browser_clues if unaddressed else ())
        unchecked = set()
    record.caveat = _UNCHECKED if unchecked else ""
    hidden = set(map(_identity, barred))
    # A page is the same page in the frames in which its address was missed.
    excluded = [*barred, *(page for page in pages if not allow_labels(page.app, page.window, page.url))]
    hidden_pages = {(page.app, page.window) for page in excluded if page.is_web_page and page.window}
    device = client.server.name
    verdicts: dict[object, tuple[Place, Call | None]] = {}

    def verdict(frame: Capture) -> tuple[Place, Call | None]:
        window, is_hidden = (frame.app, frame.window), bool(hidden) and _identity(frame) in hidden
        if (key := (window, frame.url, is_hidden)) not in verdicts:
            if is_hidden or window in hidden_pages or not allow_labels(*window, frame.url):
                place = Place(PRIVATE, "", device, is_private=True)
            else:
                title = "" if window in unchecked else label(shown(frame.window))
                place = Place(label(shown(frame.app), 40), title, device)
            verdicts[key] = place, call_in(frame, place)
        return verdicts[key]

    return verdict
