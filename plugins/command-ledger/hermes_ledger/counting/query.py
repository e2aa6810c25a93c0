"""The words after /command-log."""

import re
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches

from .._shared.text.dates import MONTHS, DateError, TypedDate, read_date

USAGE = """\
/command-log [window] [view]

Window (the default is 24 hours):
  today, 6h, 7d, 2w, all
  march, 2026-03-14, 2026
  session    the latest session

View (the default is commands):
  platforms  cli, telegram, …
  surfaces   cli or gateway
  days       a bar for each day
  months     a bar for each month
  recent N   the newest N (10)
  unused     what you could try

Add the word others to see what
other people use.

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
_MOST_WORDS_OF_A_DATE = 3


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


Window = Span | TypedDate | str


@dataclass(frozen=True)
class Query:
    view: str = "commands"
    window: Window = Span(24, "h")
    """A span back from now, a calendar period, or "session", "all" or "today"."""
    newest: int = 10
    of_others: bool = False


def parse_query(text: str, today: date) -> Query:
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"That is more than {LONGEST_QUERY} characters.")
    dates, others = _dates_among(text.lower().replace(",", " ").split(), today)
    spans: set[Window] = {*dates}
    joined = _SPELLED_SPAN.sub(lambda span: span[1] or span[2] + span[3][0], " ".join(others))
    words = [_SYNONYMS.get(word, word) for word in joined.split()]
    numbers = set()
    for word in words:
        if span := re.fullmatch(r"([0-9]+)([hdw])", word):
            spans.add(Span(_within(span[1], 9999, "A window"), span[2]))
        elif re.fullmatch(r"[0-9]+", word):
            if "recent" not in words:
                raise QueryError(f"{word} what? Try {word}h, {word}d, {word}w or `recent {word}`.")
            numbers.add(_within(word, MOST_RECENT, "`recent`"))
        elif word not in (*_VIEWS, *_WINDOWS, "others"):
            raise QueryError(_unknown(word))
    view = next((view for view in _VIEWS if view in words), "commands")
    if view == "clear" and (len(words) > 1 or spans):
        raise QueryError("`clear` deletes the whole ledger, so it must stand alone. Nothing was deleted.")
    if len(numbers) > 1:
        raise QueryError("`recent` takes one number.")
    return Query(view, _window(words, spans, view), min(numbers, default=Query.newest), "others" in words)


def _dates_among(words: list[str], today: date) -> tuple[list[TypedDate], list[str]]:
    """The dates, and the other words. A number after `recent` or before a unit is a count."""
    dates, others = [], [""]
    while words:
        is_count = (others[-1] == "recent" and words[0].isdigit()) or _SPELLED_SPAN.match(" ".join(words))
        for length in () if is_count or words[0] == "today" else range(_MOST_WORDS_OF_A_DATE, 0, -1):
            try:
                dates.append(read_date(" ".join(words[:length]), today))
            except DateError as error:
                if error.fault != "unreadable":
                    raise QueryError(str(error)) from None
            else:
                words = words[length:]
                break
        else:
            others.append(words.pop(0))
    return dates, others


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
        known = [*_VIEWS, *_WINDOWS, "others", "week", "month", "year", *MONTHS]
        harmless = [other for other in known if other != "clear"]
        [nearest] = get_close_matches(word, known, 1, 0.75) or get_close_matches(word, harmless, 1, 0)
    shown = re.sub(r"[^\w-]", "?", word)
    return f"I don't know `{shown}`. Did you mean `{nearest}`?"
