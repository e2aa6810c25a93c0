"""What a new owner does on the page, which is the same in every host."""

import re

from playwright.sync_api import expect
from world import LETTER, PAGE, files_holding

from hermes_psychopomp._shared.privacy.markers import CODE, CONFIDENTIAL_WINDOW

from .windows import check_focus, check_looks, clipboard, press, see, service_of, step, turn_to


def is_done(page, title):
    expect(step(page, title).get_by_role("img", name="Done")).to_be_visible()


def set_up(page, send_here, accept):
    """``send_here`` and ``accept`` are what Ada and Leo do on their phones with the copied text."""
    see(page, "0 of 6 done")
    see(page, "The watch is resting")
    expect(page.get_by_role("region", name="How it works").get_by_role("listitem")).to_have_count(5)
    press(page, "Keep watch")
    expect(page.get_by_role("tabpanel").get_by_role("alert")).to_contain_text("You have no witness")
    check_looks(page)

    press(page, "Copy")
    send_here(clipboard(page, "/psychopomp here"))
    is_done(page, "where to reach you")
    expect(page.get_by_role("tabpanel").get_by_role("alert")).to_have_count(0)

    page.get_by_label("Your witness’s name").fill("Leo")
    press(page, "Invite")
    check_focus(page, "Send this to Leo")
    press(page, "Copy the message")
    check_looks(page)
    accept(CODE.search(clipboard(page, "Would you be that person?"))[0])
    is_done(page, "Choose your witness")
    expect(page.get_by_text("PSY-JOIN")).to_have_count(0)


def write_first_page(page, button):
    press(page, button)
    page.get_by_label("Title").fill("The lighthouse")
    page.get_by_label("Your page").fill(PAGE)
    check_looks(page)
    press(page, "Add to my Book")
    expect(page.get_by_role("article")).to_contain_text(PAGE)
    expect(page.locator(".pp-present[data-written=true]")).to_have_count(1)
    press(page, "Back to the checklist")
    check_focus(page, "Rehearse the passage")


def seal_letter(page, profile):
    turn_to(page, "Letters")
    press(page, "Write a letter")
    page.get_by_label("To", exact=True).fill("Mia")
    page.get_by_label("Your letter").fill(LETTER)
    page.get_by_label("Their chat").fill("telegram:77")
    page.get_by_role("checkbox", name="give the letter to my witness").uncheck()
    press(page, "Seal the letter")
    expect(page.get_by_role("alertdialog")).to_contain_text("telegram:77, and to nobody else")
    expect(page.get_by_text(CONFIDENTIAL_WINDOW, exact=True)).to_be_in_viewport()
    check_looks(page)
    page.get_by_role("button", name="Seal it").dblclick()
    expect(page.get_by_role("list", name="Envelopes")).to_contain_text("For Mia")
    assert len(service_of(profile).status().envelopes) == 1
    assert LETTER not in page.content() + page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert files_holding(profile.root, LETTER) == []


def rehearse(page, *, skip):
    turn_to(page, "Watch")
    press(page, "Rehearse it in 20 seconds")
    log = page.get_by_role("log")
    if skip:
        press(page, "Skip ahead")
    else:
        see(log, "Check-in 1 of 3")
        expect(log).not_to_contain_text("The code is")
    see(page, "Now you are Leo")
    expect(page.get_by_role("heading", name=re.compile(r"Day 3[09]"))).to_be_in_viewport()
    expect(log.get_by_role("heading")).to_have_text(["To you", "To you", "To you", "To Leo"])

    page.keyboard.type("PSY-000000\n")
    see(log, "PSY-000000")
    expect(page.get_by_label("The code")).to_have_value("")
    check_looks(page)
    page.get_by_label("The code").fill(CODE.search(log.inner_text())[0].lower())
    press(page, "Send")
    see(log, "reply STOP before then")
    turn_to(page, "Letters")
    turn_to(page, "Rehearsal")
    press(page, "Let time pass")
    notes = log.get_by_role("article")
    expect(notes.filter(has_text="Your Book").filter(has_text="To Leo")).to_have_count(1)
    expect(notes.filter(has_text="Your letter to Mia, still sealed")).to_contain_text("To Mia")
    assert LETTER not in page.content()
    check_looks(page)


def keep_watch(page):
    turn_to(page, "Watch")
    is_done(page, "Rehearse the passage")
    press(page, "Keep watch")
    see(page, "5 of 6 done")


def leaf_through(page):
    """For the sample year."""
    for chapter, text in {
        "Book": "weeks written",
        "Watch": "6 of 6 done",
        "Letters": "For a rainy day",
        "Witnesses": "The people you trust",
        "Rehearsal": "See the whole passage",
    }.items():
        turn_to(page, chapter)
        see(page, text)
        check_looks(page)
