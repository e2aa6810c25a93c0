"""What the chapters do in either host. They run in the stand-in for Desktop, which is the quicker."""

import re

import pytest
from playwright.sync_api import expect
from samples import photo, voice
from world import ADA, LEO, LETTER, NOOR, PAGE

from hermes_psychopomp._shared.privacy.markers import CODE

from . import journey
from .sample import keep_watch, live_a_year, receive
from .windows import check_looks, forgive, open_at, press, see, turn_to, upload

pytestmark = pytest.mark.browser
STATUS = re.compile("/status")
MARKUP = '<img src=x onerror="alert(1)"> **שלום** 你好 ' + "w" * 120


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
    expect(page.get_by_role("list", name="Witnesses")).to_contain_text("test")
    with service.profile.reading() as (watch, _):
        assert [parcel.address for parcel in watch.state.outbox] == [LEO.identity]
    turn_to(page, "Watch")
    press(page, "Forget telegram:42")
    press(page, "Forget this chat")
    expect(page.get_by_role("button", name="Forget telegram:42")).to_have_count(0)
    page.get_by_text("What has happened").click()
    see(page, "You removed the chat telegram:42.")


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
    see(page, "Hermes had asked Leo about you")
    press(page, "Rehearse it in 20 seconds")
    press(page, "Skip ahead")
    press(page, "Type the code for me")
    press(page, "Send")
    see(page, "reply STOP before then")
    press(page, "Let time pass")
    press(page, "Close the rehearsal")
    check_looks(page)
    assert service.status().watch.phase == "asking"
    turn_to(page, "Witnesses")
    see(page.get_by_role("tabpanel"), "I am here")
    expect(page.get_by_role("button", name="Send my witnesses a test")).to_have_count(0)
    press(page, "I am here")
    see(page, "The count has begun afresh")
    turn_to(page, "Watch")
    press(page, "Rest the watch")
    press(page, "Let it rest")
    see(page, "The watch is resting")


def test_loading_and_failing_say_what_is_happening(window, page, profile):
    held = []
    page.route(STATUS, lambda route: held.append(route))
    press(page, "Psychopomp")
    see(page, "Opening your Book")
    while not held:
        page.wait_for_timeout(20)
    held[0].fulfill(status=404, json={"detail": "Plugin not found"})
    see(page, "hermes plugins enable psychopomp")
    check_looks(page)
    page.route(STATUS, lambda route: route.fulfill(json={"ok": True, "api_version": 2}))
    press(page, "Try again")
    see(page, "different versions")
    profile.set("plugins.entries.psychopomp.settings.silence_days", "soon")
    page.unroute(STATUS)
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("silence_days")
    profile.set("plugins.entries.psychopomp.settings.silence_days", 45)
    see(page, "45 days go by")
    forgive(window, "404")


def test_what_people_write_stays_text_even_at_360_pixels(page, profile, service):
    page.set_viewport_size({"width": 360, "height": 740})
    profile.set("plugins.entries.psychopomp.settings.owner_name", MARKUP)
    service.write_page(MARKUP, MARKUP)
    service.seal(MARKUP, LETTER, subject=MARKUP)
    service.invite(MARKUP, owner_name=MARKUP)
    press(page, "Psychopomp")
    for chapter in ("Watch", "Book", "Letters", "Witnesses", "Rehearsal"):
        turn_to(page, chapter)
        if chapter == "Rehearsal":
            press(page, "Rehearse it in 20 seconds")
            press(page, "Skip ahead")
        see(page.get_by_role("tabpanel"), MARKUP)
        expect(page.locator(".pp img")).to_have_count(0)
        check_looks(page)


