"""How long the page takes to open, in the real dashboard, with a Book of 10 pages and with one of 520."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from shared.testing.browser import run_chromium
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

from .sample import fill, keep_watch, seaside
from .windows import Dashboard, add_profile, in_dashboard, service_of, turn_to

SIZES = (10, 520)
ROUNDS = 15
TARGET = 1.5

# From the click in the sidebar until the latest page has been painted, with its photo.
_OPEN = """async link => {
    const frame = () => new Promise(requestAnimationFrame), began = performance.now();
    link.click();
    while (!document.querySelector(".pp article img")?.naturalWidth) await frame();
    await frame();
    return performance.now() - began;
}"""


def _open(page):
    page.get_by_role("link", name="Keys").click()
    page.locator(".pp").wait_for(state="detached")
    page.evaluate("new Promise(done => setTimeout(requestIdleCallback, 300, done))")
    return page.get_by_role("link", name="Psychopomp").evaluate(_OPEN)


def measure():
    """The median milliseconds for each size, taken in turns."""
    photo = seaside()
    with TemporaryDirectory() as root, open_stage(selected_host("oldest"), Path(root)) as stage:
        stage.home.add_plugin("psychopomp")
        profiles = [add_profile(stage.home, f"pages{size}") for size in SIZES]
        for profile, size in zip(profiles, SIZES, strict=True):
            keep_watch(service_of(profile))
            # Bytes after a JPEG's end make it another file, which is quicker than drawing one.
            fill(service_of(profile), size, lambda n: replace(photo, content=photo.content + b"%d" % n))
        with Dashboard(stage.home) as dashboard, run_chromium() as chromium, ExitStack() as windows:
            pages = [
                windows.enter_context(in_dashboard(chromium, dashboard.backend, p)).page for p in profiles
            ]
            for page in pages:
                turn_to(page, "Book")
            rounds = [[_open(page) for page in pages] for _ in range(ROUNDS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def main():
    small, large = measure()
    print(
        f"Opening the page: {small:.0f} ms with {SIZES[0]} pages and photos, {large:.0f} ms with {SIZES[1]}."
    )
    print(f"That is {large / small:.2f} times as long. The target is {TARGET} at most.")
    return int(large / small > TARGET)
