"""The harness as a pytest plugin, which ``.pytest.ini`` loads for every suite."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import pytest
from hypothesis import HealthCheck, settings

from shared.tooling.hosts import Host, selected_host

from .guard import loopback_guard
from .home import Home
from .model import ScriptedModel
from .stage import Stage, open_stage
from .synapse import Synapse, run_synapse
from .telegram import Telegram

NewStage = Callable[[], AbstractContextManager[Stage]]

_OPEN_HOMES = pytest.StashKey[list[Home]]()
_ESCAPES = pytest.StashKey[list[str]]()
_TELLING_LOGS = ("agent.log", "gateway-output.log", "terminal.log")
_LOG_TAIL = 4000


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_OPEN_HOMES], config.stash[_ESCAPES] = [], []
    # `-m contract` runs only the tests that someone points at their own Screenpipe or Bilinc.
    if config.getoption("markexpr") != "contract":
        loopback_guard.install(config.stash[_ESCAPES].append)
    settings.register_profile(
        "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
    )
    settings.load_profile("seeded")


def pytest_itemcollected(item: pytest.Item) -> None:
    for fixture, mark in (("host", "e2e"), ("synapse", "matrix")):
        if fixture in getattr(item, "fixturenames", ()):
            item.add_marker(mark)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    try:
        return (yield)
    finally:
        own = item.config.stash[_ESCAPES]
        escapes = [
            *own,
            *(attempt for home in item.config.stash[_OPEN_HOMES] for attempt in home.take_escapes()),
        ]
        own.clear()
        _refuse(escapes)


def _refuse(escapes: list[str]) -> None:
    if escapes:
        pytest.fail(f"tried to leave loopback: {sorted(set(escapes))}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if report.failed:
        for home in item.config.stash[_OPEN_HOMES]:
            for file in home.log_files():
                if file.name in _TELLING_LOGS and (log := file.read_text(encoding="utf-8", errors="replace")):
                    report.sections.append((str(file), log[-_LOG_TAIL:]))
    return report


@pytest.fixture(scope="session")
def host() -> Host:
    return selected_host()


@pytest.fixture(scope="session")
def synapse(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Synapse]:
    with run_synapse(tmp_path_factory.mktemp("synapse")) as server:
        yield server


@pytest.fixture(scope="session")
def new_stage(pytestconfig: pytest.Config, host: Host, tmp_path_factory: pytest.TempPathFactory) -> NewStage:
    """Opens a stage whose logs a failure shows, and whose connections are checked."""

    @contextmanager
    def watched() -> Iterator[Stage]:
        with open_stage(host, tmp_path_factory.mktemp("home")) as stage:
            pytestconfig.stash[_OPEN_HOMES].append(stage.home)
            yield stage
        pytestconfig.stash[_OPEN_HOMES].remove(stage.home)
        _refuse(stage.home.take_escapes())

    return watched


@pytest.fixture
def stage(new_stage: NewStage) -> Iterator[Stage]:
    with new_stage() as opened:
        yield opened


@pytest.fixture(scope="module")
def module_stage(new_stage: NewStage) -> Iterator[Stage]:
    """One stage for a whole file, whose tests can then share a gateway: each start takes seconds."""
    with new_stage() as opened:
        yield opened


@pytest.fixture
def home(stage: Stage) -> Home:
    return stage.home


@pytest.fixture
def model(stage: Stage) -> ScriptedModel:
    return stage.model


@pytest.fixture
def telegram(stage: Stage) -> Telegram:
    return stage.telegram
