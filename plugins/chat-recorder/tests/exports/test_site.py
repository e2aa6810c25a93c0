"""The exported site, as files and in Chromium."""

import io
import re
import shutil
import wave
from datetime import timedelta
from pathlib import Path

import pytest
from importing import chat, exported, result_json, run_import, said_in
from PIL import Image
from support import MORNING, everything_in, message, png

from hermes_recorder._shared.text.folding import fold
from hermes_recorder.exports import command
from hermes_recorder.exports.metadata import without_places
from hermes_recorder.messages import Chat, Words
from hermes_recorder.people import links
from hermes_recorder.settings import Settings
from hermes_recorder.text import marks
from hermes_recorder.vault import Vault, sections

HOSTILE = '</script><img src="https://a.invalid/x" onerror="document.title=1">'
APRIL = MORNING + timedelta(days=20)


def export(root, folder, *chats, me="", keeps_everything=False):
    return command.run(
        root,
        folder,
        chats,
        Settings().is_named_by,
        data=root.with_name("data"),
        links=links.read(root.with_name("data")),
        owners=["telegram:42"],
        me=me,
        keeps_everything=keeps_everything,
    )


@pytest.fixture
def site(root, tmp_path, record):
    record(
        message(1, "The plumber says 420 for the café's roof"),
        message(2, "at five", sender="Ben"),
        message(2, "at six", sender="Ben", change="edited"),
        message(3, "oops"),
        message(3, change="deleted", needs_original=True),
        message(4, "it was ||the butler||", formatting=marks.discord),
        message(5, "That much?", sender="Ben", reply_to="1", time=APRIL),
        message(6, f"[x](javascript:alert(1)) {HOSTILE}", kind="reply", time=APRIL),
        message(
            1,
            HOSTILE,
            chat=Chat("signal", "+1", HOSTILE),
            sender=HOSTILE,
            forwarded_from=HOSTILE,
            subject=HOSTILE,
        ),
    )
    files = root / "telegram/Family-Chat/attachments"
    files.mkdir()
    for number, (name, content) in enumerate({"a.png": png(1), "b.html": b"<script>1</script>"}.items(), 7):
        (files / name).write_bytes(content)
        closing = (
            f"{sections.embed(f'attachments/{name}', name)}\n\n{sections.wording('image', Words('A slate.'))}"
        )
        Vault(root).add(message(number, kind="image", time=APRIL), stage="described", closing=closing)
    export(root, tmp_path / "site", keeps_everything=True)
    return tmp_path / "site"


def test_a_page_for_each_month_and_no_file_that_could_run(site):
    [chat] = site.glob("chats/Family-Chat-*")
    assert {path.name for path in chat.rglob("*.*")} == {
        "2026-03.html",
        "2026-04.html",
        "dates.html",
        "words.js",
        "a.png",
        "b.html.txt",
    }


def test_a_second_export_drops_what_has_left_the_vault(root, site):
    shutil.rmtree(root / "telegram")
    export(root, site)
    assert "plumber" not in everything_in(site)


def test_a_wrong_folder_or_name_is_explained_and_changes_nothing(root, site, capsys):
    before = everything_in(site)
    assert (
        export(root, site / "chats")
        == export(root, site / "index.html")
        == export(root, site, me="Anika")
        == 1
    )
    said = capsys.readouterr().err
    assert ("holds other files" in said, "is a file" in said, "these: Annika, " in said) == (True,) * 3
    assert everything_in(site) == before


def test_one_chat_of_a_flat_vault_holds_nothing_of_another(root, record, tmp_path):
    record(message(1, "ours"), message(1, "PRIVATE", chat=Chat("signal", "+1")), bot_type="1on1")
    export(root, tmp_path / "site", "Family Chat")
    assert "ours" in everything_in(tmp_path / "site")
    assert "PRIVATE" not in everything_in(tmp_path / "site")


@pytest.mark.parametrize("vault", ["old-vault/group", "old-vault/1on1"])
def test_the_original_s_notes_are_exported(tmp_path, vault):
    export(Path(__file__).parents[1] / vault, tmp_path / "site")
    assert "so start without me" in everything_in(tmp_path / "site")


