"""Pages for any day, writes that are repeated, edits that clash, and search."""

from datetime import UTC, date, datetime, timedelta

import pytest
from world import PAGE

from hermes_psychopomp.actions.book import Clash, Gone
from hermes_psychopomp.model.pages import Page, year_in_weeks
from hermes_psychopomp.model.refusal import Refusal


@pytest.fixture
def service(fresh):
    return fresh.service


@pytest.mark.parametrize(
    ("day", "week"), [("2024-12-31", 52), ("2025-12-29", 52), ("2027-01-01", 1), ("2020-12-31", 53)]
)
def test_a_page_lies_in_its_calendar_year(fresh, service, day, week):
    fresh.calendar = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC).timestamp()
    page, review = service.write_page("", PAGE), service.write_page("", PAGE, "year")
    year = service.year()
    assert (year.year, year.years, year.reviews) == (int(day[:4]), (int(day[:4]),), (review.id,))
    assert [(w.number, w.when, w.pages) for w in year.weeks if w.pages] == [(week, "present", (page.id,))]
    assert page.heading == f"Week {week}"
    assert f"<h2>{day[:4]}</h2>" in service.book().html


@pytest.mark.parametrize("year", range(2019, 2028))
def test_the_day_offered_for_an_empty_week_fills_that_week(year):
    for today in (date(year, 1, 1), date(year, 12, 31), date(2030, 1, 1)):
        for week in year_in_weeks([], year, today).weeks:
            assert (week.day is None) == (week.when == "future")
            if week.day:
                filled = year_in_weeks([Page("a", "week", "", PAGE, 0, week.day)], year, today)
                assert (filled.weeks[week.number - 1].pages, week.day <= today) == (("a",), True)


def test_a_page_is_for_any_past_day_and_knows_its_neighbours(service):
    days = (date(2019, 3, 1), date(1987, 6, 5), date(1987, 1, 5), service.today)
    middle, second, _, last = (service.write_page("", PAGE, day=day) for day in days)
    opened = service.open_year(2019)
    assert (opened.before, opened.pages, opened.after) == (second, [middle], last)
    assert opened.year.years == (1987, 2019, 2027)
    assert service.edit_page(middle.id, day=date(2018, 1, 1)).day.year == 2018
    for day in (service.today + timedelta(1), date(1899, 12, 31)):
        with pytest.raises(Refusal, match="between 1900 and today, 15 January 2027"):
            service.write_page("", PAGE, day=day)


def test_a_repeated_write_makes_one_page_with_the_latest_words(service):
    for text in ("One", "One", "One, two", "One, two, three"):
        service.write_page("", text, request="key")
    [page] = service.pages()
    assert page.text == "One, two, three"
    service.edit_page(page.id, text="From chat")
    with pytest.raises(Clash):
        service.write_page("", "One", request="key")
    service.delete_page(page.id)
    assert service.write_page("", "Again", request="key").id != page.id


def test_an_edit_overwrites_nothing_that_it_has_not_seen(service):
    page = service.write_page("Title", "First")
    for text in ("Mine", "Mine, and more"):  # The first answer is lost.
        service.edit_page(page.id, text=text, version=page.version, request="key")
    service.edit_page(page.id, text="From chat")
    with pytest.raises(Clash) as clash:
        service.edit_page(page.id, text="Mine again", version=page.version, request="key")
    assert clash.value.page == service.page(page.id)
    assert service.edit_page(page.id, text="From chat", version=page.version).text == "From chat"
    service.delete_page(page.id)
    with pytest.raises(Gone):
        service.edit_page(page.id, text="Mine", version=page.version)


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("  CAFE ", ["Lisbon"]),
        ("rain", ["Lisbon", "Lighthouse"]),
        ("rain light", ["Lighthouse"]),
        ("march 2019", ["Lighthouse"]),
        ("“mia's”", ["Lisbon"]),
        ("灯台", ["日本"]),
        ("%", []),
        ("", []),
    ],
)
def test_search_minds_neither_case_nor_accents_nor_order(service, query, titles):
    service.write_page("Lighthouse", PAGE, day=date(2019, 3, 1))
    service.write_page("Lisbon", "Rain, and Mia’s café.")
    service.draft("日本", "雨の中を灯台まで歩いた。")
    assert [match.page.title for match in service.search(query)] == titles


def test_an_excerpt_shows_the_words_that_were_found(service):
    service.write_page("", "Straße… " * 200 + "the quince tree " + "and so on " * 50)
    assert "the quince tree" in service.search("quince")[0].excerpt
