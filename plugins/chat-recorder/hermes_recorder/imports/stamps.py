"""The date and time that start a line of WhatsApp's export, spelled by the phone's locale."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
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
_DATE_FIRST = rf"{_DATE}(?P<before>\D{{1,24}}?){_TIME}(?P<after>[^\d\]]{{0,24}}?)"
_TIME_FIRST = rf"(?P<before>[^\d\[]{{0,8}}){_TIME}(?P<after>\D{{1,24}}?){_DATE}[.\s{MARKS}]*?"
_CLOCK = rf"{_DATE}(?P<before>\D{{1,8}}?){_TIME}(?P<after>\s?[AaPp]\.?\s?[Mm]\.?|)"
_LAYOUTS = [
    re.compile(rf"{_GAP}{layout}")
    for layout in (
        rf"\[{_GAP}{_DATE_FIRST}\]:?\s?",
        rf"\[{_GAP}{_TIME_FIRST}\]:?\s?",
        rf"{_CLOCK}:\s",
        rf"{_DATE}(?P<before>\D{{1,24}}?){_TIME}(?P<after>[^\d\]:]{{0,24}}?)\s[-–—]\s",
        rf"{_TIME_FIRST}\s[-–—]\s",
        rf"{_CLOCK}\s",
    )
]
_MAY_BE_STAMPED = re.compile(r"\D{0,16}\d")
# The first hour of the twelve in which each part of the day lies.
_PERIODS = {
    word: first
    for first, words in {
        0: "am vorm morgens vormittags 上午 凌晨 清晨 早上 午前 오전 ص öö πμ дп sa fm ap dop pg priešpiet "
        "pagi subuh damanhã damadrugada delamañana पूर्वाह्न सुबह قبلازظهر قظ",
        12: "pm nachm nachmittags abends 下午 傍晚 晚上 午後 오후 م ös μμ пп ch em ip odp ptg popiet "
        "sore petang datarde delatarde अपराह्न शाम بعدازظهر بظ",
        10: "中午 mittags दोपहर siang tengahhari",
        18: "nachts danoite delanoche रात malam",
    }.items()
    for word in words.split()
}
_FILLERS = ("", "klo", "kl", "à", "às", "um", "om", "uhr", "at", "alas", "alle", "г", "ч", "р", "น", "h")
_NOT_A_WORD = re.compile(rf"[\s,.،、，日일\u200c{MARKS}]")
_BUDDHIST_ERA = 543
FIRST_YEAR, _LAST_YEAR = 2009, 2099


class Spelling(NamedTuple):
    """It changes with the phone or its language, and a pasted line may have another."""

    layout: int
    separator: str
    starts_with_year: bool

    @property
    def has_brackets(self) -> bool:
        return self.layout < 2

    @property
    def is_bare(self) -> bool:
        """Nothing parts it from the sender, so people type such lines too."""
        return self.layout == len(_LAYOUTS) - 1


class Stamp(NamedTuple):
    spelling: Spelling
    numbers: Numbers
    hour: int
    minute: int
    second: int
    unknown_word: str
    rest: str


def read(line: str) -> Stamp | None:
    for number, layout in enumerate(_LAYOUTS if _MAY_BE_STAMPED.match(line) else ()):
        if found := layout.match(line):
            hour, unknown = int(found["hour"]), ""
            for word in (
                _NOT_A_WORD.sub("", part).lower() for part in found.group("before", "after") if part
            ):
                if word in _PERIODS:
                    hour = hour if hour > 12 else (_PERIODS[word] + (hour - _PERIODS[word]) % 12) % 24
                elif word not in _FILLERS:
                    unknown = word
            numbers = int(found["a"]), int(found["b"]), int(found["c"])
            clock = hour % 24, int(found["minute"]), int(found["second"] or 0)
            return Stamp(
                Spelling(number, found["by"], len(found["a"]) > 2),
                numbers,
                *clock,
                unknown,
                line[found.end() :],
            )
    return None


def likely_orders(days: Sequence[Numbers]) -> list[str]:
    """Those in which the days, as they stand in the file, are dates and run forwards."""

    def faults(order: str) -> tuple[int, int]:
        dates = [day for numbers in days if (day := date_of(numbers, order))]
        return len(days) - len(dates), sum(a > b for a, b in pairwise(dates))

    counted = {order: faults(order) for order in ORDERS}
    likely = [order for order in ORDERS if counted[order] == min(counted.values())]
    # Few locales put a short year first, so that needs a sign: years that change faster than days.
    firsts, lasts = ({numbers[place] for numbers in days} for place in (0, 2))
    return [order for order in likely if order != "ymd" or len(likely) == 1 or len(lasts) > len(firsts)]


def order_of(lines: Mapping[Numbers, int], given: str) -> str:
    """``lines`` has the first line of each day, in the file's order."""
    likely = likely_orders(list(lines))
    order = given if given and not all(numbers[0] > 31 for numbers in lines) else likely[0]
    bad = [numbers for numbers in lines if not date_of(numbers, order)]
    if 2 * len(bad) > len(lines) or (order not in likely and any(date_of(each, likely[0]) for each in bad)):
        raise Refused(
            f"Line {lines[bad[0]]:,}: {_spelled(bad[0])} is no Gregorian date in the order {order}."
        )
    unsure = next(
        (each for each in lines if len({date_of(each, order) for order in likely} - {None}) > 1), None
    )
    if unsure and not given:
        choices = " or ".join(
            f"--date-order {each} if it is {day:%d %B %Y}"
            for each in likely
            if (day := date_of(unsure, each))
        )
        raise Refused(
            f"The order of day and month is ambiguous in this file. Line {lines[unsure]:,} has "
            f"{_spelled(unsure)}: give {choices}."
        )
    return order


def _spelled(numbers: Numbers) -> str:
    return "/".join(f"{number:02}" for number in numbers)


@lru_cache(1024)
def date_of(numbers: Numbers, order: str) -> date | None:
    year, month, day = (numbers[order.index(part)] for part in "ymd")
    if year < 100:
        year += 2500 if year > 51 else 2000  # Thailand's year 2552 was 2009.
    year -= _BUDDHIST_ERA * (year > _LAST_YEAR)
    try:
        return date(year, month, day) if FIRST_YEAR <= year <= _LAST_YEAR else None
    except ValueError:
        return None
