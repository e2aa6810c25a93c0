"""Ten years of pages with photos: what they cost a write, and the kit's size and opening time."""

import io
import random
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from kit_reader import code_on
from PIL import Image
from samples import voice
from world import START, World

from hermes_psychopomp.model.attachments import Upload, accept
from hermes_psychopomp.model.pages import WEEK, Page
from shared.testing.browser import run_chromium

WEEKS, LETTERS = 520, 20
ALL_PHOTOS = f"[...document.images].filter(image => image.naturalWidth).length === {WEEKS}"


def a_photo():
    """Smoothed noise, which JPEG shrinks about as much as a photograph of 1600 by 1200 pixels."""
    noise = Image.frombytes("RGB", (200, 150), random.Random(0).randbytes(200 * 150 * 3))
    noise.convert("L").resize((1600, 1200), Image.Resampling.BICUBIC).save(file := io.BytesIO(), "PNG")
    return accept(file.getvalue())


def ten_years(folder, photo):
    folder.mkdir()
    world = World(folder).set_up()
    with world.profile.writing() as (_, records):
        for week in range(WEEKS):
            at, text = START - week * WEEK, "We walked, and talked, and ate. " * 50
            page = Page(f"{week:08x}", "week", f"Week {week}", text, at, world.profile.day_of(at))
            if photo:  # Bytes after a JPEG's end make it another file.
                page.files = records.attach([Upload(photo.media_type, photo.content + b"%d" % week)])
            records.put_page(page)
    for number in range(LETTERS):
        files = [photo, accept(voice(b"a minute" * 25_000))] if photo else []
        world.service.seal(f"Friend {number}", "Thank you for everything. " * 200, files=files)
    return world


def seconds(work, clock=time.perf_counter):
    began = clock()
    work()
    return clock() - began


def browsers_cpu():
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2]) if "chrom" in process.name() else 0
    return total


def opening(made):
    with run_chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 844})
        page.set_default_timeout(240_000)

        def first_screen():
            page.goto(made.path.as_uri(), wait_until="commit")
            page.wait_for_selector("#card-1")
            assert page.evaluate("document.readyState") == "loading"

        def unlock():
            for number, card in enumerate(made.card_paths[:2], 1):
                page.fill(f"#card-{number}", code_on(card))
            page.click("form button")
            page.wait_for_selector(".envelope")

        def read():
            page.click("#book .read")
            page.wait_for_selector("#reading article")

        def photos():
            while not page.evaluate(ALL_PHOTOS):
                time.sleep(0.2)

        steps = {
            "the first screen": first_screen,
            "the envelopes": unlock,
            "the Book's words": read,
            "its last photo": photos,
        }
        began, reached = browsers_cpu(), {}
        for name, step in steps.items():
            step()
            reached[name] = browsers_cpu() - began
        return reached


def main():
    with tempfile.TemporaryDirectory() as root:
        photo = a_photo()
        plain, full = ten_years(Path(root, "plain"), None), ten_years(Path(root, "full"), photo)
        writes = {plain: [], full: []}
        for _ in range(15):
            for world, samples in writes.items():
                samples.append(
                    seconds(lambda w=world: w.service.write_page("", "A page."), time.process_time)
                )
        without, with_photos = (statistics.median(samples) * 1000 for samples in writes.values())
        began = time.process_time()
        made = full.service.make_kit(Path(root, "kit"), 3, 2)
        making = time.process_time() - began
        stored, size = (
            sum(path.stat().st_size for path in full.folder.glob("files/*")),
            made.path.stat().st_size,
        )
        cost, growth = with_photos / without, size / stored
        print(f"{WEEKS} pages with a photo of {len(photo.content) // 1000} kB, and {LETTERS} letters")
        print(f"writing a page: {with_photos:.0f} ms of CPU, {cost:.2f} times that without photos (target 2)")
        print(f"the kit: {size / 10**6:.0f} MB, {growth:.2f} times its files (target 1.4)")
        print(f"making it: {making:.1f} s of CPU")
        for step, taken in opening(made).items():
            print(f"in Chromium, until {step}: {taken:.1f} s of CPU")
    return int(cost > 2 or growth > 1.4)


if __name__ == "__main__":
    sys.exit(main())
