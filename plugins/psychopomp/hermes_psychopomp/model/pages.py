"""The Book's pages, its weeks, and when the next page is due."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from .attachments import Attachment
from .state import DAY

PageKind = Literal["week", "year"]
WEEK = 7 * DAY
DRAFT_LIFE = 30 * DAY
_YEAR = 365 * DAY
_PAGES_FOR_A_REVIEW = 4
_LONGEST_VERSE = 100
FIRST_YEAR = 1900


@dataclass
class Page:
    id: str
    kind: PageKind
    title: str
    text: str
    """Plain text, whose line breaks and indents are kept."""
    written_at: float
    day: date
    """The day that it is about: the owner's date when it was written, unless they chose an earlier one."""
    is_draft: bool = False
    kept_back: bool = False
    files: list[Attachment] = field(default_factory=list)
    version: int = 1

    @property
    def paragraphs(self) -> list[str]:
        return [line.strip() for line in self.text.splitlines() if line.strip()]

    @property
    def stanzas(self) -> list[str]:
        """The text as it is set. A blank line ends a stanza, and a line too long to be verse stands alone."""
        spaced = "\n".join(f"\n{x}\n" if len(x) > _LONGEST_VERSE else x for x in self.text.split("\n"))
        return [stanza.lstrip("\n").rstrip() for stanza in re.split(r"\n\s*\n", spaced) if stanza.strip()]

    @property
    def heading(self) -> str:
        return self.title or (self.occasion if self.kind == "year" else f"Week {week_of(self.day)}")

    @property
    def occasion(self) -> str:
        return "A year in review" if self.kind == "year" else spelled(self.day)


@dataclass(frozen=True)
class Week:
    number: int
    monday: date
    pages: tuple[str, ...]
    """Their ids."""
    when: Literal["past", "present", "future"]
    day: date | None = None
    """The day to give a page that is written for it now."""


@dataclass(frozen=True)
class Year:
    year: int
    weeks: tuple[Week, ...]
    reviews: tuple[str, ...]
    years: tuple[int, ...]
    """Every year that has a page, and this one."""


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _weeks_in(year: int) -> int:
    return date(year, 12, 28).isocalendar().week


def week_of(day: date) -> int:
    """Its ISO week, except that the days around New Year stay in their calendar year's first or last."""
    year, week, _ = day.isocalendar()
    return week if year == day.year else 1 if year < day.year else _weeks_in(day.year)


def year_in_weeks(pages: Sequence[Page], year: int, today: date, years: Iterable[int] = ()) -> Year:
    """A calendar year. ``years`` are those that have pages besides these."""
    of_the_year = [page for page in pages if page.day.year == year]
    written = [(week_of(page.day), page.id) for page in of_the_year if page.kind == "week"]
    this_week = (today.year, week_of(today))
    weeks = []
    for number in range(1, _weeks_in(year) + 1):
        monday, sunday = (date.fromisocalendar(year, number, weekday) for weekday in (1, 7))
        ids = tuple(page_id for week, page_id in written if week == number)
        if (year, number) > this_week:
            weeks.append(Week(number, monday, ids, "future"))
        elif (year, number) == this_week:
            weeks.append(Week(number, monday, ids, "present", today))
        else:
            weeks.append(Week(number, monday, ids, "past", min(sunday, date(year, 12, 31))))
    reviews = tuple(page.id for page in of_the_year if page.kind == "year")
    return Year(
        year, tuple(weeks), reviews, tuple(sorted({today.year, *years, *(p.day.year for p in pages)}))
    )


def has_passed(interval: float, since: float | None, now: float) -> bool:
    """A time far in the future was written by a wrong clock, and must not hold things up for years."""
    return since is None or abs(now - since) >= interval


def due(written: Sequence[tuple[str, float]], now: float) -> PageKind | None:
    """What it is time to write, given each page's kind and time."""
    weeks = sorted(at for kind, at in written if kind == "week")
    reviewed = max((at for kind, at in written if kind == "year"), default=None)
    fresh = [at for at in weeks if reviewed is None or at > reviewed]
    if len(fresh) >= _PAGES_FOR_A_REVIEW and now - (fresh[0] if reviewed is None else reviewed) >= _YEAR:
        return "year"
    return "week" if all(has_passed(WEEK, at, now) for _, at in written) else None
