"""The tab in Hermes's real web dashboard."""

import re

import httpx
import pytest
from playwright.sync_api import expect
from world import LETTER, PAGE

from shared.testing.telegram import OWNER
from shared.testing.telegram import STRANGER as LEO

from . import journey
from .kits import make_a_kit
from .sample import live_a_year
from .windows import (
    check_looks,
    clipboard,
    forgive,
    in_dashboard,
    press,
    see,
    service_of,
    step,
    turn_to,
)

pytestmark = pytest.mark.browser
ASSURANCES = re.compile("Hermes is keeping watch|Everything is in place|nothing but live")


@pytest.fixture
def backend(dashboard):
    return dashboard.backend


def test_from_first_run_with_a_real_gateway_that_then_stops(chromium, backend, web_stage, tmp_path):
    home, telegram = web_stage.home, web_stage.telegram
    with in_dashboard(chromium, backend, home) as window:
        page = window.page
        expect(page.get_by_role("link", name="Psychopomp")).to_be_attached()
        no_gateway = page.get_by_role("alert").filter(has_text="hermes gateway")
        expect(no_gateway).to_have_count(1)
        with home.gateway():
            expect(no_gateway).to_have_count(0)
            journey.set_up(page, telegram.ask, lambda code: telegram.ask(code, LEO))
            press(page, "Send me a test")
            expect(step(page, "where to reach you")).to_contain_text("arrived")
            _change_the_settings(page, home, telegram)
            journey.write_first_page(page, "Write a page")
            journey.seal_letter(page, home)
            journey.rehearse(page, skip=False)
            journey.keep_watch(page)
            see(page, "Hermes is keeping watch, and will check in after 21 days")
            make_a_kit(page, telegram, tmp_path)
            see(page, "Everything is in place")
            _test_a_witness_who_answers_and_then_blocks_the_bot(page, telegram)

        see(page, "Nobody is keeping watch")
        page.reload()
        turn_to(page, "Watch")
        press(page, "Rest the watch")
        press(page, "Let it rest")
        press(page, "Keep watch")
        see(page, "Nobody is keeping watch")
        expect(page.locator(".pp-watching")).to_have_count(0)
        expect(page.get_by_text(ASSURANCES)).to_have_count(0)
    assert not [sent for sent in telegram.sent if "Check-in" in sent.text or sent.chat_id == 77]
    assert not [secret for secret in (LETTER, PAGE) if secret in home.log() + repr(web_stage.model.prompts)]


def _change_the_settings(page, home, telegram):
    page.get_by_label("Your name").fill("Ada L.")
    page.get_by_label("Days of silence").fill("0")
    press(page, "Save the settings")
    see(page, "a whole number from 1 to 3650")
    page.get_by_label("Days of silence").fill("21")
    page.get_by_label("Grace hours").fill("48")
    press(page, "Save the settings")
    see(page, "Your settings are saved")
    saved = home.config["plugins"]["entries"]["psychopomp"]["settings"]
    assert saved == {"owner_name": "Ada L.", "silence_days": 21, "grace_hours": 48, "weekly_page": False}
    telegram.wait_for_message(OWNER, "shortened from 30 to 21")
    expect(step(page, "where to reach you")).to_contain_text("has not been answered")


def _test_a_witness_who_answers_and_then_blocks_the_bot(page, telegram):
    turn_to(page, "Witnesses")
    row = page.get_by_role("list", name="Witnesses")
    press(page, "Send my witnesses a test")
    press(page, "Send it")
    expect(row).to_contain_text("arrived")
    telegram.ask("OK", LEO)
    expect(row).to_contain_text("was answered")
    telegram.blocked_chats.add(LEO.id)
    press(page, "Send my witnesses a test")
    press(page, "Send it")
    expect(row.locator(".pp-fails")).to_contain_text("Leo")


def test_words_outlive_a_restart_and_its_new_token(chromium, dashboard, profile):
    with in_dashboard(chromium, dashboard.backend, profile) as window:
        page, service = window.page, service_of(profile)
        press(page, "Write a page")
        page.get_by_label("Your page").fill(PAGE)
        turn_to(page, "Letters")
        press(page, "Write a letter")
        page.get_by_label("To", exact=True).fill("Mia")
        page.get_by_label("Your letter").fill(LETTER)

        dashboard.stop()
        see(page, "This page cannot tell how the watch stands")
        press(page, "Seal the letter")
        press(page, "Copy my words")
        assert clipboard(page, "quince") == LETTER
        assert LETTER not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        dashboard.start()

        press(page, "Seal the letter")
        press(page, "Seal it")
        see(page, "Your letter to Mia is sealed.")
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        turn_to(page, "Book")
        press(page, "Add to my Book")
        see(page, "The page is in your Book.")
        assert ([p.text for p in service.pages()], len(service.status().envelopes)) == ([PAGE], 1)
        assert PAGE not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        forgive(window, "ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "401")


def test_the_routes_need_the_session_token(backend):
    assert httpx.get(f"{backend.url}/api/plugins/psychopomp/status", trust_env=False).status_code == 401


def test_the_tab_follows_the_dashboards_profile(chromium, backend, profile):
    service_of(profile).write_page("", "Only in this profile")
    with in_dashboard(chromium, backend, profile) as window:
        page = window.page
        see(page, "Your Book has 1 page")
        page.get_by_role("link", name="Keys").click()
        expect(page.get_by_role("tablist", name="Psychopomp")).to_have_count(0)
        asked = []
        page.on(
            "request", lambda request: "/plugins/psychopomp/" in request.url and asked.append(request.url)
        )
        page.get_by_role("link", name="Psychopomp").click()
        turn_to(page, "Book")
        see(page, "Only in this profile")
        assert {url.partition("?")[2] for url in asked} == {f"profile={profile.path.name}"}

        page.locator("button[role=combobox]").click()
        with page.expect_request(
            lambda request: "/psychopomp/status" in request.url and profile.path.name not in request.url
        ):
            page.get_by_role("option", name="default").click()
        turn_to(page, "Book")
        see(page, "weeks written")
        expect(page.get_by_text("Only in this profile")).to_have_count(0)


def test_closing_the_window_on_an_unsealed_letter_asks_first(chromium, backend, profile):
    with in_dashboard(chromium, backend, profile) as window:
        page = window.page
        turn_to(page, "Letters")
        press(page, "Write a letter")
        page.get_by_label("Your letter").fill(LETTER)
        with page.expect_event("dialog") as asked:
            page.close(run_before_unload=True)
        assert asked.value.type == "beforeunload"
        asked.value.dismiss()
        expect(page.get_by_label("Your letter")).to_have_value(LETTER)


@pytest.mark.parametrize(("theme", "width"), [("nous-blue", 360), ("default", 1920)])
def test_every_chapter_is_legible_and_fits(chromium, backend, profile, theme, width):
    backend.home.set("dashboard.theme", theme)
    live_a_year(profile)
    with in_dashboard(chromium, backend, profile, viewport={"width": width, "height": 800}) as window:
        page = window.page
        journey.leaf_through(page)
        turn_to(page, "Book")
        page.get_by_role("list", name="Contents").get_by_role("button").first.click()
        expect(page.get_by_role("article").get_by_role("img")).to_have_js_property("naturalWidth", 1200)
        check_looks(page)
        press(page, "Edit")
        check_looks(page)
        turn_to(page, "Letters")
        press(page, "Write a letter")
        page.get_by_label("Their chat").fill("Leo")
        check_looks(page)
