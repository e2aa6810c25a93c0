from contextlib import ExitStack, closing

import pytest

from hermes_recorder.archive import Archive
from hermes_recorder.settings import read


@pytest.fixture
def root(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def open_archive(root):
    """Opens an archive without Hermes. Each call is another run of the gateway."""
    with ExitStack() as stack:

        def opened(report=lambda _: None, **settings):
            chosen = read(
                {"plugins": {"chat_recorder": {"vault_root": str(root), "timezone": "UTC", **settings}}}
            )
            return stack.enter_context(closing(Archive(lambda: chosen, report)))

        yield opened


@pytest.fixture
def record(open_archive):
    """Records messages in a run of their own."""

    def recorded(*messages, **settings):
        archive = open_archive(**settings)
        for message in messages:
            archive.add(message)
        assert archive.flush(60)

    return recorded
