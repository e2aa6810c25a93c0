# Generated from shared/runtime/text/periods.py by `nox -s vendor`. Do not edit.
"""The person's local time: reading "yesterday afternoon", and saying when something was."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from .dates import DAYS_AGO, MONTHS, DateError, read_date
from .folding import UNSPACED

HOUR = timedelta(hours=1)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_PARTS_OF_DAY = {
    "morning": (4, 12),
    "before lunch": (9, 13),
    "lunchtime": (11, 14),
    "after lunch": (12, 16),
    "afternoon": (12, 18),
    "evening": (17, 24),
    "night": (18, 28),
}
_COUNTS: dict[str, float] = {
    "a": 1,
    "an": 1,
    "half an": 0.5,
    "half a": 0.5,
    "couple": 2,
    "few": 3,
    "several": 4,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "eleven": 11,
    "twelve": 12,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "forty five": 45,
    "fifty": 50,
    "ninety": 90,
}
_UNITS = {"s": HOUR / 3600, "m": HOUR / 60, "h": HOUR, "d": 24 * HOUR, "w": 168 * HOUR}
_AMOUNT = (
    rf"(?:a )?(?P<count>\d{{1,4}}(?:\.\d+)?|(?:{'|'.join(sorted(_COUNTS, key=len, reverse=True))})\b)?"
    r"(?: of)? ?(?P<unit>sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|(?<=\d)[smhdw])"
    r"(?P<half> and a half)?"
)
_CLOCK = (
    r"(?:(?:at|around|about) )?(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))? ?(?P<meridiem>[ap])\.?m"
    r"|(?:at|around|about) (?:(?P<hour24>[01]?\d|2[0-3]):(?P<minute24>[0-5]\d)(?! ?[ap]m)"
    r"|(?P<noon>noon|midnight)|(?P<bare>1[0-2]|[1-9])(?: ?o'?clock)?(?![:.,]\d))"
)
_PART = "|".join(_PARTS_OF_DAY)
_MONTH = rf"(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*"
_WEEKDAY = "|".join(_WEEKDAYS)
_DAY_NAME = "|".join(sorted(DAYS_AGO, key=len, reverse=True))


@dataclass(frozen=True)
class Clock:
    now: datetime
    """In UTC, so that subtracting hours is not thrown by a clock change."""
    zone: tzinfo | None
    """None is the system's."""

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    def at(self, day: date, hours: float = 0) -> datetime:
        return (datetime.combine(day, time(), self.zone) + hours * HOUR).astimezone(UTC)

    def label(self, moment: datetime) -> str:
        """``14:05``, with the day when that isn't today."""
        local = moment.astimezone(self.zone)
        if local.date() == self.today:
            return f"{local:%H:%M}"
        year = "" if local.year == self.today.year else f" {local.year}"
        weekday, month = _WEEKDAYS[local.weekday()][:3], MONTHS[local.month - 1][:3]
        return f"{weekday.title()} {local.day} {month.title()}{year} {local:%H:%M}"

    def stamp(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    slack: timedelta = timedelta()
    """How far off the person may be."""
    doubtful: bool = False
    """The words may name what was discussed ("the party on Friday") and not when it was seen."""
    is_moment: bool = False
    """The words name its middle, as "at 3pm" does."""

    def fit(self, moment: datetime) -> float:
        """1 inside the period, falling to 0 where the slack ends."""
        outside = max(self.start - moment, moment - self.end)
        return 1.0 if outside <= timedelta() else max(0.0, 1 - outside / (self.slack or outside))


def find_period(text: str, clock: Clock) -> tuple[Period | None, str]:
    """The time that folded ``text`` names, and the text without those words."""
    for pattern, read in _PHRASES:
        if (phrase := pattern.search(text)) and (period := read(phrase, clock)):
            text = text.replace(phrase[0], " ", 1)
            if read in (_ago, _recent, _just_now):
                return period, text
            return _at_clock_time(text, clock, period)
    return _at_clock_time(text, clock, None)


def read_whole(text: str, clock: Clock, typed: str) -> Period:
    """All of folded ``text`` as one period, with no range. An error quotes ``typed``."""
    if text == "now" or re.match(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?! ?[ap])", text):
        moment = read_moment(text, clock)
        if moment:
            return Period(moment - HOUR / 4, moment + HOUR / 4, is_moment=True)
    if calendar := re.fullmatch(r"(this|last) (month|year)", text):
        day = clock.today.replace(day=1, month=1 if calendar[2] == "year" else clock.today.month)
        day -= timedelta(calendar[1] == "last")
        text = f"{day:%Y}" if calendar[2] == "year" else f"{day:%Y-%m}"
    if re.fullmatch(_AMOUNT, text):
        text = f"past {text}"
    text = re.sub(rf"^(?={_WEEKDAY})", "on ", re.sub(rf"^(?=(?:{_PART})\b)", "this ", text))
    text = re.sub(r"(?:\bat )?(?<![\d:])(?=\d\d?:\d\d$|\bnoon$|midnight$)", "at ", text, count=1)
    period, rest = find_period(text.replace(f"on {_WEEKDAYS[clock.today.weekday()]}", "today"), clock)
    if period and not rest.strip():
        return period
    timed = CLOCK_TIME.search(text)
    part = re.search(rf" ({_PART})$", text)
    try:
        first, end = read_date(text[: cut.start()] if (cut := timed or part) else text, clock.today).days(
            clock.today
        )
    except DateError as error:
        if error.fault != "unreadable":
            raise
        how = "Write it like today, last 3 hours, tuesday afternoon, this week or 2026-03-14."
        raise DateError("unreadable", f"{typed.strip()} is not a period. {how}") from None
    days = _part_of(first, part[1], clock) if part else Period(clock.at(first), clock.at(end))
    return _at_clock_time(text, clock, days)[0] or days


def read_moment(words: str, clock: Clock) -> datetime | None:
    """An ISO time (local unless it has an offset), "14:05", "now", or a phrase such as "2 hours ago"."""
    text = " ".join(words.lower().split())
    if text == "now":
        return clock.now
    try:
        moment = datetime.fromisoformat(text.upper())
        return moment.replace(tzinfo=moment.tzinfo or clock.zone).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        period, rest = find_period(re.sub(r"(?<![\d:])(?=\d\d?:\d\d$)", "at ", text), clock)
    return period.start + (period.end - period.start) / 2 if period and not re.search(r"\d", rest) else None


def _length(phrase: re.Match[str]) -> timedelta:
    count = phrase["count"] or "a"
    return (float(_COUNTS.get(count, count)) + (0.5 if phrase["half"] else 0)) * _UNITS[phrase["unit"][0]]


def _ago(phrase: re.Match[str], clock: Clock) -> Period:
    length = _length(phrase)
    if phrase["unit"][0] == "d" and phrase["count"] not in ("few", "several"):
        return _part_of(clock.today - timedelta(days=length.days), None, clock)
    vagueness = 1 if phrase["count"] in ("few", "several", "couple") else 0.6
    moment = clock.now - length
    return Period(
        moment - length / 10, moment + length / 10, max(length * vagueness, HOUR / 2), is_moment=True
    )


def _recent(phrase: re.Match[str], clock: Clock) -> Period:
    if phrase[0] == "last week":
        monday = clock.today - timedelta(days=clock.today.weekday())
        return Period(clock.at(monday - timedelta(days=7)), clock.at(monday), 72 * HOUR)
    return Period(clock.now - _length(phrase), clock.now, _length(phrase) / 4)


def _just_now(_: re.Match[str], clock: Clock) -> Period:
    return Period(clock.now - HOUR / 6, clock.now, 2 * HOUR)


def _this_week(_: re.Match[str], clock: Clock) -> Period:
    return Period(clock.at(clock.today - timedelta(days=clock.today.weekday())), clock.now, doubtful=True)


def _part_of(day: date, part: str | None, clock: Clock, *, doubtful: bool = False) -> Period:
    first, last = _PARTS_OF_DAY[part] if part else (0, 24)
    return Period(clock.at(day, first), clock.at(day, last), (3 if part else 6) * HOUR, doubtful)


def _named_day(phrase: re.Match[str], clock: Clock) -> Period:
    days = DAYS_AGO[phrase["day"]]
    is_topic = phrase[0].endswith("'s") or phrase.string.endswith("about ", 0, phrase.start())
    return _part_of(clock.today - timedelta(days=days), phrase["part"], clock, doubtful=is_topic or days == 0)


def _latest_part(phrase: re.Match[str], clock: Clock) -> Period:
    today = _part_of(clock.today, phrase["part"], clock, doubtful=True)
    if phrase["part"] == "night" or today.start > clock.now:
        return _part_of(clock.today - timedelta(days=1), phrase["part"], clock, doubtful=True)
    return today


def _weekday(phrase: re.Match[str], clock: Clock) -> Period:
    days = (clock.today.weekday() - _WEEKDAYS.index(phrase["day"]) - 1) % 7 + 1
    return _part_of(clock.today - timedelta(days=days), phrase["part"], clock, doubtful=True)


def _date(phrase: re.Match[str], clock: Clock) -> Period | None:
    with suppress(DateError):
        day, _ = read_date(phrase["date"], clock.today).days(clock.today)
        if timedelta() <= clock.today - day <= timedelta(days=90):
            return _part_of(day, None, clock, doubtful=True)
    return None


def _at_clock_time(text: str, clock: Clock, day: Period | None) -> tuple[Period | None, str]:
    phrase = CLOCK_TIME.search(text)
    if not phrase:
        return day, text
    part = _PART_AFTER.match(text, phrase.end())
    if phrase["bare"] and not (part or is_part_of_day(day)):  # "at 7" may be an age, or a price.
        return day, text
    on = day.start.astimezone(clock.zone).date() if day else clock.today
    doubtful = day.doubtful if day else True
    text = f"{text[: phrase.start()]} {text[(part or phrase).end() :]}"
    if part:
        day = _part_of(on, part["part"] or part["night"], clock)
    readings = _readings(phrase)
    if day and is_part_of_day(day):
        # The part of the day says which is meant, and a night runs on into the next day.
        middle = day.start + (day.end - day.start) / 2
        moments = (clock.at(on, hours + later) for hours in readings for later in (0, 24))
        moment = min(moments, key=lambda moment: abs(moment - middle))
    else:
        # Nobody says "at 3:30" of the small hours without saying so.
        moment = clock.at(on, readings[-1] if 1 <= readings[0] < 7 else readings[0])
        if moment > clock.now and clock.at(on, readings[0]) <= clock.now:
            moment = clock.at(on, readings[0])
    if moment > clock.now and (not day or part):
        moment = clock.at(on - timedelta(days=1), (moment - clock.at(on)) / HOUR)
    return Period(moment - HOUR / 4, moment + HOUR / 4, 2 * HOUR, doubtful, is_moment=True), text


def is_part_of_day(period: Period | None) -> bool:
    return period is not None and period.end - period.start < 20 * HOUR


def _readings(phrase: re.Match[str]) -> list[float]:
    """The hours after midnight that a time can mean: two when it does not say which half of the day."""
    if phrase["noon"]:
        return [12 if phrase["noon"] == "noon" else 24]
    written = phrase["hour"] or phrase["hour24"] or phrase["bare"]
    hours = int(written) + int(phrase["minute"] or phrase["minute24"] or 0) / 60
    return halves(written, hours, phrase["meridiem"])


def halves(written: str, hours: float, meridiem: str | None) -> list[float]:
    if meridiem:
        return [hours % 12 + 12 * (meridiem == "p")]
    return [hours] if hours >= 13 or written.startswith("0") else [hours, (hours + 12) % 24]


def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W{UNSPACED}])(?:{pattern})(?:'s)?(?![^\W{UNSPACED}])")


CLOCK_TIME = _phrase(_CLOCK)
_PART_AFTER = re.compile(r" +(?:in the (?P<part>morning|afternoon|evening)|at (?P<night>night))\b")
_PHRASES: tuple[tuple[re.Pattern[str], Callable[[re.Match[str], Clock], Period | None]], ...] = (
    (_phrase(rf"{_AMOUNT}(?: or (?:so|two))? (?:ago|back)"), _ago),
    (_phrase(rf"(?:last|past) {_AMOUNT}"), _recent),
    (
        _phrase(r"just now|(?<=was i )just|(?<=i was )just|(?<=did i )just|(?:a )?moments? (?:ago|back)"),
        _just_now,
    ),
    (
        _phrase(rf"(?P<day>{_DAY_NAME})(?: (?:at |in the )?(?P<part>{_PART}))?"),
        _named_day,
    ),
    (_phrase(rf"(?:this|last(?= night)|at(?= lunch)|(?=\w+ lunch)) ?(?P<part>{_PART})"), _latest_part),
    (
        _phrase(rf"(?:(?:on|last|from) |(?=\w+ (?:{_PART})))(?P<day>{_WEEKDAY})(?: (?P<part>{_PART}))?"),
        _weekday,
    ),
    (_phrase("this week"), _this_week),
    (
        _phrase(
            rf"on (?:the )?(?P<date>\d{{4}}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}"
            rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?)"
        ),
        _date,
    ),
)
