"""Living in a Book of many years: on the page, by keyboard on a phone, and in print."""

import io
import re
from datetime import date

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from samples import photo, voice
from world import LETTER, PAGE

from shared.testing.browser import serious_axe_findings

from .sample import LAST_PAGE, POEM, fill, seaside
from .windows import check_focus, check_looks, in_desktop, open_at, press, see, turn_to, upload

pytestmark = pytest.mark.browser


def test_an_empty_week_and_an_earlier_year_invite_a_page(chromium, backend, profile, service):
    service.write_page("", "The very last week", day=date(2020, 12, 31))
    service.draft("", "Today's draft")
    with in_desktop(chromium, backend, profile, timezone_id="Pacific/Honolulu") as window:
        page, leaf = window.page, window.page.get_by_role("article")
        open_at(page, "Book")
        press(page, "‹ 2020")
        see(page, "1 of 53 weeks written")
        expect(leaf).to_contain_text("The very last week")
        press(page, "Write week 10, beginning 2 March")
        page.get_by_label("Your page").fill(POEM)
        upload(
            page, us=("image/png", photo(kind="PNG")), song=("audio/wav", voice()), notes=("text/plain", b"?")
        )
        expect(page.get_by_role("button", name="Remove notes")).to_be_visible()
        press(page, "Add to my Book")
        see(page, "notes: That file is not a photo")
        press(page, "Remove notes")
        press(page, "Add to my Book")
        expect(leaf).to_contain_text("8 March 2020")
        assert POEM in leaf.inner_text()
        expect(leaf.get_by_role("img")).to_have_js_property("naturalWidth", 64)
        press(page, "Play the voice note")
        expect(leaf.locator("audio")).to_have_js_property("duration", 0.5)
        press(page, "Edit")
        press(page, "Remove Photo 1")
        press(page, "Save")
        see(page, "Your changes are saved.")
        assert [file.is_photo for file in service.pages()[0].files] == [False]

        press(page, "‹ 2019")
        press(page, "Write a page for 2019")
        expect(page.get_by_label("Its day")).to_have_value("2019-12-31")


def test_a_page_is_found_and_turned_and_the_place_is_kept(page, service):
    fill(service, 150, lambda number: seaside(0, (60, 32)))
    service.write_page("Lisbon", "Rain, and Mia’s café.", day=date(2012, 12, 31))
    service.write_page("New Year", PAGE, day=date(2013, 1, 1))
    leaf = page.get_by_role("article")
    open_at(page, "Book")
    page.get_by_label("Search your pages").fill("CAFE rain")
    see(page, "1 page found")
    page.get_by_role("list", name="Pages found").get_by_role("button").click()
    check_focus(page, "Lisbon")
    expect(page.get_by_role("button", name="Previous")).to_be_disabled()
    press(page, "Next")
    expect(leaf).to_contain_text("1 January 2013")
    press(page, "Previous")
    expect(leaf).to_contain_text("Lisbon")
    check_focus(page, "Previous")

    turn_to(page, "Letters")
    turn_to(page, "Book")
    press(page, "Chat")
    press(page, "Psychopomp")
    expect(leaf).to_contain_text("Lisbon")
    expect(page.get_by_label("Search your pages")).to_have_value("CAFE rain")
    service.edit_page(service.pages()[0].id, text="Changed from a chat")
    expect(leaf).to_contain_text("Changed from a chat")
    see(page, "No page has all of those words")


def test_on_a_phone_the_keyboard_alone_does_it_all_and_the_focus_stays_in_view(page, service):
    page.set_viewport_size({"width": 360, "height": 640})
    service.write_page("Older", "\n".join([LAST_PAGE] * 3))
    service.write_page("Newer", PAGE)
    service.seal("Sam", LETTER)
    keys = page.keyboard

    def choose(name, then):
        page.get_by_role("button", name=name).press("Enter")
        check_focus(page, then)

    open_at(page, "Watch")
    page.get_by_role("tab", selected=True).press("ArrowRight")
    see(page, "weeks written")
    check_looks(page)
    page.get_by_role("button", name="Newer").press("ArrowDown")
    check_focus(page, "Older")
    keys.press("Enter")
    expect(page.get_by_role("heading", name="Older")).to_be_focused()
    check_focus(page, "Older")
    check_looks(page)
    choose("Contents", then="Older")
    keys.press("Enter")
    choose("Keep it back", then="Share it again")
    choose("Edit", then="")
    check_looks(page)
    choose("Cancel", then="Older")
    choose("Delete", then="Keep it")
    choose("Delete it", then="Newer")

    turn_to(page, "Letters")
    choose("Withdraw the letter to Sam", then="Keep it")
    choose("Withdraw it", then="Is there something to say?")
    choose("Write a letter", then="")
    keys.type("Mia\n\n" + LETTER)
    choose("Seal the letter", then="Keep writing")
    keys.press("Escape")
    check_focus(page, "Seal the letter")
    keys.press("Enter")
    choose("Seal it", then="Your sealed letters")


def test_the_books_file_is_legible_and_its_printed_numbers_are_right(chromium, packages, fresh):
    days = [date(2019 + number // 3, 12, 29 + number % 3) for number in range(6)]
    for number, day in enumerate(days, 1):
        text = "\n".join([LAST_PAGE] * (9 if number == 2 else 1))
        fresh.service.write_page(f"Title {number}.", text, day=day, files=[seaside(number, (300, 160))])
    with chromium.new_page(viewport={"width": 360, "height": 640}) as page:
        page.set_content(fresh.service.book().html)
        expect(page.get_by_role("img").first).to_have_js_property("naturalWidth", 300)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            assert serious_axe_findings(page, packages, "html") == []
        pdf = PdfReader(io.BytesIO(page.pdf(format="A4")))
    sheets = [sheet.extract_text(extraction_mode="layout") for sheet in pdf.pages]
    contents = [sheet for sheet in sheets if sheet.count("Title") > 1]
    listed = dict(re.findall(r"(Title \d\.)\s*(\d+)", "".join(contents)))
    printed = {
        title: sheet.split()[-1]
        for sheet in sheets
        if sheet not in contents
        for title in listed
        if title in sheet
    }
    assert listed == printed
    assert list(listed.values()) == ["1", "2", "3", "4", "5", "6"]
    assert any(sheet.split()[-1] == "2a" for sheet in sheets)
