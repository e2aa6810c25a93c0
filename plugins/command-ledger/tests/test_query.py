import itertools
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_ledger._shared.text.dates import TypedDate
from hermes_ledger.counting import query
from hermes_ledger.counting.query import Query, QueryError, Span


def parse_query(words):
    return query.parse_query(words, date(2026, 3, 29))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", Query("commands", Span(24, "h"))),
        ("day", Query("commands", Span(24, "h"))),
        ("  2W ,  Platforms ", Query("platforms", Span(2, "w"))),
        ("7 days", Query("commands", Span(7, "d"))),
        ("7d days", Query("days", Span(7, "d"))),
        ("6 hours surface", Query("surfaces", Span(6, "h"))),
        ("week", Query("commands", Span(1, "w"))),
        ("today", Query("commands", "today")),
        ("7d all session", Query("commands", "session")),
        ("7d all", Query("commands", "all")),
        ("days platforms", Query("platforms")),
        ("recent platforms", Query("recent")),
        ("recent 7 days", Query("recent", newest=7)),
        ("unused", Query("unused", "all")),
        ("unused day", Query("unused", Span(24, "h"))),
        ("March", Query("commands", TypedDate(None, 3))),
        ("sept. days", Query("days", TypedDate(None, 9))),
        ("2026-03 days", Query("days", TypedDate(2026, 3))),
        ("3/2026", Query("commands", TypedDate(2026, 3))),
        ("unused Mar, 2025", Query("unused", TypedDate(2025, 3))),
        ("2025 may", Query("commands", TypedDate(2025, 5))),
        ("2026 months", Query("months", TypedDate(2026))),
        ("days 2026", Query("days", TypedDate(2026))),
        ("2026 days", Query("commands", Span(2026, "d"))),
        ("yesterday", Query("commands", TypedDate(2026, 3, 28))),
        ("2000 days", Query("commands", Span(2000, "d"))),
        ("2026 hours", Query("commands", Span(2026, "h"))),
        ("recent 2026", Query("recent", newest=2026)),
        ("recent 5 2026-03", Query("recent", TypedDate(2026, 3), 5)),
        ("months", Query("months", "all")),
        ("--help", Query("help")),
        ("CLEAR", Query("clear")),
    ],
)
def test_words(words, expected):
    assert parse_query(words) == expected


def test_order_does_not_matter():
    orders = itertools.permutations(["recent", "25", "30d"])
    assert {parse_query(" ".join(words)) for words in orders} == {Query("recent", Span(30, "d"), 25)}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("7d clear", "must stand alone"),
        ("march clear", "must stand alone"),
        ("2026-13", "1 to 12"),
        ("march april", "Choose one window"),
        ("febuary", "Did you mean `february`"),
        ("clear all", "must stand alone"),
        ("platfroms", "Did you mean `platforms`"),
        ("tody", "Did you mean `today`"),
        ("claer", "Did you mean `clear`"),
        ("3mo", "Did you mean `3d`"),
        ("7", "7 what"),
        ("0d", "1 to 9999"),
        ("10000h", "1 to 9999"),
        ("recent 0", "1 to 20000"),
        ("recent 5 6", "one number"),
        ("7d 30d", "Choose one window"),
        ("today 7d", "Choose one window"),
        ("MEDIA:/etc/hosts", r"`media\?\?etc\?hosts`"),
        ("x" * 201, "more than 200"),
    ],
)
def test_mistakes(words, message):
    with pytest.raises(QueryError, match=message):
        parse_query(words)


@given(
    st.lists(st.sampled_from(["clear", "all", "7d", "recent", "3", "days"]) | st.text(max_size=5), max_size=4)
)
def test_only_the_lone_word_clears(words):
    text = " ".join(words)
    try:
        view = parse_query(text).view
    except QueryError:
        view = None
    assert (view == "clear") == (text.lower().replace(",", " ").split() == ["clear"])
