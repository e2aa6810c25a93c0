"""What the chapters do in either host. They run in the stand-in for Desktop, which is the quicker."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from world import ADA, LEO, LETTER, PAGE

from hermes_psychopomp._shared.confidential import CODE

from . import journey
from .sample import keep_watch, live_a_year, receive
from .windows import check_looks, in_desktop, press, see, service_of, turn_to

pytestmark = pytest.mark.browser
MARKUP = '<img src=x onerror="alert(1)"> **שלום** 你好 ' + "w" * 120


def open_at(page, chapter):
    press(page, "Psychopomp")
    turn_to(page, chapter)


def test_a_page_is_edited_kept_back_and_deleted(page, service):
    service.write_page("Shared", "For everyone")
    service.write_page("Mine", "A first thought")
    open_at(page, "Book")
    press(page, "Edit")
    page.get_by_label("Your page").fill("A second thought")
    press(page, "Save")
    expect(page.get_by_role("article")).to_contain_text("A second thought")
    press(page, "Keep it back")
    expect(page.get_by_role("article")).to_contain_text("Kept back")

    press(page, "Preview the Book")
    book = page.frame_locator("iframe")
    book.get_by_role("link", name="Shared").click()
    expect(book.get_by_text("For everyone")).to_be_in_viewport()
    expect(book.get_by_text("Mine")).to_have_count(0)
    check_looks(page)
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == service.book().name
    assert download.value.path().read_text(encoding="utf-8") == service.book().html

    press(page, "Back to my pages")
    press(page, "Delete")
    page.keyboard.press("Enter")  # The safe answer has the focus.
    expect(page.get_by_role("button", name="Delete")).to_be_focused()
    assert len(service.pages()) == 2
    press(page, "Delete")
    press(page, "Delete it")
    expect(page.get_by_role("article")).to_contain_text("For everyone")
    assert [kept.title for kept in service.pages()] == ["Shared"]


def test_a_draft_is_added_from_the_book_and_stays_open(page, service):
    service.draft("", "An earlier draft")
    wanted = service.draft("", "The latest draft")
    open_at(page, "Book")
    see(page, "The latest draft")
    press(page, "Add to my Book")
    see(page, "The page is in your Book.")
    expect(page.get_by_role("article")).to_contain_text("The latest draft")
    assert [kept.id for kept in service.pages()] == [wanted.id]


def test_cancelling_asks_before_it_throws_words_away(page):
    open_at(page, "Book")
    press(page, "Write it myself")
    page.get_by_label("Your page").fill(PAGE)
    press(page, "Cancel")
    press(page, "Keep writing")
    expect(page.get_by_label("Your page")).to_have_value(PAGE)
    press(page, "Cancel")
    press(page, "Discard it")
    press(page, "Write it myself")
    expect(page.get_by_label("Your page")).to_have_value("")


def test_a_witness_is_invited_again_and_tested_and_a_chat_is_forgotten(page, service):
    service.enrol(ADA, "Ada")
    service.invite("Leo")
    open_at(page, "Witnesses")
    press(page, "Invite again: Leo")
    receive(service, LEO, CODE.search(page.get_by_role("blockquote").inner_text())[0])
    press(page, "Send my witnesses a test")
    press(page, "Send it")
    see(page, "A test is waiting")
    with service.profile.reading() as (watch, _):
        assert [parcel.address for parcel in watch.state.outbox] == [LEO.identity]
    turn_to(page, "Watch")
    press(page, "Forget telegram:42")
    press(page, "Forget this chat")
    see(page, "From your phone")
    page.get_by_text("What has happened").click()
    see(page, "You removed the chat telegram:42.")


def test_a_year_of_53_weeks_shows_them_all(chromium, backend, profile):
    service_of(profile, datetime(2021, 1, 2, tzinfo=UTC).timestamp).write_page("", "The very last week")
    with in_desktop(chromium, backend, profile, timezone_id="Pacific/Honolulu") as window:
        page = window.page
        open_at(page, "Book")
        press(page, "‹ 2020")
        see(page, "1 of 53 weeks written")
        expect(page.locator(".pp-week")).to_have_count(53)
        press(page.get_by_role("listitem").filter(has_text="December"), "Week 53, beginning 28 December")
        see(page, "The very last week")


def test_a_letter_is_withdrawn_and_a_witness_removed(page, service):
    keep_watch(service)
    service.seal("Mia", LETTER)
    open_at(page, "Letters")
    press(page, "Withdraw the letter to Mia")
    press(page, "Withdraw it")
    see(page, "The letter is withdrawn.")
    turn_to(page, "Witnesses")
    press(page, "Remove Leo")
    press(page, "Remove them")
    see(page, "The watch is resting")
    assert service.status().envelopes == service.status().witnesses == ()


def test_only_a_deliberate_act_stops_the_watch_from_asking(page, service):
    keep_watch(service, silent_days=39)
    open_at(page, "Rehearsal")
    see(page, "Hermes is asking Leo about you")
    press(page, "Rehearse it in 20 seconds")
    press(page, "Skip ahead")
    press(page, "Type it for me")
    press(page, "Send the code")
    press(page, "Close the rehearsal")
    check_looks(page)
    assert service.status().watch.phase == "asking"
    press(page, "I am here")
    see(page, "Hermes is keeping watch")
    turn_to(page, "Watch")
    press(page, "Rest the watch")
    press(page, "Let it rest")
    see(page, "The watch is resting: nothing will be carried until you start it.")


def test_an_unsealed_letter_survives_a_refusal_an_outage_and_a_visit_elsewhere(
    window, page, profile, service
):
    open_at(page, "Letters")
    press(page, "Write a letter")
    page.get_by_label("Your letter").fill(LETTER)
    press(page, "Seal the letter")
    see(page, "The recipient's name is empty")
    page.get_by_label("To", exact=True).fill("Mia")

    page.evaluate("app.profile.set('default')")
    see(page, "Five small steps")
    turn_to(page, "Letters")
    see(page, "Is there something to say?")
    press(page, "Chat")
    page.evaluate("name => app.profile.set(name)", profile.path.name)
    open_at(page, "Letters")
    press(page, "Seal the letter")
    see(page, "Once it is sealed")

    page.route("**/api/**", lambda route: route.abort())
    press(page, "Seal it")
    see(page.get_by_role("alertdialog"), "Hermes did not answer")
    expect(page.get_by_label("Your letter")).to_have_value(LETTER)
    page.unroute("**/api/**")
    press(page, "Seal it")
    see(page, "Your letter to Mia is sealed.")
    assert len(service.status().envelopes) == 1
    window.faults[:] = [fault for fault in window.faults if "ERR_FAILED" not in fault]


def test_loading_and_failing_say_what_is_happening(window, page, profile):
    held = []
    page.route("**/status?*", lambda route: held.append(route))
    press(page, "Psychopomp")
    see(page, "Opening your Book")
    while not held:
        page.wait_for_timeout(20)
    held[0].fulfill(status=404, json={"detail": "Plugin not found"})
    see(page, "hermes plugins enable psychopomp")
    check_looks(page)
    page.route("**/status?*", lambda route: route.fulfill(json={"ok": True, "api_version": 2}))
    press(page, "Try again")
    see(page, "different versions")
    profile.set("plugins.entries.psychopomp.settings.silence_days", "soon")
    page.unroute("**/status?*")
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("silence_days")
    profile.set("plugins.entries.psychopomp.settings.silence_days", 45)
    see(page, "45 days go by")
    window.faults[:] = [fault for fault in window.faults if "404" not in fault]


def test_what_people_write_stays_text_even_at_360_pixels(page, profile, service):
    page.set_viewport_size({"width": 360, "height": 740})
    profile.set("plugins.entries.psychopomp.settings.owner_name", MARKUP)
    service.write_page(MARKUP, MARKUP)
    service.seal(MARKUP, LETTER, subject=MARKUP)
    service.invite(MARKUP)
    press(page, "Psychopomp")
    for chapter in ("Watch", "Book", "Letters", "Witnesses", "Rehearsal"):
        turn_to(page, chapter)
        if chapter == "Rehearsal":
            press(page, "Rehearse it in 20 seconds")
            press(page, "Skip ahead")
        see(page.get_by_role("tabpanel"), MARKUP)
        expect(page.locator(".pp img")).to_have_count(0)
        check_looks(page)


def test_the_keyboard_alone_reads_the_book_and_seals_a_letter(page, service):
    service.write_page("", "The older page")
    service.write_page("", "The newer page")
    keys = page.keyboard

    def tab_to(name):
        for _ in range(12):
            keys.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(name):
                return
        pytest.fail(f"Tab does not reach {name}")

    press(page, "Psychopomp")
    see(page, "Five small steps")
    tab_to("Watch")
    keys.press("ArrowRight")
    see(page, "The newer page")
    tab_to("Week")
    keys.press("ArrowDown")
    see(page, "The older page")
    page.get_by_role("tab", selected=True).press("ArrowRight")
    tab_to("Write a letter")
    keys.press("Enter")
    keys.type("Mia")
    keys.press("Tab")
    keys.press("Tab")
    keys.type(LETTER)
    tab_to("Seal the letter")
    keys.press("Enter")
    see(page, "Once it is sealed")
    keys.press("Escape")
    expect(page.get_by_role("button", name="Seal the letter")).to_be_focused()
    keys.press("Enter")
    see(page, "Once it is sealed")
    tab_to("Seal it")
    keys.press("Enter")
    see(page, "Your letter to Mia is sealed.")


def test_every_chapter_is_legible_in_the_dark(page, profile):
    page.emulate_media(color_scheme="dark")
    live_a_year(profile)
    press(page, "Psychopomp")
    journey.leaf_through(page)
