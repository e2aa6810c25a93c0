"""The words after /command-log."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

USAGE = """\
/command-log [window] [view]

Window (the default is 24 hours):
  today, 6h, 7d, 2w, all
  march, 2026-03, 2026
  session    the latest session

View (the default is commands):
  platforms  cli, telegram, …
  surfaces   cli or gateway
  days       a bar for each day
  months     a bar for each month
  recent N   the newest N (10)
  unused     commands never run

/command-log clear deletes it all."""

LONGEST_QUERY = 200
MOST_RECENT = 20_000

# Where a query has two words of a kind, the one that stands first here wins.
_VIEWS = ("help", "clear", "unused", "recent", "commands", "platforms", "surfaces", "days", "months")
_WINDOWS = ("session", "all", "today", "day")
_SYNONYMS = {
    "-h": "help", "--help": "help", "command": "commands", "platform": "platforms", "surface": "surfaces",
    "monthly": "months", "daily": "days", "week": "1w", "month": "30d", "year": "365d",
}  # fmt: skip
_UNITS = {"h": ("hour", 3600), "d": ("day", 86_400), "w": ("week", 604_800)}
_SPELLED_SPAN = re.compile(
    r"(recent\s+\d+(?=\s+days\b))|\b(\d+)\s*(h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)\b"
)
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(_MONTHS, 1) for length in (3, 4, 9)}
_YEAR = r"(?:19[7-9]|2[01][0-9])[0-9]"
_MONTH = "|".join(_MONTH_NUMBERS)
# A number after `recent` or before a unit is a count, except that `2026 days` is a year and a view.
_PERIOD = re.compile(
    rf"""recent\s+[0-9]+(?!\S) | (?<!\S) (?:
        (?P<both> {_YEAR}[-/.][0-9]{{1,2}} | [0-9]{{1,2}}[-/.]{_YEAR}
            | (?:{_MONTH})\.?[\s/-]+{_YEAR} | {_YEAR}[\s/-]+(?:{_MONTH})\.? )
        | (?P<one> (?:{_MONTH})\.? | 20[2-9][0-9](?=\s+days\b) | {_YEAR}(?!\s+(?:h|d|w)(?:ou|r|a|ee|\b)) )
    ) (?!\S)""",
    re.VERBOSE,
)


class QueryError(ValueError):
    pass


@dataclass(frozen=True)
class Span:
    count: int
    unit: str

    @property
    def seconds(self) -> int:
        return self.count * _UNITS[self.unit][1]

    def __str__(self) -> str:
        name = _UNITS[self.unit][0]
        return f"last {name}" if self.count == 1 else f"last {self.count} {name}s"


@dataclass(frozen=True)
class Period:
    """A calendar month or year. A month without a year is the latest one of that name."""

    year: int | None = None
    month: int | None = None

    def __str__(self) -> str:
        month = _MONTHS[self.month - 1].title() if self.month else ""
        return f"{month} {self.year or ''}".strip()


Window = Span | Period | str


@dataclass(frozen=True)
class Query:
    view: str = "commands"
    window: Window = Span(24, "h")
    """A span back from now, a calendar period, or "session", "all" or "today"."""
    newest: int = 10


def parse_query(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"That is more than {LONGEST_QUERY} characters.")
    text = text.lower().replace(",", " ")
    spans: set[Window] = {_period(match[0]) for match in _PERIOD.finditer(text) if match.lastgroup}
    text = _PERIOD.sub(lambda match: "" if match.lastgroup else match[0], text)
    joined = _SPELLED_SPAN.sub(lambda span: span[1] or span[2] + span[3][0], text)
    words = [_SYNONYMS.get(word, word) for word in joined.split()]
    numbers = set()
    for word in words:
        if span := re.fullmatch(r"([0-9]+)([hdw])", word):
            spans.add(Span(_within(span[1], 9999, "A window"), span[2]))
        elif re.fullmatch(r"[0-9]+", word):
            if "recent" not in words:
                raise QueryError(f"{word} what? Try {word}h, {word}d, {word}w or `recent {word}`.")
            numbers.add(_within(word, MOST_RECENT, "`recent`"))
        elif word not in (*_VIEWS, *_WINDOWS):
            raise QueryError(_unknown(word))
    view = next((view for view in _VIEWS if view in words), "commands")
    if view == "clear" and (len(words) > 1 or spans):
        raise QueryError("`clear` deletes the whole ledger, so it must stand alone. Nothing was deleted.")
    if len(numbers) > 1:
        raise QueryError("`recent` takes one number.")
    return Query(view, _window(words, spans, view), *numbers)


def _period(spelled: str) -> Period:
    year = month = None
    for part in re.findall(r"[a-z]+|[0-9]+", spelled):
        if part.isdigit() and len(part) == 4:
            year = int(part)
        else:
            month = _MONTH_NUMBERS.get(part) or _within(part, 12, "A month")
    return Period(year, month)


def _window(words: list[str], spans: set[Window], view: str) -> Window:
    named = next((window for window in _WINDOWS if window in words), None)
    if named in ("session", "all"):
        return named
    choices: set[Window] = {*spans, "today"} if named == "today" else {*spans}
    if len(choices) > 1:
        raise QueryError(f"Choose one window: {' or '.join(sorted(map(str, choices)))}.")
    if choices:
        return choices.pop()
    return "all" if view in ("unused", "months") and named is None else Query.window


def _within(digits: str, highest: int, subject: str) -> int:
    if not 1 <= int(digits) <= highest:
        raise QueryError(f"{subject} takes a number from 1 to {highest}.")
    return int(digits)


def _unknown(word: str) -> str:
    if number := re.match(r"[0-9]{1,4}", word):
        nearest = f"{number[0]}d"
    else:
        # `clear` is offered only for a near miss: a wild guess should not point at the one word that deletes.
        known = [*_VIEWS, *_WINDOWS, "week", "month", "year", *_MONTHS]
        harmless = [other for other in known if other != "clear"]
        [nearest] = get_close_matches(word, known, 1, 0.75) or get_close_matches(word, harmless, 1, 0)
    shown = re.sub(r"[^\w-]", "?", word)
    return f"I don't know `{shown}`. Did you mean `{nearest}`?"