@pytest.mark.browser
def test_it_opens_from_disk_on_a_phone(site):
    from playwright.sync_api import expect

    from shared.testing.browser import run_chromium

    with (
        run_chromium() as browser,
        browser.new_context(viewport={"width": 360, "height": 700}, offline=True) as phone,
    ):
        page, faults = phone.new_page(), []
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url.startswith(("file:", "data:")) or faults.append(asked.url))

        page.goto((site / "index.html").as_uri())
        page.get_by_role("link", name="Family Chat").click()
        expect(page.get_by_text(HOSTILE)).to_be_visible()
        expect(page.locator("img")).to_have_js_property("naturalWidth", 1)
        assert page.locator("a[href^=javascript]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        page.locator("a.reply").click()
        expect(page.locator("article:target")).to_contain_text("The plumber")
        expect(page.get_by_text("at six")).to_be_visible()
        for hidden in ("at five", "oops"):
            expect(page.get_by_text(hidden)).to_be_hidden()
        expect(page.get_by_text("the butler")).to_have_css("color", "rgba(0, 0, 0, 0)")

        page.get_by_role("link", name="Dates").click()
        page.get_by_label("2026-04-03").click()
        expect(page.locator("h2:target")).to_have_text("Friday, 3 April 2026")

        page.get_by_role("link", name="Search").click()
        page.get_by_role("searchbox").fill("CAFE plumber")
        expect(page.get_by_role("status")).to_have_text("1 message")
        page.get_by_label("Chat", exact=True).select_option("")
        page.get_by_role("searchbox").fill("onerror")
        expect(page.get_by_role("status")).to_have_text("2 messages")
        page.locator("#hits a").last.click()
        expect(page.locator("article:target .text")).to_have_text(HOSTILE)
        assert not faults


def test_a_name_that_fits_two_chats_exports_neither(root, record, tmp_path, capsys):
    record(
        message(1, "ours", chat=Chat("telegram", "1", "Sam")),
        message(1, "PRIVATE", chat=Chat("signal", "+2", "Sam")),
    )
    assert export(root, tmp_path / "site", "sam") == 1
    assert "telegram:1  Sam" in capsys.readouterr().err
    assert export(root, tmp_path / "site", "telegram:1") == 0
    assert "PRIVATE" not in everything_in(tmp_path / "site")


def photo(kind="JPEG", colour="teal"):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (52.0, 31.0, 7.0), 18: "TAKENBACK"}
    xmp = b"<x:xmpmeta><City>TAKENBACK</City></x:xmpmeta>"
    Image.new("RGB", (60, 40), colour).save(file, kind, exif=exif.tobytes(), xmp=xmp, progressive=True)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_a_photo_loses_its_place_and_no_pixel(kind):
    before, after = (Image.open(io.BytesIO(each)) for each in (photo(kind), without_places(photo(kind))))
    assert (bool(before.getexif().get_ifd(0x8825)), after.getexif().get_ifd(0x8825)) == (True, {})
    assert before.tobytes() == after.tobytes()
    assert kind != "JPEG" or after.getexif()[0x0112] == 6
    assert b"TAKENBACK" not in without_places(photo(kind) + photo() * (kind == "JPEG"))


def test_a_video_loses_its_place_and_a_document_nothing():
    place = b"\xa9xyz\0\x12\x15\xc7+52.5200+013.4050/"
    assert without_places(b"\0\0\0\x18ftypmp42" + place).endswith(b"\xc7" + b" " * 18)
    assert without_places(b"%PDF" + place) == b"%PDF" + place


