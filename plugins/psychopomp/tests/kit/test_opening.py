"""A relative opens the kit in Chromium, from disk and with no network."""

import io
import re

import pytest
from kit_reader import code_on
from playwright.sync_api import expect
from pypdf import PdfReader
from samples import photo, voice
from world import LETTER, PAGE, World

from hermes_psychopomp.actions.kit import make_kit
from hermes_psychopomp.kit import shares
from hermes_psychopomp.model.attachments import accept
from shared.testing.browser import run_chromium

pytestmark = pytest.mark.browser
MARKUP = '<img src="part:1" onerror="document.title=1"></script>'
WIDTH = "image => image.decode().then(() => image.naturalWidth)"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    service = World(tmp_path_factory.mktemp("data")).set_up().service
    service.write_page("At sea", MARKUP, files=[accept(photo())])
    words = f"Eighteen!\n    {MARKUP}"
    service.seal("Kit <b>", words, day="2099-03-14", files=[accept(photo("red")), accept(voice())])
    return make_kit(service, tmp_path_factory.mktemp("kit"), 3, 2)


@pytest.fixture(scope="module")
def chromium():
    with run_chromium() as browser:
        yield browser


@pytest.fixture
def page(chromium, made):
    with chromium.new_context(offline=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
        page.goto(made.path.as_uri())
        yield page
    assert not faults


def press(place, name):
    place.get_by_role("button", name=name).click()


def unlock(page, made):
    page.fill("#card-1", code_on(made.card_paths[2]).lower().replace("0", "O").replace("ms1", "msl"))
    page.fill("#card-2", code_on(made.card_paths[0]).replace(" ", "-"))
    press(page, "Open")


def test_a_slip_a_card_of_another_kit_and_a_card_given_twice_are_named(page, made):
    code = "".join(code_on(made.card_paths[0]).split())
    page.fill("#card-1", code)
    expect(page.locator("#verdict-1")).to_contain_text("That is card 1")
    for typed, verdict in [
        (code[:21] + ("Q" if code[21] != "Q" else "P") + code[22:], "line 2, group 2"),
        (code[:2] + code[3:], "begins with MS1|look again"),
        (code[:12] + code[13:], "look again at line 1"),
        (code[:20], "20 of the 48"),
        (code[:9] + code[9:][::-1], "Something is mistyped"),
        (shares.deal(3, 2)[1], "belongs to another file"),
        (code, "the same card"),
        ("", "is needed here"),
    ]:
        page.fill("#card-2", typed)
        press(page, "Open")
        expect(page.locator("#verdict-2")).to_contain_text(re.compile(verdict))
        expect(page.locator("#shelf")).to_be_hidden()


def test_the_book_is_read_and_each_letter_waits_behind_its_envelope(page, made):
    unlock(page, made)
    expect(page.locator(".envelope h3")).to_have_text(["For Mia", "For Sam", "For Kit <b>"])
    expect(page.locator(".envelope").last).to_contain_text("To be opened on 14 March 2099")
    assert "quince" not in page.content()

    press(page, "Read the Book")
    expect(page.get_by_text(PAGE)).to_be_visible()
    page.get_by_role("link", name="At sea").click()
    expect(page.get_by_text(MARKUP)).to_be_in_viewport()
    assert page.locator("img[src]").evaluate(WIDTH) == 64
    press(page, "Back")

    press(page.locator(".envelope").first, "Open the letter")
    expect(page.get_by_text(LETTER)).to_be_visible()
    printed = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    assert "quince" in printed and not re.search("Sam|lighthouse|Print", printed)
    page.go_back()
    press(page, "Open it early")
    assert page.locator(".words").inner_text() == f"Eighteen!\n    {MARKUP}"
    page.locator("audio[src]").evaluate("sound => sound.play()")


def test_a_letter_is_saved_unread_and_opens_alone(page, made, tmp_path):
    unlock(page, made)
    with page.expect_download() as saving:
        press(page.locator(".envelope").last, "Save it unread")
    saving.value.save_as(path := tmp_path / saving.value.suggested_filename)
    assert "Eighteen" not in page.content() and "quince" not in path.read_text(encoding="utf-8")
    page.goto(path.as_uri())
    expect(page.get_by_text("Eighteen!")).to_be_visible()
    assert page.locator("img").evaluate(WIDTH) == 64


def test_a_file_that_was_cut_short_says_so_and_gives_what_it_has(page, made, tmp_path):
    (path := tmp_path / "cut.html").write_bytes(made.path.read_bytes()[:-200])
    page.goto(path.as_uri())
    unlock(page, made)
    press(page, "Open it early")
    expect(page.get_by_role("alert")).to_contain_text("damaged or missing")
    press(page.locator(".envelope").first, "Open the letter")
    expect(page.get_by_text(LETTER)).to_be_visible()


def test_a_card_is_printed_on_one_sheet(page, made):
    page.goto(made.card_paths[0].as_uri())
    for paper in ("A4", "Letter"):
        [sheet] = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "".join(code_on(made.card_paths[0]).split()) in "".join(sheet.extract_text().split())
