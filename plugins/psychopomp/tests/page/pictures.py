"""Retakes the README's two pictures in the real dashboard: ``python3 noxfile.py -s page -- pictures``."""

from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.browser import run_chromium
from shared.testing.dashboard import run_backend
from shared.testing.servers import wait_for
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

from . import PLUGIN
from .sample import live_a_year
from .windows import in_dashboard, service_of, turn_to

PICTURES = {"light": ("nous-blue", "Watch", "text=6 of 6 done"), "dark": ("default", "Book", ".pp img")}
HEIGHT = 876


def main():
    with TemporaryDirectory() as root, open_stage(selected_host("oldest"), Path(root)) as stage:
        home = stage.home
        home.add_plugin("psychopomp")
        home.data_dir("psychopomp").mkdir(parents=True)
        live_a_year(home)
        with home.gateway(), run_backend(home, "dashboard") as backend, run_chromium() as chromium:
            wait_for(lambda: not service_of(home).status().warnings, "the watch to run")
            for name, (theme, chapter, awaited) in PICTURES.items():
                home.set("dashboard.theme", theme)
                with in_dashboard(
                    chromium, backend, home, viewport={"width": 1400, "height": 1200}
                ) as window:
                    page = window.page
                    turn_to(page, chapter)
                    page.locator(awaited).wait_for()
                    clip = page.locator(".pp").bounding_box() | {"height": HEIGHT}
                    page.screenshot(path=PLUGIN / f"docs/images/page-{name}.png", clip=clip)


if __name__ == "__main__":
    main()
