"""A relative opens the kit in Chromium, from disk and with no network."""

import io
import itertools
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from kit_reader import code_on
from playwright.sync_api import expect
from pypdf import PdfReader
from samples import photo, voice
from world import LETTER, PAGE, World

from hermes_psychopomp.kit import shares
from hermes_psychopomp.model.attachments import accept
from hermes_psychopomp.wording.languages import languages
from shared.testing.browser import run_chromium

pytestmark = pytest.mark.browser
MARKUP = '<img src="part:1" onerror="document.title=1"></script>'
WIDTH = "image => image.decode().then(() => image.naturalWidth)"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    service = World(tmp_path_factory.mktemp("data")).set_up().service
    service.write_page("At sea", MARKUP, files=[accept(photo())])
    words = f"Eighteen!\n    {MARKUP}"
    service.seal(
        "Kit <b>", words, day="2099-03-14", language="es", files=[accept(photo("red")), accept(voice())]
    )
    return service.make_kit(tmp_path_factory.mktemp("kit"), 3, 2)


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
    expect(page.locator("#verdict-1")).to_contain_text("Card 1 of 3")
    for typed, verdict in [
        (code[:21] + ("Q" if code[21] != "Q" else "P") + code[22:], "line 2, group 2"),
        (code[:2] + code[3:], "begins with MS1|look again"),
        (code[:12] + code[13:], "look again at line 1"),
        (code[:20], "typed: 20"),
        (code[:9] + code[9:][::-1], "Something is mistyped"),
        (shares.deal(3, 2)[1], "belongs to another file"),
        (code, "the same card"),
        (code + "Q", "typed: 49"),
        ("", "One card is not enough"),
    ]:
        page.fill("#card-2", typed)
        press(page, "Open")
        expect(page.locator("#verdict-2")).to_contain_text(re.compile(verdict))
        expect(page.locator("#shelf")).to_be_hidden()


def test_the_book_is_read_and_each_letter_waits_behind_its_envelope(page, made):
    unlock(page, made)
    expect(page.locator(".envelope h2")).to_have_text(["For Mia", "For Sam", "For Kit <b>"])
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


def test_both_codes_may_be_typed_into_one_box_on_any_keyboard(page, made):
    first, second = (code_on(card) for card in made.card_paths[:2])
    page.fill("#card-1", f"{first}\n{second}".translate(str.maketrans("MACE0123456789", "МАСЕ٠١٢٣٤٥٦٧٨٩")))
    expect(page.locator("#locked .verdict")).to_have_text(["Card 1 of 3", "Card 2 of 3"])


def test_a_file_that_was_cut_short_says_so_at_once_and_gives_what_it_has(page, made, tmp_path):
    (path := tmp_path / "cut.html").write_bytes(made.path.read_bytes()[:-200])
    page.goto(path.as_uri())
    expect(page.get_by_role("alert")).to_contain_text("damaged or missing")
    unlock(page, made)
    press(page.locator(".envelope").first, "Open the letter")
    expect(page.get_by_text(LETTER)).to_be_visible()
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_on_a_phone_the_way_back_is_in_view_at_the_end_of_the_book(page, made):
    page.set_viewport_size({"width": 360, "height": 640})
    unlock(page, made)
    press(page, "Read the Book")
    page.locator("article").last.scroll_into_view_if_needed()
    assert page.evaluate("scrollY > 640 && document.documentElement.scrollWidth <= 360")
    expect(page.locator("#bar .return")).to_be_in_viewport(ratio=1)


def test_the_words_can_be_read_while_the_photos_are_still_on_their_way(chromium, made):
    words, photos = made.path.read_bytes().split(b'<script type="text/plain" id="part-1">')
    has_read = threading.Event()

    class Slow(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + words)
            self.wfile.write(b'<script type="text/plain" id="part-1">')
            has_read.wait(120)
            self.wfile.write(photos)

    with ThreadingHTTPServer(("127.0.0.1", 0), Slow) as server, chromium.new_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}", wait_until="commit")
        unlock(page, made)
        press(page, "Read the Book")
        expect(page.get_by_text(PAGE)).to_be_attached()
        has_read.set()
        assert page.locator("img[src]").evaluate(WIDTH) == 64
        server.shutdown()


@pytest.mark.parametrize(("locale", "direction"), [("ar-EG", "rtl"), ("ru", "ltr")])
def test_a_relative_reads_no_english(chromium, made, locale, direction):
    def english():
        return set(re.findall(r"\b[A-Za-z][a-z]+\b", page.inner_text("main:visible"))) - {
            "Ada",
            "Mia",
            "Sam",
            "Kit",
        }

    with chromium.new_page(locale=locale) as page:
        page.goto(made.path.as_uri())
        page.fill("#card-1", code_on(made.card_paths[0]))
        page.click("form button")
        assert (english(), page.get_attribute("html", "dir")) == (set(), direction)
        page.fill("#card-2", code_on(made.card_paths[1]))
        page.click("form button")
        expect(page.locator("#shelf")).to_be_visible()
        assert not english()
        page.select_option("#language", "es")
        expect(page.locator(".envelope").last).to_contain_text("Para abrir el 14 de marzo de 2099")
        page.click("#book .read")
        expect(page.locator("#reading")).to_have_attribute("lang", "es")
        page.goto(made.card_paths[0].as_uri())
        page.select_option("#language", locale[:2])
        assert english() == {"Words", "from", "html"}, "only the file's name"


def test_a_card_is_printed_on_one_sheet(page, made):
    page.goto(made.card_paths[0].as_uri())
    for paper, t in itertools.product(("A4", "Letter"), languages()):
        page.select_option("#language", t.code)
        [sheet] = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "".join(code_on(made.card_paths[0]).split()) in "".join(sheet.extract_text().split())
