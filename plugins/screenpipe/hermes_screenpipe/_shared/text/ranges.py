# Generated from shared/runtime/text/ranges.py by `nox -s vendor`. Do not edit.
"""A period that is typed by itself, which may run from one day or time to another."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from .dates import DateError
from .folding import fold
from .periods import CLOCK_TIME, HOUR, Clock, Period, halves, is_part_of_day, read_whole

_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_SPACED_TO = r" (?:to|until|till|through|and(?! a half)|-) | ?[–—] ?"
_TO = rf"{_SPACED_TO}|-"
_MIDDAY, _EVENING = 12, 17
_LONGEST = 100


def read_period(typed: str, clock: Clock) -> Period:
    """All of ``typed`` as a period: "today", "last 3 hours", "7d", "tuesday afternoon", "this week", "march",
    "2026-03-14", "since monday", "yesterday 9:00 to 11:30". It may end in the future. It raises DateError.
    """
    text = re.sub(r"^(?:(?:in|on|for|from|between|during|over|the) )+", "", " ".join(fold(typed).split()))
    if len(text) > _LONGEST:
        raise DateError("unreadable", f"A period has at most {_LONGEST} characters.")
    if text.startswith("since "):
        text = f"{text.removeprefix('since ')} to now"
    if hours := _hours_of_a_day(text, clock, typed):
        return hours
    # In "3 to 5 march" and "march 3-5" both days have the month.
    text = re.sub(rf"^({_DAY})(?:{_TO})({_DAY}) (?:of )?([^\W\d]{{3,}}.*)", r"\1 \3 to \2 \3", text)
    text = re.sub(rf"^([^\W\d]{{3,}}) ({_DAY})(?:{_TO})({_DAY})(,? \d{{4}})?$", r"\1 \2\4 to \1 \3\4", text)
    ends = re.split(rf"{_SPACED_TO}|(?<=[^\W\d])-(?=[^\W\d]{{3}})", text, maxsplit=1)
    first = read_whole(ends[0], clock, typed)
    if len(ends) == 1:
        return first
    # A bare time of day at the end belongs to the day of the start.
    day = first.start.astimezone(clock.zone).date()
    last = read_whole(f"{day} {ends[1]}" if CLOCK_TIME.fullmatch(f"at {ends[1]}") else ends[1], clock, typed)
    start, end = _edges(first)[0], _edges(last)[1]
    if start >= end:
        raise DateError("impossible", f"{typed.strip()} ends before it begins.")
    return Period(start, end)


def _hours_of_a_day(text: str, clock: Clock, typed: str) -> Period | None:
    """Two times, with any day before or after them. Either may leave it to the other to say am or pm."""
    hour = r"\d\d?(?:[:.][0-5]\d)?(?: ?[ap]\.?m\.?| ?o'?clock)?|noon|midnight"
    found = re.search(rf"(?:^| )(?:(?:from|between|at) )?({hour})(?:{_TO})({hour})(?: |$)", text)
    if not found or re.fullmatch(r"\d+-\d+", text):  # That may be a date.
        return None
    day, named = None, f"{text[: found.start()]} {text[found.end() :]}".strip(" ,")
    if named:
        with suppress(DateError):
            day = read_whole(re.sub(r"^(?:(?:in|on|the) )+|(?<= )in the ", "", named), clock, typed)
        if not day or day.end - day.start > 25 * HOUR:
            return None
    starts, ends = (_readings_of(written, typed) for written in found.groups())
    on = day.start.astimezone(clock.zone).date() if day else clock.today
    usual = (day.start + (day.end - day.start) / 2 - clock.at(on)) / HOUR if day else _MIDDAY
    spans = [
        (start + later, end + later + 24 * (end <= start))
        for start in starts
        for end in ends
        for later in ((0, 24) if is_part_of_day(day) else (0,))
        if end > start or (start >= _EVENING and end <= _MIDDAY)
    ]
    if not spans:
        raise DateError("impossible", f"{typed.strip()} ends before it begins.")
    start, end = min(spans, key=lambda span: (round(span[1] - span[0], 3), abs(span[0] - usual)))
    if not day and clock.at(on, start) > clock.now:
        on -= timedelta(days=1)
    return Period(clock.at(on, start), clock.at(on, end))


def _readings_of(written: str, typed: str) -> list[float]:
    if written in ("noon", "midnight"):
        return [12] if written == "noon" else [0, 24]
    hour, _, minute = re.sub(r"[^\d:]", "", re.sub(r"\.(?=\d)", ":", written)).partition(":")
    if (hours := int(hour) + int(minute or 0) / 60) > 24:
        raise DateError("impossible", f"{typed.strip()} is not a period: a day has 24 hours.")
    return halves(hour, hours, "".join(re.findall("[ap]", written)))


def _edges(period: Period) -> tuple[datetime, datetime]:
    middle = period.start + (period.end - period.start) / 2
    return (middle, middle) if period.is_moment else (period.start, period.end)
