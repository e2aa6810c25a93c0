from contextlib import ExitStack, closing

import pytest

from hermes_recorder import host
from hermes_recorder.recording.intake import Intake
from hermes_recorder.settings import read


@pytest.fixture
def root(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def data(tmp_path):
    """The plugin's data folder."""
    (folder := tmp_path / "data").mkdir()
    return folder


@pytest.fixture
def open_intake(root, data):
    """Opens an intake without Hermes. Each call is another run of the gateway."""
    with ExitStack() as stack:

        def opened(report=lambda _: None, **settings):
            chosen = read(
                {"plugins": {"chat_recorder": {"vault_root": str(root), "timezone": "UTC", **settings}}}
            )
            return stack.enter_context(
                closing(Intake(lambda: chosen, report, lambda *file: host.read_words(*file), data))
            )

        yield opened


@pytest.fixture
def record(open_intake):
    """Records messages in a run of their own."""

    def recorded(*messages, **settings):
        intake = open_intake(**settings)
        for message in messages:
            intake.add(message)
        assert intake.flush(60)

    return recorded
