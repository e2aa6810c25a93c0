"""Headless Chromium that stays on loopback, and the npm packages that a page is built and checked with."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, ConsoleMessage, Page, Request, expect, sync_playwright

from shared.tooling.environments import WORK, built_once

_PATIENCE_MS = 60_000
_NO_NAME_RESOLVES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_HOSTS_OWN_FONTS = "fonts.googleapis.com"


def program(*names: str) -> str:
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise FileNotFoundError(f"{' or '.join(names)} must be on PATH")


def npm_packages(project: Path) -> Path:
    """The ``node_modules`` of a project's lock file, kept out of the plugin, which Hermes copies whole."""
    folder = WORK / "npm" / project.parent.name

    def build() -> None:
        for name in ("package.json", "package-lock.json"):
            shutil.copy(project / name, folder)
        options = ("--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
        subprocess.run([program("npm"), "ci", *options], cwd=folder, check=True)

    lock = (project / "package-lock.json").read_text(encoding="utf-8")
    return built_once(folder, lock, build) / "node_modules"


@contextmanager
def run_chromium() -> Iterator[Browser]:
    expect.set_options(timeout=_PATIENCE_MS)
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[_NO_NAME_RESOLVES])


@dataclass(frozen=True)
class Window:
    page: Page
    faults: list[str] = field(default_factory=list)
    """Console errors, uncaught exceptions, and requests to anywhere but the server under test."""


@contextmanager
def open_window(browser: Browser, origin: str, **options: Any) -> Iterator[Window]:
    """A window that can reach ``origin`` alone. Closing it fails if any fault is left in its list."""

    def note_request(request: Request) -> None:
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.netloc not in (urlsplit(origin).netloc, _HOSTS_OWN_FONTS):
            window.faults.append(f"asked for {request.url}")

    def note_message(message: ConsoleMessage) -> None:
        if message.type == "error" and urlsplit(message.location["url"]).netloc != _HOSTS_OWN_FONTS:
            window.faults.append(f"{message.text} ({message.location['url']})")

    with browser.new_context(base_url=origin, **options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.route(lambda url: not url.startswith(f"{origin}/"), lambda route: route.abort())
        window = Window(context.new_page())
        context.on("request", note_request)
        context.on("console", note_message)
        window.page.on("pageerror", lambda error: window.faults.append(str(error)))
        yield window
    assert not window.faults, "\n".join(window.faults)


def serious_axe_findings(page: Page, packages: Path, selector: str) -> list[str]:
    if not page.evaluate("'axe' in window"):
        page.evaluate((packages / "axe-core/axe.min.js").read_text(encoding="utf-8"))
    # A frame that may run no script cannot answer axe.
    report = page.evaluate("selector => axe.run(selector, {iframes: false})", selector)
    return [
        f"{violation['id']}: {node['html']}: {node['failureSummary']}"
        for violation in report["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
