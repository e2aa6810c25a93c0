"""The day that a letter waits for, as people write it."""

from datetime import date

from .._shared.text.dates import DateError, read_day
from ..model.refusal import Refusal

_MOST_YEARS = 100


def day_to_wait_for(typed: str | date | None, today: date) -> date | None:
    if not (day := typed if isinstance(typed, date) else typed_day(typed, today)):
        return None
    if day < today:
        raise Refusal(f"That day, {day}, has passed. Name a later one, or none.")
    if day.year > today.year + _MOST_YEARS:
        raise Refusal(f"A letter can wait {_MOST_YEARS} years at most.")
    return day


def typed_day(typed: str | None, today: date) -> date | None:
    try:
        return read_day(typed, today) if typed and typed.strip() else None
    except DateError as error:
        raise Refusal(str(error)) from None
