"""What a hurried hand, a reload or a printer does to the page."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from samples import photo
from world import LEO, PAGE, prepare

from .windows import check_looks, in_dashboard, press, see, service_of, step, turn_to, upload

pytestmark = pytest.mark.browser


def test_slips(chromium, dashboard, profile):
    prepare(profile.data_dir("psychopomp"), LEO, days=0)
    service = service_of(profile)
    service.write_page("Łódź", "With Søren.")
    service.seal("Mia", "Words.", channel=LEO.identity)
    with service.profile.writing() as (watch, _):
        watch.witnesses[0].chat.failure = "the chat does not accept my messages"
    profile.set("plugins.entries.psychopomp.settings.silence_days", 0)
    with in_dashboard(chromium, dashboard.backend, profile) as window:
        page = window.page
        see(page, "a setting cannot be read")
        expect(step(page, "Leo").get_by_role("button", name="Send my witnesses a test")).to_be_visible()
        press(page, "Save the settings")
        expect(page.get_by_text("a setting cannot be read")).to_have_count(0)

        turn_to(page, "Letters")
        see(page, "That address belongs to “Leo”")
        page.get_by_label("Mia reads").select_option("Arabic")
        see(page, "greet them in Arabic")
        press(page, "Ask for their chat")
        see(page, "PSY-JOIN")
        check_looks(page)
        press(page, "Agree to this address")
        press(page, "Yes, use it")
        see(page, "The letter has its address")

        turn_to(page, "Book")
        press(page, "Preview the Book")
        expect(page.get_by_role("button", name="Print")).to_be_visible()
        sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
        assert len(sheets) == 4 and PAGE in " ".join(sheets) and "Witnesses" not in " ".join(sheets)
        press(page, "Back to my pages")

        page.get_by_role("button", name="Keep it back").dblclick(delay=400)
        see(page, "Share it again")
        assert sum(written.kept_back for written in service.pages()) == 1

        press(page, "Write a page")
        page.get_by_label("Your page").fill("Half")
        upload(page, **{"pier.jpg": ("image/jpeg", photo())})
        see(page, "pier.jpg")
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        see(page, "The reload dropped pier.jpg")
    assert [[match.page.title for match in service.search(word)] for word in ("lodz", "soren")] == [
        ["Łódź"]
    ] * 2
