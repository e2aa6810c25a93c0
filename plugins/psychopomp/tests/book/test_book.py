"""Pages, weeks, the Book's file, and the rehearsal."""

import re
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from world import ENGLISH, LEO, START

from hermes_psychopomp import wording
from hermes_psychopomp.model import pages as book
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.model.state import DAY


def test_a_draft_is_outside_the_book_until_added_and_lasts_30_days(fresh):
    service = fresh.service
    kept, left = service.draft("Kept", "Words."), service.draft("Left", "Words.")
    assert service.book().pages == 0
    service.add_draft(kept.id), service.add_draft(f" {kept.id.upper()} ")
    fresh.calendar += 31 * DAY
    with pytest.raises(Refusal, match="30 days"):
        service.add_draft(left.id)
    assert [page.title for page in service.pages()] == ["Kept"]


@pytest.mark.parametrize(("year", "weeks"), [(2025, 52), (2026, 53), (2032, 53)])
def test_a_year_has_all_its_weeks(fresh, year, weeks):
    assert [week.number for week in fresh.service.year(year).weeks] == list(range(1, weeks + 1))


def test_a_page_belongs_to_the_owners_own_date(fresh):
    fresh.profile = replace(fresh.profile, zone=ZoneInfo("Pacific/Honolulu"))
    assert fresh.service.write_page("", "Words.").day == date(2027, 1, 14)


@pytest.mark.parametrize(
    ("days_ago", "reviewed", "due"),
    [
        ([], None, "week"),
        ([6], None, None),
        ([7], None, "week"),
        ([-4000], None, "week"),
        ([365, 30, 1], None, None),
        ([365, 60, 30, 1], None, "year"),
        ([400, 365, 60, 30], 10, "week"),
        ([800, 300, 200, 100, 1], 365, "year"),
    ],
)
def test_what_is_due(days_ago, reviewed, due):
    written = [("week", START - days * DAY) for days in days_ago]
    reviews = [("year", START - reviewed * DAY)] if reviewed else []
    assert book.due(written + reviews, START) == due


def test_the_book_is_one_inert_file_in_which_text_stays_text(fresh):
    fresh.configure(owner_name="<i>آدا</i> / 愛")
    fresh.service.write_page("<script>x</script>", "\ufeff{{ 7 * 7 }} <img src=x>\r\n\r\nمرحبا\r\n")
    fresh.service.edit_page(fresh.service.write_page("Private", "Mine alone.").id, kept_back=True)
    file = fresh.service.book()
    assert file.name == "The-Book-of-i-آدا-i-愛.html"
    assert re.findall('<p dir="auto">(.*)</p>', file.html) == ["{{ 7 * 7 }} &lt;img src=x&gt;", "مرحبا"]
    assert not re.search(r"<script|<img|<link|<i>آ|url\(|https?:|Mine alone|Private", file.html)


@pytest.mark.parametrize(
    ("to", "words", "options", "cause"),
    [
        ("Mia", " \n", {}, "letter is empty"),
        (" ", "Words.", {}, "name is empty"),
        ("Mia", "x" * 100_001, {}, "100,000"),
        ("Mia", "\ud83d", {}, "not valid Unicode"),
        ("Mia", "Words.", {"channel": "telegram"}, "platform:chat-id"),
        ("Mia", "Words.", {"fallback": False}, "needs a channel"),
    ],
    ids=range(6),
)
def test_a_letter_that_cannot_be_sealed_says_why(fresh, to, words, options, cause):
    with pytest.raises(Refusal, match=cause):
        fresh.service.seal(to, words, **options)


def test_the_rehearsal_shows_what_the_real_watch_then_sends(world):
    rehearsal = world.service.rehearse()
    shown = [(day.day, message) for day in rehearsal.days for message in day.messages]
    assert [(day, message.to) for day, message in shown] == [
        (30, "you"),
        (33, "you"),
        (36, "you"),
        (39, "Leo"),
    ]
    world.wait(days=39)
    real = [sent.text.replace(world.code(), rehearsal.code) for sent in world.post.sent]
    assert real == [message.text for _, message in shown]


def test_a_rehearsal_moves_nothing_and_its_code_and_the_real_one_are_strangers(asked):
    before, sent = asked.state, len(asked.post.sent)
    rehearsal = asked.service.rehearse()
    with pytest.raises(Refusal, match="not this rehearsal's code"):
        asked.service.confirm_rehearsal(asked.code())
    passage = asked.service.confirm_rehearsal(rehearsal.code)
    assert [(m.envelope, m.to) for m in passage.messages if m.envelope] == [("Mia", "Mia"), ("Sam", "Leo")]
    assert asked.state == replace(before, rehearsed=True)
    assert asked.says(LEO, rehearsal.code) == wording.not_the_code(ENGLISH)
    assert len(asked.post.sent) == sent


@pytest.mark.parametrize("days", [1, 30, 3650])
def test_a_rehearsal_takes_20_seconds_and_admits_to_stand_ins(fresh, days):
    fresh.configure(silence_days=days, grace_hours=48)
    rehearsal = fresh.service.rehearse()
    assert sum(day.seconds for day in rehearsal.days) == pytest.approx(20)
    assert "not finished" in rehearsal.notes[-1]
    assert fresh.service.confirm_rehearsal(rehearsal.code).day == days + 11
