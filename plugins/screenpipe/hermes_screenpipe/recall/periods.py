"""What the tools answer about a period: its timeline and its transcript."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from .._shared.settings.parsers import whole_number
from .._shared.text.dates import DateError
from .._shared.text.folding import words
from .._shared.text.languages import stop_words_among
from .._shared.text.periods import HOUR, Clock, Period
from .._shared.text.ranges import read_period
from ..activity.report import FOR_A_MODEL, described, report
from ..activity.spells import Span
from ..activity.timeline import Timeline
from ..activity.words import MEETING_WORDS
from ..evidence.privacy import one_line
from ..evidence.spoken import LEAD_IN, redacted_speech
from ..server.captures import Capture, Meeting
from ..server.faults import Fault
from . import act
from .act import Recall
from .answers import UNTRUSTED, argument

LONGEST_PERIOD = timedelta(days=32)
PAGE_CHARACTERS = 16_000
_AROUND_A_MOMENT = 4 * HOUR
_ANY_MEETING = frozenset({"last", "latest", "recent", "true"})


def period_of(typed: object, clock: Clock) -> Period:
    """It ends no later than now."""
    try:
        period = read_period(str(typed or "").strip() or "today", clock)
    except DateError as error:
        raise Fault("bad_period", error) from None
    if period.start >= clock.now:
        raise Fault("bad_period", "That period has not begun yet.")
    if min(period.end, clock.now) - period.start > LONGEST_PERIOD:
        raise Fault("bad_period", "A period may be a month at most.")
    return period


def span_of(period: Period, clock: Clock) -> Span:
    return period.start, min(period.end, clock.now)


def timeline_of(recall: Recall, typed: object, seconds: float) -> Timeline:
    return recall.timeline(span_of(period_of(typed, recall.clock), recall.clock), seconds)


def timeline(recall: Recall, arguments: Mapping[str, Any]) -> dict[str, Any]:
    found = timeline_of(recall, arguments.get("period"), act.TOOL_SECONDS)
    note = f"{UNTRUSTED} The user can export a stretch as video with /recall clip."
    return {"note": note, **report(found, FOR_A_MODEL)}


def transcript(recall: Recall, arguments: Mapping[str, Any]) -> dict[str, Any]:
    clock, number = recall.clock, argument(arguments, "page", whole_number(1, 10_000), 1)
    if not recall.exclusions.allow_speech:
        raise Fault("bad_setting", "`exclude_apps` excludes audio, so there is no transcript.")
    found, meeting = _choose(recall, arguments.get("period"), str(arguments.get("meeting") or "")[:200])
    start, end = (meeting.start, meeting.end) if meeting else found.span
    # In whole seconds, so that the period which is handed back gives the same pages.
    start, end = (at.replace(microsecond=0) for at in (start, end + timedelta(microseconds=999_999)))
    private = [
        other for other in found.meetings if other.is_private and other.start < end and other.end > start
    ]
    heard = (said for said in found.speech if start - 2 * LEAD_IN <= said.at < end)
    speech = [
        said
        for said in redacted_speech(list(filter(recall.exclusions.allow, heard)))
        if max(start, found.since) <= said.at < end and not any(m.start <= said.at <= m.end for m in private)
    ]
    pages = _pages(speech, clock)
    if number > len(pages):
        raise Fault("bad_argument", f"`page` must be at most {len(pages)}.")
    messages = [
        *found.warnings,
        *(f"{found.between(other.start, other.end)} is private, and left out." for other in private),
        *["No speech was captured then. Screenpipe can take some minutes to transcribe."] * (not speech),
    ]
    whole = f"{clock.stamp(start)} to {clock.stamp(end)}"
    return {
        "note": UNTRUSTED,
        "period": whole,
        **({"meeting": described(meeting, found)} if meeting else {}),
        "complete": not found.replies.faults and found.since <= start,
        **({"message": " ".join(messages)} if messages else {}),
        "page": number,
        "pages": len(pages),
        **({"next": {"period": whole, "page": number + 1}} if number < len(pages) else {}),
        "lines": pages[number - 1],
    }


def _choose(recall: Recall, typed: object, wanted: str) -> tuple[Timeline, Meeting | None]:
    """A period by itself is taken whole. A moment, some words, or nothing at all name a meeting."""
    clock, seconds = recall.clock, act.TOOL_SECONDS
    lately = Period(clock.now - min(recall.settings.history_hours * HOUR, LONGEST_PERIOD), clock.now)
    period = period_of(typed, clock) if typed else lately
    if typed and not (wanted or period.is_moment):
        return recall.timeline(span_of(period, clock), seconds), None
    moment = period.start + (period.end - period.start) / 2 if period.is_moment else None
    span = span_of(Period(moment - _AROUND_A_MOMENT, moment + _AROUND_A_MOMENT) if moment else period, clock)
    found = recall.timeline(span, seconds)
    sought = {word for word in words(wanted) if not MEETING_WORDS.fullmatch(word)} - _ANY_MEETING
    sought -= set(stop_words_among(list(sought)))
    fitting = [
        meeting
        for meeting in found.meetings
        if meeting.start < period.end and meeting.end > period.start
        if sought <= set(words(" ".join([meeting.title, meeting.app, meeting.device, *meeting.speakers])))
    ]
    if not fitting and moment and not wanted:
        return recall.timeline(span_of(period, clock), seconds), None
    if not fitting:
        others = "; ".join(f"{m.title or m.app} at {clock.label(m.start)}" for m in found.meetings if m.app)
        advice = f"There were: {others}." if others else "Give a `period` alone for all that was said in it."
        raise Fault("no_meeting", " ".join([f"{found.between(*span)}.", advice, *found.warnings]))
    # Of two meetings that meet at the moment, the one that begins then.
    meeting = next((m for m in reversed(fitting) if moment and m.start <= moment < m.end), fitting[-1])
    if meeting.start < span[0] or meeting.end > span[1]:
        found = recall.timeline((meeting.start, meeting.end), seconds)
    return found, meeting


def _pages(speech: Sequence[Capture], clock: Clock) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    room = PAGE_CHARACTERS
    for said in speech:
        voice = said.speaker[:40] or ("(loudspeaker)" if said.is_playback else "(microphone)")
        line = one_line(
            f"[{clock.label(said.at)}{f' {said.device}' * bool(said.device)}] {voice}: {said.text}"
        )
        if len(line) > room and pages[-1]:
            pages.append([])
            room = PAGE_CHARACTERS
        pages[-1].append(line)
        room -= len(line) + 4
    return pages
