"""Which chat, person and days a search is about, as people type them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from .._shared.text.dates import DateError
from .._shared.text.periods import Clock
from .._shared.text.ranges import read_period

LONGEST_QUERY = 2000
SORTS = ("best", "newest", "oldest")
_WHEN_LAST = re.compile(
    r"(?i)^\W*when\b.{0,30}?\b(?P<end>last|first)(?: time)?(?: \w+(?= (?:talk|spoke|discuss|mention)))?"
    r"(?: (?:talk|speak|spoke|discuss|mention|hear|writ|chat|say|said)\w*)?"
)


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
            try:
                period = read_period(typed, Clock(now.astimezone(UTC), now.tzinfo))
            except DateError as error:
                raise SearchError(str(error)) from None
            if period.is_moment:
                return (period.start + (period.end - period.start) / 2).timestamp()
            return (period.start, period.end)[edge].timestamp()

        start, end = moment(since, 0), moment(until, 1)
        if start and end and start >= end:
            raise SearchError(f"{since} is after {until}, so no day lies between them.")
        return cls(chat.strip(), person.strip(), start, end)


def asked(query: str, sort: str) -> tuple[str, str]:
    """The words to look for, and the order. "When did we last talk about" only names an order."""
    sort = {"date": "newest", "latest": "newest", "relevance": "best"}.get(sort.lower(), sort.lower())
    if len(query) > LONGEST_QUERY or sort not in ("", *SORTS):
        raise SearchError(f"A query has at most {LONGEST_QUERY} characters, and sort is {', '.join(SORTS)}.")
    if (when := _WHEN_LAST.match(query)) and (rest := query[when.end() :]).strip(" ?"):
        return rest, sort or ("newest" if when["end"].lower() == "last" else "oldest")
    return query, sort or "best"
