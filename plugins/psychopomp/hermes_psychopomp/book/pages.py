"""The Book's pages, its weeks, and when the next page is due."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from ..storage.attachments import Attachment
from ..watch.state import DAY

PageKind = Literal["week", "year"]
WEEK = 7 * DAY
DRAFT_LIFE = 30 * DAY
_YEAR = 365 * DAY
_PAGES_FOR_A_REVIEW = 4


@dataclass
class Page:
    id: str
    kind: PageKind
    title: str
    text: str
    """Plain text. Each line that is not empty is a paragraph."""
    written_at: float
    day: date
    """The owner's date when it was written, which fixes its week."""
    is_draft: bool = False
    kept_back: bool = False
    files: list[Attachment] = field(default_factory=list)
    version: int = 1

    @property
    def paragraphs(self) -> list[str]:
        return [line.strip() for line in self.text.splitlines() if line.strip()]

    @property
    def heading(self) -> str:
        return self.title or (self.occasion if self.kind == "year" else f"Week {self.day.isocalendar().week}")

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


@dataclass(frozen=True)
class Year:
    year: int
    weeks: tuple[Week, ...]
    reviews: tuple[str, ...]
    years: tuple[int, ...]
    """Every year that has a page, and this one."""


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def year_in_weeks(pages: Sequence[Page], year: int, today: date) -> Year:
    """An ISO year: 28 December always lies in its last week, the 52nd or the 53rd."""
    of_the_year = [page for page in pages if page.day.isocalendar().year == year]
    weeks = []
    for number in range(1, date(year, 12, 28).isocalendar().week + 1):
        monday = date.fromisocalendar(year, number, 1)
        ids = tuple(p.id for p in of_the_year if p.kind == "week" and p.day.isocalendar().week == number)
        age = (today - monday).days
        weeks.append(Week(number, monday, ids, "future" if age < 0 else "present" if age < 7 else "past"))
    years = {today.isocalendar().year, *(page.day.isocalendar().year for page in pages)}
    reviews = tuple(page.id for page in of_the_year if page.kind == "year")
    return Year(year, tuple(weeks), reviews, tuple(sorted(years)))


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


def title(name: str) -> str:
    return f"The Book of {name}" if name else "My Book"


def as_text(pages: Sequence[Page]) -> str:
    return "\n\n⁂\n\n".join("\n\n".join([f"{p.heading}\n{spelled(p.day)}", *p.paragraphs]) for p in pages)
