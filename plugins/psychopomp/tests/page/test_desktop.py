"""The unmodified Desktop module, under real React and a stand-in for the SDK, against ``hermes serve``."""

import pytest
from playwright.sync_api import expect
from world import ADA, LEO, LETTER, PAGE

from . import journey
from .sample import receive
from .windows import check_looks, clipboard, losing_answers, open_at, press, see, turn_to

pytestmark = pytest.mark.browser
each_desktop = pytest.mark.parametrize("is_newer", [True, False], ids=["newer", "older"])


def show_cards(page, *ids, streaming=False):
    cards = [
        {"name": "psychopomp-page", "attrs": {"id": id} if id else {}, "streaming": streaming} for id in ids
    ]
    page.evaluate("cards => app.directives.set(cards)", cards)


@each_desktop
def test_from_first_run_through_the_rehearsal(page, profile, service):
    def send_here(command):
        service.enrol(ADA, "Ada")
        receive(service, ADA, command)

    press(page, "Psychopomp")
    journey.set_up(page, send_here, lambda code: receive(service, LEO, code))
    journey.write_first_page(page, "Write it myself")
    journey.seal_letter(page, profile)
    journey.rehearse(page, skip=True)
    journey.keep_watch(page)
    see(page, "Nobody is keeping watch, because no gateway is running")


@each_desktop
def test_writing_with_hermes_opens_a_chat(page, is_newer):
    press(page, "Psychopomp")
    press(page, "Write with Hermes")
    if is_newer:
        expect(page.get_by_label("Message")).to_have_value("Let's write my page.")
        expect(page.get_by_label("Message")).to_be_focused()
    else:
        see(page, "is on your clipboard")
        assert clipboard(page, "write") == "Let's write my page."


@each_desktop
def test_a_card_adds_its_page_once(page, service):
    draft = service.draft("The lighthouse", PAGE)
    show_cards(page, draft.id, draft.id)
    add = page.get_by_role("button", name="Add to my Book")
    expect(add).to_have_count(2)
    see(page, PAGE)
    check_looks(page)
    assert service.pages() == []
    add.first.click()
    expect(add).to_have_count(1)
    add.click()
    expect(page.get_by_text("This page is in your Book.")).to_have_count(2)
    assert [kept.id for kept in service.pages()] == [draft.id]
    press(page.get_by_role("article").first, "Open Psychopomp")
    see(page, "Your Book has 1 page")


def test_a_card_trusts_nothing_that_the_model_wrote(page):
    show_cards(page, None, streaming=True)
    see(page, "Hermes is writing your page")
    show_cards(page, None, "../status", "x?profile=default", "0badc0de")
    expect(page.get_by_role("alert")).to_contain_text(["names no page"] * 3 + ["no such page"])


def test_a_letter_survives_a_refusal_a_visit_elsewhere_and_a_lost_answer(window, page, profile, service):
    open_at(page, "Letters")
    press(page, "Write a letter")
    page.get_by_label("Your letter").fill(LETTER)
    press(page, "Seal the letter")
    see(page, "The recipient's name is empty")
    page.get_by_label("To", exact=True).fill("Mia")
    expect(page.get_by_text("The recipient's name is empty")).to_have_count(0)

    page.evaluate("app.profile.set('default')")
    see(page, "0 of 6 done")
    turn_to(page, "Letters")
    see(page, "Is there something to say?")
    press(page, "Chat")
    page.evaluate("name => app.profile.set(name)", profile.path.name)
    press(page, "Psychopomp")
    press(page, "Seal the letter")

    with losing_answers(window, "**/letters?*"):
        press(page, "Seal it")
        see(page.get_by_role("alertdialog"), "Hermes did not answer")
    expect(page.get_by_label("Your letter")).to_have_value(LETTER)
    press(page, "Seal it")
    see(page, "Your letter to Mia is sealed.")
    assert len(service.status().envelopes) == 1
