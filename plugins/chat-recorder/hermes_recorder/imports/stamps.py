"""The date and time that start a line of WhatsApp's export, spelled by the phone's locale."""

import re
from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from .bundles import Refused

ORDERS = ("dmy", "mdy", "ymd")
MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"

Numbers: TypeAlias = tuple[int, int, int]

_GAP = rf"[\s{MARKS}]*+"
_DATE = (
    rf"(?P<a>\d{{1,4}}){_GAP}(?P<by>[-./年년]){_GAP}(?P<b>\d\d?){_GAP}[-./月월]{_GAP}(?P<c>\d{{1,4}})(?!\d)"
)
_TIME = r"(?P<hour>\d\d?)(?:[:.]|\s?h\s?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
_LAYOUTS = [
    re.compile(rf"{_GAP}{opening}{_GAP}{stamp}{closing}")
    for opening, closing in ((r"\[", r"\]:?\s?"), ("", r"\s[-–—]\s"))
    for stamp in (
        rf"{_DATE}(?P<before>\D{{1,24}}?){_TIME}(?P<after>[^\d\]]{{0,24}}?)",
        rf"(?P<before>[^\d\[]{{0,8}}){_TIME}(?P<after>\D{{1,24}}?){_DATE}[.\s{MARKS}]*?",
    )
]
# The first hour of the twelve in which each part of the day lies.
_PERIODS = {
    word: first
    for first, words in {
        0: "am vorm morgens vormittags 上午 凌晨 清晨 早上 午前 오전 ص öö πμ дп sa fm ap dop pg priešpiet "
        "damanhã damadrugada delamañana पूर्वाह्न सुबह قبلازظهر قظ",
        12: "pm nachm nachmittags abends 下午 傍晚 晚上 午後 오후 م ös μμ пп ch em ip odp ptg popiet "
        "datarde delatarde अपराह्न शाम بعدازظهر بظ",
        10: "中午 mittags दोपहर",
        18: "nachts danoite delanoche रात",
    }.items()
    for word in words.split()
}
_NOT_A_WORD = re.compile(rf"[\s,.،、，日일\u200c{MARKS}]")
_BUDDHIST_ERA = 543
_FIRST_YEAR, _LAST_YEAR = 2009, 2099


class Stamp(NamedTuple):
    numbers: Numbers
    hour: int
    minute: int
    second: int
    unknown_word: str
    rest: str


class Stamps:
    """Reads lines in the layout of the first one, so that a pasted line of another chat starts no message."""

    def __init__(self) -> None:
        self._layouts, self._separator = _LAYOUTS, ""

    def read(self, line: str) -> Stamp | None:
        found = next(filter(None, (layout.match(line) for layout in self._layouts)), None)
        if not found or found["by"] != (self._separator or found["by"]):
            return None
        self._layouts, self._separator = [found.re], found["by"]
        hour, unknown = int(found["hour"]), ""
        for word in filter(None, (_NOT_A_WORD.sub("", found[part]).lower() for part in ("before", "after"))):
            if word in _PERIODS:
                hour = hour if hour > 12 else (_PERIODS[word] + (hour - _PERIODS[word]) % 12) % 24
            else:
                unknown = word
        numbers = int(found["a"]), int(found["b"]), int(found["c"])
        return Stamp(
            numbers, hour % 24, int(found["minute"]), int(found["second"] or 0), unknown, line[found.end() :]
        )


def dates_of(lines: Mapping[Numbers, int], order: str = "") -> dict[Numbers, date]:
    """The day that each spelling stands for. ``lines`` has the line of each, in the file's order."""
    readings = {
        each: {numbers: _date(numbers, each) for numbers in lines} for each in ([order] if order else ORDERS)
    }
    whole = {
        each: [day for day in days.values() if day] for each, days in readings.items() if all(days.values())
    }
    if not whole:
        best = max(readings.values(), key=lambda days: sum(map(bool, days.values())))
        bad = next(numbers for numbers, day in best.items() if not day)
        how = f"in the order {order}" if order else "in the order of the other lines"
        raise Refused(f"Line {lines[bad]:,}: {_spelled(bad)} is no date of the Gregorian calendar {how}.")
    # A chat runs forwards.
    setbacks = {each: sum(a > b for a, b in pairwise(days)) for each, days in whole.items()}
    likely = {each: days for each, days in whole.items() if setbacks[each] == min(setbacks.values())}
    # Few locales put a short year first, so that needs a sign: years that change faster than days.
    firsts, lasts = ({numbers[place] for numbers in lines} for place in (0, 2))
    if len(likely) > 1 and len(lasts) <= len(firsts):
        likely.pop("ymd", None)
    if len(set(map(tuple, likely.values()))) > 1:
        unsure = next(numbers for numbers in lines if len({readings[each][numbers] for each in likely}) > 1)
        choices = " or ".join(
            f"--date-order {each} if it is {readings[each][unsure]:%d %B %Y}" for each in likely
        )
        raise Refused(
            f"The order of day and month is ambiguous in this file. Line {lines[unsure]:,} has "
            f"{_spelled(unsure)}: give {choices}."
        )
    return dict(zip(lines, next(iter(likely.values())), strict=True))


def _spelled(numbers: Numbers) -> str:
    return "/".join(f"{number:02}" for number in numbers)


def _date(numbers: Numbers, order: str) -> date | None:
    year, month, day = (numbers[order.index(part)] for part in "ymd")
    if year < 100:
        year += 2500 if year > 51 else 2000  # Thailand's year 2552 was 2009.
    year -= _BUDDHIST_ERA * (year > _LAST_YEAR)
    try:
        return date(year, month, day) if _FIRST_YEAR <= year <= _LAST_YEAR else None
    except ValueError:
        return None
