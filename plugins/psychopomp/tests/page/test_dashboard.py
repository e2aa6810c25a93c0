"""The tab in Hermes's real web dashboard."""

import httpx
import pytest
from playwright.sync_api import expect
from world import LETTER, PAGE

from shared.testing.dashboard import run_backend
from shared.testing.telegram import STRANGER as LEO

from . import journey
from .sample import live_a_year
from .windows import in_dashboard, press, see, service_of, turn_to

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def backend(web_stage):
    return web_stage.open(run_backend(web_stage.home, "dashboard"))


def test_from_first_run_through_the_rehearsal_with_a_real_gateway(chromium, backend, web_stage):
    home, telegram = web_stage.home, web_stage.telegram
    with home.gateway(), in_dashboard(chromium, backend, home) as window:
        page = window.page
        expect(page.get_by_role("link", name="Psychopomp")).to_be_attached()
        journey.set_up(page, telegram.ask, lambda code: telegram.ask(code, LEO))
        press(page, "Send me a test")
        journey.write_first_page(page, "Write a page")
        journey.seal_letter(page, home)
        journey.rehearse(page, skip=False)
        journey.keep_watch(page)
        assert any("This is a test" in sent.text for sent in telegram.sent)
    assert not [sent for sent in telegram.sent if "Check-in" in sent.text or sent.chat_id == 77]
    assert not [secret for secret in (LETTER, PAGE) if secret in home.log() + repr(web_stage.model.prompts)]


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

        page.get_by_role("combobox").click()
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
        journey.leaf_through(window.page)
