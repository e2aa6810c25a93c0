import itertools

import pytest

from shared.testing.browser import npm_packages, run_chromium
from shared.testing.dashboard import run_backend
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

from . import PLUGIN
from .windows import Dashboard, add_profile, in_desktop, service_of

_numbers = itertools.count()


@pytest.fixture(scope="module")
def web_stage(tmp_path_factory):
    """On the oldest pin, because the current one's web backend does not start on Python 3.11."""
    with open_stage(selected_host("oldest"), tmp_path_factory.mktemp("home")) as stage:
        stage.home.add_plugin("psychopomp", weekly_page=False)
        yield stage
    assert stage.home.take_escapes() == []


@pytest.fixture(scope="module")
def packages():
    return npm_packages(PLUGIN / "page")


@pytest.fixture(scope="module")
def chromium():
    with run_chromium() as browser:
        yield browser


@pytest.fixture
def profile(web_stage):
    """A first run, in a profile of its own, so that a file's tests can share one backend."""
    return add_profile(web_stage.home, f"person{next(_numbers)}")


@pytest.fixture(scope="module")
def backend(web_stage):
    return web_stage.open(run_backend(web_stage.home, "serve"))


@pytest.fixture(scope="module")
def dashboard(web_stage):
    with Dashboard(web_stage.home) as running:
        yield running


@pytest.fixture
def is_newer():
    return True


@pytest.fixture
def window(chromium, backend, profile, is_newer):
    with in_desktop(chromium, backend, profile, is_newer) as opened:
        yield opened


@pytest.fixture
def page(window):
    return window.page


@pytest.fixture
def service(profile):
    return service_of(profile)
