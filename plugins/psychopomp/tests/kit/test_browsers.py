"""The family's whole way through a kit, from disk, in Chromium and in Firefox."""

import shutil
from pathlib import Path

import pytest
from kit_reader import code_on
from samples import WILL, photo
from world import LETTER, PAGE, World

from hermes_psychopomp.model.attachments import accept
from shared.testing.browser import run_chromium
from shared.testing.firefox import run_firefox
from shared.testing.servers import wait_for

pytestmark = pytest.mark.browser
RELEASED = Path(__file__).parents[1] / "golden/1.1.0/kit"
PRIVATE = ".envelope:nth-of-type(3)"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    service = World(tmp_path_factory.mktemp("data")).set_up().service
    service.write_page("At sea", "A calm day.", files=[accept(photo())])
    will = accept(WILL, "", "will.pdf")
    service.seal("Zoë", "The piano.", channel="telegram:78", fallback=False, files=[will])
    service.seal("Zoë", "And the stool.", own_card=True)
    return service.make_kit(tmp_path_factory.mktemp("kit"), 3, 2)


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request, tmp_path_factory, downloads):
    if request.param == "firefox":
        with run_firefox(tmp_path_factory.mktemp("firefox"), downloads) as firefox:
            yield firefox
    else:
        with run_chromium() as browser, browser.new_page(offline=True) as page:
            page.on("download", lambda file: file.save_as(downloads / file.suggested_filename))
            yield page


def see(page, text):
    wait_for(lambda: text in page.evaluate("document.body.innerText"), f"{text!r} to be shown")


def unlock(page, kit, cards):
    page.goto(kit.as_uri())
    for number, card in enumerate(cards, 1):
        page.fill(f"#card-{number}", code_on(card))
    page.click("#locked button")
    see(page, "For Mia")


def take(page, downloads, name):
    def arrived():
        page.evaluate("1")  # Playwright hands over a download only while it is being asked something.
        return next((path for path in downloads.glob(name) if path.stat().st_size), None)

    return Path(shutil.move(path := wait_for(arrived, name), path.with_name(f"taken-{path.name}")))


def test_two_cards_open_the_book_and_a_private_letter_only_with_its_own(page, made, downloads):
    unlock(page, made.path, made.card_paths[1:])
    page.click("#book .read")
    see(page, PAGE)
    wait_for(lambda: page.evaluate("document.images[0].naturalWidth === 64"), "the photo")
    page.click("#bar .return")
    see(page, "opens only with the card that was made for Zoë")

    page.click(f"{PRIVATE} .read")
    page.fill(f"{PRIVATE} textarea", code_on(made.card_paths[0]))
    page.click(f"{PRIVATE} form button")
    assert "made for Zoë" in page.evaluate(f"document.querySelector('{PRIVATE} .verdict.bad').innerText")
    assert not page.evaluate("document.body.innerHTML.includes('The piano')")

    page.fill(f"{PRIVATE} textarea", code_on(made.own_card_paths["Zoë"]))
    page.click(f"{PRIVATE} form button")
    see(page, "The piano.")
    page.click("a[href][download]")
    assert take(page, downloads, "will.pdf").read_bytes() == WILL
    page.click("#bar .save")
    saved = take(page, downloads, "For-Zo*.html")
    page.click("#bar .return")
    see(page, "For Mia")
    page.click(".envelope:last-of-type .read")
    see(page, "And the stool.")

    page.goto(saved.as_uri())
    page.click("a[download]")
    assert take(page, downloads, "will.pdf").read_bytes() == WILL


def test_a_kit_of_the_last_release_still_opens(page):
    unlock(page, next(RELEASED.glob("Words-*")), sorted(RELEASED.glob("Card-*"))[:2])
    page.click(".envelope .read")
    see(page, LETTER)


def test_a_card_shows_one_language(page, made):
    page.goto(made.own_card_paths["Zoë"].as_uri())
    assert page.evaluate("document.body.innerText.match(/MS10/g).length") == 1
    see(page, "For Zoë")
