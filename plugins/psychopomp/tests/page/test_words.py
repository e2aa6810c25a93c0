"""In the real dashboard, no word is lost or doubled, whatever becomes of a request or of its page."""

import pytest
from playwright.sync_api import expect
from samples import photo
from world import LETTER, PAGE

from .windows import check_looks, holding, in_dashboard, losing_answers, press, see, turn_to, upload

pytestmark = pytest.mark.browser


@pytest.fixture
def window(chromium, dashboard, profile):
    with in_dashboard(chromium, dashboard.backend, profile) as opened:
        yield opened


def begin_page(page, text=PAGE):
    turn_to(page, "Book")
    press(page, "Write a page")
    page.get_by_label("Your page").fill(text)


def texts(service):
    return [(page.title, page.text) for page in service.pages()]


def test_a_page_whose_answer_is_lost_is_added_once(window, page, service):
    begin_page(page)
    upload(page, us=("image/jpeg", photo()))
    expect(page.get_by_role("button", name="Remove us")).to_be_visible()
    with losing_answers(window, "**/pages?*"):
        press(page, "Add to my Book")
        see(page, "Hermes did not answer")
    page.get_by_label("Title").fill("An afterthought")
    press(page, "Add to my Book")
    see(page, "The page is in your Book.")
    assert (texts(service), len(service.pages()[0].files)) == ([("An afterthought", PAGE)], 1)


def test_a_letter_whose_answer_is_lost_is_sealed_once(window, page, service):
    turn_to(page, "Letters")
    press(page, "Write a letter")
    page.get_by_label("To", exact=True).fill("Mia")
    page.get_by_label("Your letter").fill(LETTER)
    press(page, "Seal the letter")
    with losing_answers(window, "**/letters?*"):
        press(page, "Seal it")
        see(page.get_by_role("alertdialog"), "Hermes did not answer")
    expect(page.get_by_label("Your letter")).to_have_value(LETTER)
    press(page, "Seal it")
    see(page, "Your letter to Mia is sealed.")
    assert len(service.status().envelopes) == 1


def test_a_slow_save_locks_the_form_even_after_a_visit_elsewhere(page, service):
    begin_page(page)
    with holding(page, "**/pages?*") as held:
        press(page, "Add to my Book")
        held()
        turn_to(page, "Letters")
        turn_to(page, "Book")
        see(page, "Saving…")
        expect(page.get_by_label("Your page")).not_to_be_editable()
    expect(page.get_by_role("article")).to_contain_text(PAGE)
    assert texts(service) == [("", PAGE)]


def test_a_request_that_is_never_answered_settles(page, service):
    page.clock.install()
    begin_page(page)
    with holding(page, "**/pages?*") as held:
        press(page, "Add to my Book")
        held()
        page.clock.fast_forward(21_000)
        see(page.get_by_role("tabpanel"), "Hermes did not answer")
        expect(page.get_by_label("Your page")).to_be_editable()
    press(page, "Add to my Book")
    see(page, "The page is in your Book.")
    assert texts(service) == [("", PAGE)]


def test_enter_in_the_title_moves_on(page, service):
    begin_page(page, "Half")
    page.get_by_label("Title").press("Enter")
    expect(page.get_by_label("Your page")).to_be_focused()
    assert texts(service) == []


def test_an_edit_meets_a_change_a_clash_and_a_deletion(page, service):
    page_id = service.write_page("Title", "First", kept_back=True).id
    turn_to(page, "Book")

    def edit(label, value, meanwhile):
        press(page, "Edit")
        page.get_by_label(label).fill(value)
        meanwhile()
        press(page, "Save")

    edit("Title", "New title", lambda: service.edit_page(page_id, text="From chat"))
    expect(page.get_by_role("article")).to_contain_text("From chat")
    assert texts(service) == [("New title", "From chat")]

    edit("Your page", "Mine", lambda: service.edit_page(page_id, text="Theirs"))
    expect(page.get_by_role("region", name="Yours")).to_contain_text("Mine")
    expect(page.get_by_role("region", name="Now in your Book")).to_contain_text("Theirs")
    check_looks(page)
    press(page, "Keep only mine")
    expect(page.get_by_role("article")).to_contain_text("Mine")

    edit("Your page", "Mine again", lambda: service.edit_page(page_id, text="Theirs again"))
    press(page, "Keep both, as two pages")
    expect(page.get_by_role("article")).to_contain_text("Mine again")
    assert [text for _, text in texts(service)] == ["Theirs again", "Mine again"]

    edit("Your page", "Rescued", lambda: service.delete_page(service.pages()[1].id))
    press(page, "Save it as a new page")
    expect(page.get_by_role("article")).to_contain_text("Rescued")
    assert [(p.text, p.kept_back) for p in service.pages()] == [("Theirs again", True), ("Rescued", True)]
