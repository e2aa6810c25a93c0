"""Local time, across zones and clock changes."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from shared.runtime.text.dates import DateError, read_date
from shared.runtime.text.periods import Clock, find_period, read_moment
from shared.runtime.text.ranges import read_period

AFTERNOON = Clock(datetime(2026, 12, 9, 15, 30, tzinfo=UTC), UTC)


def spelled(moment):
    return f"{moment:%d %H:%M}"


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("today", "09 00:00", "10 00:00"),
        ("yesterday", "08 00:00", "09 00:00"),
        ("yesterday's", "08 00:00", "09 00:00"),
        ("yesterday afternoon", "08 12:00", "08 18:00"),
        ("day before yesterday", "07 00:00", "08 00:00"),
        ("this morning", "09 04:00", "09 12:00"),
        ("after lunch", "09 12:00", "09 16:00"),
        ("last night", "08 18:00", "09 04:00"),
        ("two hours ago", "09 13:18", "09 13:42"),
        ("2h ago", "09 13:18", "09 13:42"),
        ("half an hour ago", "09 14:57", "09 15:03"),
        ("an hour and a half ago", "09 13:51", "09 14:09"),
        ("a couple of hours back", "09 13:18", "09 13:42"),
        ("three days ago", "06 00:00", "07 00:00"),
        ("last 20 minutes", "09 15:10", "09 15:30"),
        ("just now", "09 15:20", "09 15:30"),
        ("on monday", "07 00:00", "08 00:00"),
        ("on 3 december", "03 00:00", "04 00:00"),
        ("on dec 3rd", "03 00:00", "04 00:00"),
        ("around 2pm", "09 13:45", "09 14:15"),
        ("at 4:30 pm", "08 16:15", "08 16:45"),
        ("yesterday at 09:30", "08 09:15", "08 09:45"),
        ("yesterday evening at 7:30", "08 19:15", "08 19:45"),
        ("yesterday evening at 7", "08 18:45", "08 19:15"),
        ("yesterday morning at 7:30", "08 07:15", "08 07:45"),
        ("yesterday at 7:30 in the evening", "08 19:15", "08 19:45"),
        ("yesterday at 3:30", "08 15:15", "08 15:45"),
        ("at 8 in the evening", "08 19:45", "08 20:15"),
        ("this afternoon around 2", "09 13:45", "09 14:15"),
        ("last night at 2am", "09 01:45", "09 02:15"),
        ("last night at 11:30", "08 23:15", "08 23:45"),
        ("last night at 12:30", "09 00:15", "09 00:45"),
        ("last night around midnight", "08 23:45", "09 00:15"),
        ("at midnight", "08 23:45", "09 00:15"),
        ("on monday night at 1am", "08 00:45", "08 01:15"),
        ("tuesday afternoon", "08 12:00", "08 18:00"),
        ("gestern", "08 00:00", "09 00:00"),
    ],
)
def test_phrases(words, start, end):
    period, rest = find_period(f"error {words} here", AFTERNOON)
    assert (spelled(period.start), spelled(period.end), rest.split()) == (start, end, ["error", "here"])


@pytest.mark.parametrize(
    "words", ["the chicago office", "on 31 february", "a two hour film", "todayish", "at 7"]
)
def test_what_is_not_a_time(words):
    assert find_period(words, AFTERNOON) == (None, words)


def test_yesterday_is_25_hours_long_when_the_clocks_went_back():
    clock = Clock(datetime(2026, 11, 2, 20, tzinfo=UTC), ZoneInfo("America/Los_Angeles"))
    period, _ = find_period("yesterday", clock)
    assert (spelled(period.start), period.end - period.start) == ("01 07:00", timedelta(hours=25))


@pytest.mark.parametrize(
    "words",
    [
        "2026-12-09T14:30:00Z",
        "2026-12-09 14:30",
        " 2026-12-09t20:00:00+05:30",
        "14:30",
        "2:30 PM",
        "1 Hour ago",
    ],
)
def test_a_moment_however_it_is_spelled(words):
    assert read_moment(words, AFTERNOON) == AFTERNOON.now - timedelta(hours=1)


@pytest.mark.parametrize("words", ["", "soon", "09/12/2026", "09/12/2026 14:30", "25:99"])
def test_a_moment_that_cannot_be_read(words):
    assert read_moment(words, AFTERNOON) is None


def test_the_day_is_named_unless_it_is_today():
    labels = [AFTERNOON.label(AFTERNOON.now - timedelta(days=days)) for days in (0, 1, 365)]
    assert labels == ["15:30", "Tue 8 Dec 15:30", "Tue 9 Dec 2025 15:30"]


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        (" Today", "2026-12-09 00:00", "2026-12-10 00:00"),
        ("wednesday", "2026-12-09 00:00", "2026-12-10 00:00"),
        ("in the last 3 hours", "2026-12-09 12:30", "2026-12-09 15:30"),
        ("7d", "2026-12-02 15:30", "2026-12-09 15:30"),
        ("2026 days", "2021-05-23 15:30", "2026-12-09 15:30"),
        ("2026", "2026-01-01 00:00", "2027-01-01 00:00"),
        ("this week", "2026-12-07 00:00", "2026-12-09 15:30"),
        ("last week", "2026-11-30 00:00", "2026-12-07 00:00"),
        ("last month", "2026-11-01 00:00", "2026-12-01 00:00"),
        ("März", "2026-03-01 00:00", "2026-04-01 00:00"),
        ("afternoon", "2026-12-09 12:00", "2026-12-09 18:00"),
        ("3 March afternoon", "2026-03-03 12:00", "2026-03-03 18:00"),
        ("since Monday", "2026-12-07 00:00", "2026-12-09 15:30"),
        ("yesterday 9:00 to 11:30", "2026-12-08 09:00", "2026-12-08 11:30"),
        ("9:00-11:30", "2026-12-09 09:00", "2026-12-09 11:30"),
        ("between 1pm and 3pm", "2026-12-09 13:00", "2026-12-09 15:00"),
        *(
            (hours, "2026-12-09 14:00", "2026-12-09 15:00")
            for hours in (
                "2 to 3pm",
                "2-3 p.m.",
                "2pm–3",
                "from 2 to 3",
                "14 to 15",
                "2 to 3 in the afternoon",
            )
        ),
        *(
            (hours, "2026-12-08 09:30", "2026-12-08 17:00")
            for hours in ("yesterday 9:30 to 5", "9.30am-5pm yesterday", "between 9:30 and 5 on tuesday")
        ),
        ("11 to 1pm", "2026-12-09 11:00", "2026-12-09 13:00"),
        ("noon to 2", "2026-12-09 12:00", "2026-12-09 14:00"),
        ("7-8pm", "2026-12-08 19:00", "2026-12-08 20:00"),
        ("monday 10pm to 1am", "2026-12-07 22:00", "2026-12-08 01:00"),
        ("last night 1 to 2", "2026-12-09 01:00", "2026-12-09 02:00"),
        ("14 March 2 to 3pm", "2026-03-14 14:00", "2026-03-14 15:00"),
        ("monday-tuesday", "2026-12-07 00:00", "2026-12-09 00:00"),
        *(
            (days, "2026-03-03 00:00", "2026-03-06 00:00")
            for days in ("3 to 5 March", "3rd-5th of March 2026", "March 3-5", "3.–5. März")
        ),
        ("2026-03-01 to 2026-03-02", "2026-03-01 00:00", "2026-03-03 00:00"),
        ("2026-03-01T09:00:00+01:00 to 2026-03-01T10:00Z", "2026-03-01 08:00", "2026-03-01 10:00"),
    ],
)
def test_a_period_by_itself(typed, start, end):
    period = read_period(typed, AFTERNOON)
    assert (f"{period.start:%F %R}", f"{period.end:%F %R}") == (start, end)


@pytest.mark.parametrize(
    ("typed", "first", "days"),
    [
        *((day, date(2026, 3, 14), 1) for day in ("2026-03-14", " 2026/3/14", "14.03.2026", "3/14/2026")),
        *((day, date(2026, 3, 14), 1) for day in ("14th March 2026", "Mar 14, 2026", "2026-03-14T09:00:00Z")),
        *((day, date(2026, 3, 14), 1) for day in ("14 de marzo de 2026", "14. März", "2026年3月14日")),
        *((month, date(2026, 2, 1), 28) for month in ("2026-02", "february 2026", "2/2026")),
        ("2024", date(2024, 1, 1), 366),
        ("29 feb", date(2024, 2, 29), 1),
        ("Yesterday", date(2026, 5, 31), 1),
    ],
)
def test_dates_as_people_type_them(typed, first, days):
    today = date(2026, 6, 1)
    assert read_date(typed, today).days(today) == (first, first + timedelta(days))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3/4/2026", "2026-03-04 or 2026-04-03"),
        ("31 feb", "no such day"),
        *((typed, "ends before") for typed in ("today to yesterday", "3pm to 2pm", "15:00 to 14:00")),
        ("25 to 26", "24 hours"),
        *((typed, "not a period") for typed in ("", "soon", "today or so", "7")),
    ],
)
def test_an_unclear_period_is_named(typed, cause):
    with pytest.raises(DateError, match=cause):
        read_period(typed, AFTERNOON)