def test_each_invitation_stays_for_as_long_as_it_works(page, service):
    open_at(page, "Witnesses")
    page.get_by_label("Your witness’s name").fill("Leo")
    press(page, "Invite")
    expect(page.get_by_role("tabpanel").get_by_role("alert")).to_contain_text("name")
    page.get_by_label("Your own name").fill("Ada")
    press(page, "Invite")
    leo, maria = (page.get_by_role("region", name=f"Invitation for {name}") for name in ("Leo", "Maria"))
    expect(leo).to_contain_text("Ada")
    expect(page.get_by_label("Your witness’s name")).to_have_value("")
    page.get_by_label("Your witness’s name").fill("Maria")
    press(page, "Invite")
    expect(maria).to_be_visible()
    expect(leo).to_be_visible()
    service.invite("Leo")  # From a chat, or another tab.
    expect(leo).to_have_count(0)
    expect(maria).to_be_visible()


def test_a_letter_is_checked_as_it_is_typed_and_takes_a_day_and_files(page, service):
    keep_watch(service)
    open_at(page, "Letters")
    press(page, "Write a letter")
    page.get_by_label("To", exact=True).fill("Leo")
    page.get_by_label("Your letter").fill("x" * 100_003)
    see(page, "too long by 3")
    page.get_by_label("Your letter").fill(LETTER)
    page.get_by_label("Their chat").fill("telegarm:77")
    expect(page.locator(".pp-route.pp-fails")).to_contain_text("telegram")
    page.get_by_label("Their chat").fill("leo")
    day = page.get_by_label("Not before this day")
    day.press_sequentially("05")
    press(page, "Seal the letter")
    expect(day).to_be_focused()  # Half a date is not taken for none.
    day.fill("2099-05-03")
    expect(page.locator(".pp-route")).to_contain_text("3 May 2099")
    upload(page, us=("image/jpeg", photo()), song=("audio/wav", voice()))
    see(page, "song")
    press(page, "Seal the letter")
    press(page, "Seal it")
    envelopes = page.get_by_role("list", name="Envelopes")
    for text in ("For 3 May 2099", "With 2 files", "It will go to Leo"):
        expect(envelopes).to_contain_text(text)
    service.remove_witness("Leo")
    expect(page.get_by_role("alert").filter(has_text="Leo")).to_have_count(1)


def test_the_rehearsal_answers_as_the_real_watch_would(page, profile, service):
    profile.set("plugins.entries.psychopomp.settings.grace_hours", 24)
    keep_watch(service)
    receive(service, NOOR, CODE.search(service.invite("Noor").message)[0])
    open_at(page, "Rehearsal")
    press(page, "Rehearse it in 20 seconds")
    press(page, "Skip ahead")
    log, answer = page.get_by_role("log"), page.get_by_label("The code")
    see(page, "Now you are Leo")
    [code] = [match[0] for match in CODE.finditer(log.inner_text())]
    for words, follows in ((code, "Hermes waits 24 hours"), ("NO! STOP!", "held"), ("FINE", "begins again")):
        answer.fill(words)
        answer.press("Enter")
        see(page, follows)
    expect(log).not_to_contain_text("Your Book")
    assert next(step for step in service.status().checklist if step.id == "rehearse").done


def test_taking_back_what_is_in_a_kit_says_which_copies_hold_it(page, service, tmp_path):
    with service.acting() as (watch, _):
        watch.state.name = "Ada"
    service.write_page("", PAGE), service.seal("Mia", "Goodbye.")
    open_at(page, "Watch")
    see(page, "There is no kit yet")
    service.make_kit(tmp_path, 3, 2)
    see(page, "Your kit is up to date")
    for chapter, button in [("Letters", "Withdraw"), ("Book", "Delete"), ("Book", "Keep it back")]:
        turn_to(page, chapter)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("alertdialog")).to_contain_text(
            f"can still be read in the kit saved in {tmp_path}"
        )
        page.keyboard.press("Escape")


def test_every_chapter_is_legible_in_the_dark(page, profile):
    page.emulate_media(color_scheme="dark")
    live_a_year(profile)
    press(page, "Psychopomp")
    journey.leaf_through(page)
