# Generated from shared/runtime/text/dates.py by `nox -s vendor`. Do not edit.
"""A day, a month or a year, as people type it."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

from .folding import fold

_NAMES = tomllib.loads(Path(__file__).with_name("dates.toml").read_text(encoding="utf-8"))
_MONTH_NAMES = [fold(names).split() for names in _NAMES["months"]]
MONTHS = tuple(names[0] for names in _MONTH_NAMES)
DAYS_AGO = {fold(name): days for days, names in enumerate(_NAMES["days_ago"]) for name in names}
_LONGEST = 60
_NO_PART = re.compile(
    r"(?<=\d)(?:(?:st|nd|rd|th|er|o)\b|[t ]\d\d?:\d\d.*)|\b(?:the|of|de|del)\b|[年月日년월일]"
)
_LEAP_YEAR, _YEARS_BETWEEN_LEAPS = 2000, 8


class DateError(ValueError):
    """It names the cause in English. ``read_date`` never quotes the text, which may run on into a letter."""

    def __init__(self, fault: Literal["unreadable", "ambiguous", "impossible"], message: str) -> None:
        super().__init__(message)
        self.fault = fault


@dataclass(frozen=True)
class TypedDate:
    """The parts that were given."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        parts = (self.day, self.month and MONTHS[self.month - 1].title(), self.year)
        return " ".join(str(part) for part in parts if part)

    def days(self, today: date) -> tuple[date, date]:
        """Its first day, and the day after its last. Without a year, it is the latest that has begun."""
        years = [self.year] if self.year else range(today.year, today.year - _YEARS_BETWEEN_LEAPS - 1, -1)
        starts = (start for year in years if (start := _day(year, self.month or 1, self.day or 1)))
        first = next(start for start in starts if self.year or start <= today)
        if self.day:
            return first, first + timedelta(1)
        return first, (first + timedelta(31 if self.month else 366)).replace(day=1)


def month_named(word: str) -> int | None:
    """The month whose name begins with this folded word, of three letters or more."""
    fitting = [n for n, names in enumerate(_MONTH_NAMES, 1) if any(name.startswith(word) for name in names)]
    return fitting[0] if len(word) >= 3 and len(fitting) == 1 else None


def read_date(typed: str, today: date) -> TypedDate:
    """All of ``typed`` must be the date. 3/4/2026 is refused, because it can be read in two ways."""
    plain = " ".join(fold(typed.strip()[:_LONGEST]).split())
    if plain in DAYS_AGO:
        day = today - timedelta(DAYS_AGO[plain])
        return TypedDate(day.year, day.month, day.day)
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", plain)
    parts = re.findall(r"\d+|[^\W\d_]+", _NO_PART.sub(" ", plain))
    years = [int(part) for part in parts if re.fullmatch(r"\d{4}", part) and 1000 <= int(part) < 9999]
    numbers = [int(part) for part in parts if re.fullmatch(r"\d\d?", part)]
    named = [month for part in parts if (month := month_named(part))]
    rest = named + numbers
    is_whole = len(years + rest) == len(parts) and len(typed.strip()) <= _LONGEST
    if not (is_whole and (years or named) and len(years) <= 1 and len(named) <= 1 and len(rest) <= 2):
        how = "Write a day, a month or a year: 2026-03-14, 2026-03 or 2026."
        raise DateError("unreadable", f"That is not a date. {how}")
    year = years[0] if years else None
    orders = {tuple(rest), tuple(rest if named or len(parts[0]) == 4 else reversed(rest))}
    possible = sorted(order for order in orders if _day(year or _LEAP_YEAR, *order))
    if not possible:
        cause = "has no such day" if rest[1:] else "numbers its months from 1 to 12"
        raise DateError("impossible", f"That is not a date: the calendar {cause}.")
    if possible[1:]:
        either = " or ".join(str(_day(years[0], *order)) for order in possible)
        raise DateError("ambiguous", f"That could be {either}. Write it in that form.")
    return TypedDate(year, *possible[0])


def read_day(typed: str, today: date) -> date:
    """One day, with its year."""
    read = read_date(typed, today)
    if not (read.year and read.month and read.day):
        how = "Write it like 14 March 2034, or 2034-03-14."
        raise DateError("unreadable", f"That needs a day, a month and a year. {how}")
    return date(read.year, read.month, read.day)


def _day(year: int, month: int = 1, day: int = 1) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None
