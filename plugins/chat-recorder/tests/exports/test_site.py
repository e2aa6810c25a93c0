"""The exported site, as files and in Chromium."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from support import MORNING, everything_in, message, png

from hermes_recorder.exports import command, conversations, pages
from hermes_recorder.messages import Chat, Words
from hermes_recorder.settings import Settings
from hermes_recorder.text import marks
from hermes_recorder.vault import Vault, sections

HOSTILE = '</script><img src="https://a.invalid/x" onerror="document.title=1">'
APRIL = MORNING + timedelta(days=20)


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
    pages.export(conversations.all_in(root), tmp_path / "site")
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
    pages.export(conversations.all_in(root), site)
    assert "plumber" not in everything_in(site)


def test_a_folder_of_other_files_is_left_alone(root, tmp_path):
    (tmp_path / "chats").mkdir()
    with pytest.raises(pages.ExportError, match="other files"):
        pages.export([], tmp_path)
    assert (tmp_path / "chats").exists()


def test_one_chat_of_a_flat_vault_holds_nothing_of_another(root, record, tmp_path):
    record(message(1, "ours"), message(1, "PRIVATE", chat=Chat("signal", "+1")), bot_type="1on1")
    pages.export(
        [each for each in conversations.all_in(root) if each.chat.title == "Family Chat"], tmp_path / "site"
    )
    assert "ours" in everything_in(tmp_path / "site")
    assert "PRIVATE" not in everything_in(tmp_path / "site")


@pytest.mark.parametrize("vault", ["old-vault/group", "old-vault/1on1"])
def test_the_original_s_notes_are_exported(tmp_path, vault):
    pages.export(conversations.all_in(Path(__file__).parents[1] / vault), tmp_path / "site")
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
    is_named_by = Settings().is_named_by
    assert command.run(root, tmp_path / "site", ["sam"], is_named_by) == 1
    assert "telegram:1  Sam" in capsys.readouterr().err
    assert command.run(root, tmp_path / "site", ["telegram:1"], is_named_by) == 0
    assert "PRIVATE" not in everything_in(tmp_path / "site")
