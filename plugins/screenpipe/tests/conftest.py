from datetime import timedelta

import pytest
from recall_sets import AFTERNOON

from shared.testing.screenpipe import Frame, Screenpipe


class Desk(Screenpipe):
    """The stand-in, on the afternoon at which the tests' clock stands."""

    def __init__(self):
        super().__init__()
        self.now = lambda: AFTERNOON.now

    def saw(self, text, minutes_ago=30, app="Terminal", window="", url=None):
        self.show([Frame(AFTERNOON.now - timedelta(minutes=minutes_ago), text, app, window, url)])

    def heard(self, text, minutes_ago=30, speaker=None):
        self.hear(AFTERNOON.now - timedelta(minutes=minutes_ago), text, speaker)


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    """A loaded machine must not change an answer."""
    monkeypatch.setattr("hermes_screenpipe.recall.act.TURN_SECONDS", 60)
    monkeypatch.setattr("hermes_screenpipe.recall.act.TOOL_SECONDS", 60)


@pytest.fixture
def server():
    with Desk() as desk:
        yield desk
