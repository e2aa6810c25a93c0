"""The page in each of its two hosts, and the profile that it shows."""

import subprocess
import time
from contextlib import contextmanager
from datetime import UTC
from functools import cache
from pathlib import Path

from playwright.sync_api import expect

from hermes_psychopomp.owner.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from shared.testing.browser import npm_packages, open_window, program, serious_axe_findings
from shared.testing.servers import wait_for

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


@contextmanager
def in_dashboard(chromium, backend, profile, **options):
    with open_window(chromium, backend.url, **WINDOW | options) as window:
        window.page.goto(
            "/psychopomp" if profile is backend.home else f"/psychopomp?profile={profile.path.name}"
        )
        yield window
        # The dashboard asks who is logged in even where nobody can be.
        window.faults[:] = [fault for fault in window.faults if "/api/auth/me" not in fault]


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


def see(within, text):
    expect(within.get_by_text(text).first).to_be_visible()


def step(page, title):
    return page.get_by_role("region", name="Setup").get_by_role("listitem").filter(has_text=title)


def clipboard(page, holding):
    def read():
        text = page.evaluate("navigator.clipboard.readText()")
        return holding in text and text

    return wait_for(read, f"{holding!r} to be copied")


def check_looks(page):
    """Nothing sticks out sideways, and axe finds nothing serious."""
    assert page.evaluate("[...document.querySelectorAll('.pp')].every(e => e.scrollWidth <= e.clientWidth)")
    assert serious_axe_findings(page, npm_packages(PLUGIN / "page"), ".pp") == []
