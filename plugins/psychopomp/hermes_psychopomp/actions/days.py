"""The day that a letter waits for, as people write it."""

import re
from contextlib import suppress
from datetime import date

from ..model.refusal import Refusal

_MOST_YEARS = 100
_MONTHS = "january february march april may june july august september october november december"
_HOW = "Write it like 14 March 2034, or 2034-03-14."


def day_to_wait_for(typed: str | date | None, today: date) -> date | None:
    if not (day := typed if isinstance(typed, date) else _parse(typed or "")):
        return None
    if day < today:
        raise Refusal(f"That day, {day}, has passed. Name a later one, or none.")
    if day.year > today.year + _MOST_YEARS:
        raise Refusal(f"A letter can wait {_MOST_YEARS} years at most.")
    return day


def _parse(typed: str) -> date | None:
    if not typed.strip():
        return None
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of)\b", "", typed[:60].lower())
    pieces = re.findall(r"\d+|[^\W\d]+", plain)
    years = [int(piece) for piece in pieces if piece.isdecimal() and len(piece) == 4]
    numbers = [int(piece) for piece in pieces if piece.isdecimal() and len(piece) <= 2]
    months = [
        number
        for number, month in enumerate(_MONTHS.split(), 1)
        for piece in pieces
        if len(piece) >= 3 and month.startswith(piece)
    ]
    if not (len(pieces) == 3 and len(years) == 1 and numbers and len(numbers + months) == 2):
        raise Refusal(f"I need the letter's day with its month and its year. {_HOW}")
    readings = [(*months, *numbers)]
    if not months and len(pieces[0]) != 4:
        readings.append((numbers[1], numbers[0]))
    days = set()
    for month, day in readings:
        with suppress(ValueError):
            days.add(date(years[0], month, day))
    if len(days) > 1:
        raise Refusal(f"I cannot tell which number of that date is the month. {_HOW}")
    if not days:
        raise Refusal(f"The calendar has no such day. {_HOW}")
    return days.pop()
