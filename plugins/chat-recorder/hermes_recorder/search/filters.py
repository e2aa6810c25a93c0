"""Which chat, person and days a search is about, as people type them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from .._shared.text.dates import DateError
from .._shared.text.folding import fold, words
from .._shared.text.periods import Clock, read_period
from .items import names_in

LONGEST_QUERY = 2000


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
            return (period.start, period.end)[edge].timestamp()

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
    return " ".join(words(fold(name).replace("'", "")))
