"""Which chat, person and days a search is about, as people type them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from .._shared.text.folding import fold
from .items import names_in

LONGEST_QUERY = 2000

_DAYS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_MONTHS = ("%Y %m", "%m %Y", "%B %Y", "%b %Y")


class SearchError(ValueError):
    """The message says what to type instead."""


@dataclass(frozen=True)
class Filters:
    chat: str = ""
    person: str = ""
    since: float | None = None
    until: float | None = None

    @classmethod
    def typed(cls, chat: str, person: str, since: str, until: str, now: datetime) -> Self:
        """Both dates are included. ``now`` is in the vault's zone."""

        def moment(typed: str, edge: int) -> float | None:
            if not typed.strip():
                return None
            return datetime.combine(period(typed, now.date())[edge], time(), now.tzinfo).timestamp()

        start, end = moment(since, 0), moment(until, 1)
        if start and end and start >= end:
            raise SearchError(f"{since} is after {until}, so no day lies between them.")
        return cls(chat.strip(), person.strip(), start, end)

    def scopes(self, known: Iterable[str]) -> list[str]:
        def names(scope: str) -> list[str]:
            platform, *others = names_in(scope)
            return [platform, *others, *(f"{platform} {name}" for name in others)]

        return _named(self.chat, known, names)

    def people(self, known: Iterable[str]) -> list[str]:
        return _named(self.person, known, names_in)


def _named(typed: str, known: Iterable[str], names: Callable[[str], list[str]]) -> list[str]:
    """Those with just that name or id or, failing that, those in whose name its words begin words."""
    wanted = _words(typed) or typed
    spelled = {each: [_words(name) or name for name in names(each)] for each in known}
    exact = [each for each, spellings in spelled.items() if wanted in spellings]
    if exact or wanted.isdigit():
        return exact
    return [
        each for each, spellings in spelled.items() if any(f" {wanted}" in f" {name}" for name in spellings)
    ]


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name).replace("'", "")))


def period(typed: str, today: date) -> tuple[date, date]:
    """The first day of a day, month or year, and the day after its last."""
    spelled = " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th|t\d.*)", "", typed.lower())))
    days = {today - timedelta(ago) for ago, word in enumerate(("today", "yesterday")) if word == spelled}
    if len(days := days or _readings(spelled, _DAYS)) > 1:
        raise SearchError(f"{typed} could be {' or '.join(sorted(map(str, days)))}. Write it in that form.")
    for day in days:
        return day, day + timedelta(1)
    for month in _readings(spelled, _MONTHS):
        return month, (month + timedelta(31)).replace(day=1)
    for year in _readings(spelled, ("%Y",)):
        return year, year.replace(year=year.year + 1)
    raise SearchError(f"{typed} is not a date. Write a day, a month or a year: 2026-03-14, 2026-03 or 2026.")


def _readings(spelled: str, forms: Iterable[str]) -> set[date]:
    readings = set()
    for form in forms:
        with suppress(ValueError):
            readings.add(datetime.strptime(spelled, form).date())  # noqa: DTZ007
    return {day for day in readings if 1970 <= day.year < 3000}