@pytest.fixture
def eventful(root, tmp_path, record):
    """A vault with all that an app draws in a way of its own, and all that can be taken back."""
    voice = io.BytesIO()
    with wave.open(voice, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(72 * 8000))
    files = {
        "a.jpg": photo(),
        "b.jpg": photo(colour="gold"),
        "c.jpg": b"TAKENBACK",
        "v.wav": voice.getvalue(),
        "s.tgs": b"x",
    }
    said = [
        exported(1, "Our door", photo="a.jpg", reactions=[{"emoji": "👍", "count": 2}]),
        exported(2, "", 1, photo="b.jpg"),
        exported(3, "Lovely, see example.org/door or notes.txt", sender=("Ben", 43), reply_to_message_id=2),
        exported(
            4,
            poll={"question": "Tea?", "answers": [{"text": "Yes", "voters": 3}, {"text": "No", "voters": 1}]},
        ),
        exported(5, location_information={"latitude": 52.5, "longitude": 13.4}, place_name="The allotment"),
        exported(6, file="s.tgs", media_type="sticker", sticker_emoji="🎉"),
        exported(7, file="v.wav", media_type="voice_message"),
        exported(8, "TAKENBACK", photo="c.jpg", self_destruct_period_seconds=10),
        exported(9, "TAKENBACK", photo="c.jpg"),
        exported(10, ["It was ", {"type": "spoiler", "text": "the butler"}]),
        exported(11, "Grandpa’s watch, أحمد, שָׁלוֹם, Straße"),
        *(exported(20 + n, f"sheep {n}", -5000 * (n + 1)) for n in range(250)),
    ]
    path = result_json(tmp_path / "export", chat(*said))
    for name, content in files.items():
        (path.parent / name).write_bytes(content)
    run_import(path, root)
    later = {"time": MORNING + timedelta(hours=1)}
    record(
        message(9, change="deleted", **later),
        message(300, "at five TAKENBACK", **later),
        message(
            301,
            "Late!",
            quote="five TAKENBACK",
            reply_to="300",
            thread="300",
            topic="at five TAKENBACK",
            **later,
        ),
        message(300, "at six", change="edited", **later),
        message(302, "> at five TAKENBACK\n\nSo you said", formatting=marks.whatsapp, **later),
        message(303, "Heard: TAKENBACK", kind="notice", reply_to="9", **later),
        message(304, "TAKENBACK", is_disappearing=True, **later),
    )
    lines = (
        "*Six* <This message was edited>",
        "null",
        "POLL:\nDay?\nOPTION: Sunday (2 votes)",
        "<Media omitted>",
    )
    lines += ("This message was deleted", "location: https://maps.google.com/?q=52.5,13.4")
    (path := tmp_path / "Garden.txt").write_text(
        "".join(f"14/03/2026, 09:14 - Oma: {line}\n" for line in lines)
    )
    run_import(path, root)
    return tmp_path / "site"


def test_what_was_taken_back_is_in_no_file_unless_everything_is_asked_for(root, eventful, capsys):
    export(root, eventful, keeps_everything=True)
    assert everything_in(eventful).count("TAKENBACK") > 12
    assert "for your own use" in capsys.readouterr().out
    export(root, eventful)
    assert "TAKENBACK" not in everything_in(eventful)
    assert "fit to hand over" in capsys.readouterr().out


@pytest.mark.parametrize("order", [1, -1])
def test_a_photo_that_an_edit_replaced_is_left_out(root, tmp_path, order):
    edited = {"edited_unixtime": f"{MORNING.timestamp() + 99:.0f}"}
    for content, more in [(b"TAKENBACK", {}), (b"the second photo", edited)][::order] * 2:
        path = result_json(tmp_path / "export", chat(exported(1, "Our door", photo="a.jpg", **more)))
        (path.parent / "a.jpg").write_bytes(content)
        run_import(path, root)
    export(root, tmp_path / "site")
    assert [each.read_bytes() for each in tmp_path.glob("site/chats/*/files/*")] == [b"the second photo"]
    assert len(said_in(root)) == len(list(root.rglob("*.jpg"))) == (2 if order > 0 else 1)


CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, n) => sum + part * [0.2126, 0.7152, 0.0722][n], 0.05);
  const name = document.querySelector(".sender"), article = name.closest("article");
  return Math.min(...["", "own"].flatMap((side) => [...Array(8).keys()].map((colour) => {
    article.className = `c${colour} ${side}`;
    const paper = getComputedStyle(name.parentNode).backgroundColor;
    const ratio = light(getComputedStyle(name).color) / light(paper);
    return Math.max(ratio, 1 / ratio);
  })));
}"""


@pytest.mark.browser
def test_the_site_reads_like_the_chat_and_has_no_word_that_was_taken_back(root, eventful):
    from playwright.sync_api import expect

    from shared.testing.browser import run_chromium

    export(root, eventful, me="annika")
    with run_chromium() as browser, browser.new_context(viewport={"width": 360, "height": 700}) as phone:
        page, faults = phone.new_page(), []
        page.on("pageerror", faults.append)
        page.goto(next(eventful.glob("chats/Garden-*/2026-03.html")).as_uri())
        shown = page.inner_text("main")
        assert not [raw for raw in ("<This", "null", "POLL", "OPTION", "omitted", "52.5") if raw in shown]
        assert [
            each for each in ("Edited", "view-once", "2 votes", "deleted", "Location") if each not in shown
        ] == []
        expect(page.locator(".text b")).to_have_text("Six")

        page.goto(next(eventful.glob("chats/Family-*/2026-03.html")).as_uri())
        shown = page.inner_text("main")
        assert [
            each for each in ("3 votes", "👍 2", "(1:12)", "The allotment", "at six") if each not in shown
        ] == []
        assert "TAKENBACK" not in page.content()
        expect(page.locator(".album img")).to_have_count(2)
        expect(page.locator("a.reply:has(img)")).to_contain_text("Photo")
        expect(page.locator("audio")).to_have_js_property("duration", 72)
        expect(page.locator(".emoji")).to_have_text("🎉")
        expect(page.locator(".text a")).to_have_attribute("href", "https://example.org/door")
        assert (
            page.locator("a[download]").count(),
            page.evaluate("document.documentElement.scrollWidth"),
        ) == (0, 360)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(CONTRAST) >= 4.5

        page.get_by_role("link", name="Dates").click()
        page.get_by_role("link", name="2024", exact=True).click()
        expect(page.get_by_text("December 2024")).to_be_in_viewport()

        page.goto((eventful / "search.html").as_uri())
        sample = "İı ǅ ΟΔΟΣ ẞ Ёй и\u0306 ＡＢ ｶﾞ 한 é e\u0301 Øł ٱلْكِتَـاب कि „a“ 𝐀"
        assert page.evaluate("fold", sample) == fold(sample)
        asked = [
            "Grandpa's watch",
            "takenback",
            "احمد",
            "«watch grandpa»",
            "שלום",
            "sheep x",
            "„STRASSE“",
            "nothing",
            "butler",
        ]
        for number, words in enumerate(asked):
            page.get_by_role("searchbox").fill(words)
            expect(page.get_by_role("status")).to_have_text("0 messages" if number % 2 else "1 message")
        expect(page.locator("#hits")).not_to_contain_text("butler")

        page.get_by_role("searchbox").fill("sheep")
        page.get_by_role("button", name="Show more").click()
        page.locator("#hits a").nth(170).click()
        page.go_back()
        expect(page.locator("#hits a").nth(170)).to_be_in_viewport()
        assert not faults


def test_a_chat_and_the_own_side_follow_links(root, data, record, tmp_path):
    with_ines, on_signal = Chat("telegram", "personal:55", "Inés García"), Chat("signal", "+4477", "Nes")
    record(
        message(1, "first", chat=with_ines, sender="Inés García", sender_id="55"),
        message(2, "mine", chat=with_ines, sender="Ada", sender_id="42"),
        message(3, "second", chat=on_signal, sender="Nes", sender_id="+44770090"),
        message(4, "mine too", chat=on_signal, sender="A. L.", sender_id="+44770011"),
        message(5, "elsewhere"),
    )
    links.link(data, ["telegram:55", "signal:+44770090"])
    links.link(data, ["me", "signal:+44770011"])
    assert export(root, tmp_path / "site", "Nes", me="me") == 0
    site = everything_in(tmp_path / "site/chats")
    assert ("first" in site, "second" in site, "elsewhere" in site) == (True, True, False)
    assert len(re.findall(r"<article [^>]* own\b", site)) == 2
