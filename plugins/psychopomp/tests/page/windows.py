"""The page in each of its two hosts, and the profile that it shows."""

import subprocess
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC
from functools import cache
from pathlib import Path

from playwright.sync_api import expect

from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from shared.testing.browser import npm_packages, open_window, program, serious_axe_findings
from shared.testing.dashboard import run_backend
from shared.testing.servers import free_port, wait_for

from . import PLUGIN

DESKTOP = Path(__file__).with_name("desktop")
WINDOW = {
    "viewport": {"width": 1280, "height": 900},
    "permissions": ["clipboard-read", "clipboard-write"],
    "reduced_motion": "reduce",
}


def add_profile(home, name):
    profile = home.profile(name)
    profile.add_plugin("psychopomp")
    profile.set("timezone", "UTC")
    profile.data_dir("psychopomp").mkdir(parents=True)
    return profile


def service_of(profile, clock=time.time):
    return Service(Profile(profile.data_dir("psychopomp"), Settings(), clock, UTC), "a test's setup")


class Dashboard(ExitStack):
    """``hermes dashboard``, which can be stopped, and started again at the same address with a new token."""

    def __init__(self, home):
        super().__init__()
        self._home, self._port = home, free_port()
        self.start()

    def start(self):
        self.backend = self.enter_context(run_backend(self._home, "dashboard", self._port))

    def stop(self):
        self.close()


@contextmanager
def in_dashboard(chromium, backend, profile, **options):
    with open_window(chromium, backend.url, **WINDOW | options) as window:
        window.page.goto(
            "/psychopomp" if profile is backend.home else f"/psychopomp?profile={profile.path.name}"
        )
        yield window
        # The dashboard asks who is logged in even where nobody can be.
        forgive(window, "/api/auth/me")


@cache
def _shell():
    packages = npm_packages(PLUGIN / "page")
    build = """require("esbuild").buildSync({
        entryPoints: ["shell.jsx"], bundle: true, jsx: "automatic", nodePaths: [process.env.NODE_PATH]
    })"""
    command = [program("node"), "--eval", build]
    return subprocess.check_output(command, cwd=DESKTOP, env={"NODE_PATH": str(packages)}, encoding="utf-8")


@contextmanager
def in_desktop(chromium, backend, profile, is_newer=True, **options):
    """Desktop's stand-in, showing an empty chat. It borrows the backend's origin, and nothing else."""
    with open_window(chromium, backend.url, **WINDOW | options) as window:
        page = window.page
        page.route("/desktop", lambda route: route.fulfill(path=DESKTOP / "shell.html"))
        page.goto("/desktop")
        page.add_script_tag(content=_shell())
        source = (PLUGIN / "desktop/plugin.js").read_text(encoding="utf-8")
        start = {"source": source, "token": backend.token, "profile": profile.path.name, "isNewer": is_newer}
        page.evaluate("options => start(options)", start)
        yield window


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def turn_to(page, chapter):
    page.get_by_role("tab", name=chapter).click()


def open_at(page, chapter):
    """In Desktop."""
    press(page, "Psychopomp")
    turn_to(page, chapter)


@contextmanager
def losing_answers(window, pattern):
    """A write reaches Hermes and is done, but its answer never comes back."""

    def lose(route):
        if route.request.method == "GET":
            return route.fallback()
        route.fetch()
        return route.abort()

    window.page.route(pattern, lose)
    yield
    window.page.unroute(pattern)
    forgive(window, "ERR_FAILED")


@contextmanager
def holding(page, pattern):
    """Yields a function that waits until a request is held. Each goes on its way when the block ends."""
    held = []

    def first():
        while not held:
            page.wait_for_timeout(20)

    page.route(pattern, lambda route: held.append(route), times=1)
    yield first
    for route in held:
        route.continue_()


def forgive(window, *expected):
    window.faults[:] = [fault for fault in window.faults if not any(text in fault for text in expected)]


def upload(page, **files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add photos").click()
    chooser.value.set_files(
        [{"name": name, "mimeType": kind, "buffer": content} for name, (kind, content) in files.items()]
    )


def see(within, text):
    expect(within.get_by_text(text).first).to_be_visible()


def step(page, title):
    return page.get_by_role("region", name="Setup").get_by_role("listitem").filter(has_text=title)


def clipboard(page, holding):
    def read():
        text = page.evaluate("navigator.clipboard.readText()")
        return holding in text and text

    return wait_for(read, f"{holding!r} to be copied")


_TOO_SMALL = """() => [...document.querySelectorAll(".pp :is(button, input, select, summary)")]
    .filter(e => innerWidth <= 600 && e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44)
    .map(e => e.outerHTML)"""
_FOCUS_IS_IN_VIEW = """() => {
    const focused = document.activeElement, {x, y, width, height} = focused.getBoundingClientRect();
    const onTop = document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 20));
    return Boolean(focused.closest(".pp")) && focused.contains(onTop);
}"""


def check_looks(page):
    """Nothing sticks out sideways, a phone's targets are 44 pixels, and axe finds nothing serious."""
    assert page.evaluate("[...document.querySelectorAll('.pp')].every(e => e.scrollWidth <= e.clientWidth)")
    assert page.evaluate(_TOO_SMALL) == []
    assert serious_axe_findings(page, npm_packages(PLUGIN / "page"), ".pp") == []


def check_focus(page, holding):
    """The focus is on something that says this, which is in the window and under nothing else."""
    expect(page.locator(":focus")).to_contain_text(holding)
    wait_for(lambda: page.evaluate(_FOCUS_IS_IN_VIEW), f"{holding!r} to be in view", timeout=10)
