"""A profile and its conversations, against the stand-in and without Hermes."""

import threading
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

import pytest

from hermes_bilinc.mirror.builtin import FILES, BuiltinMemory
from hermes_bilinc.server.connection import Connection
from hermes_bilinc.server.outbox import Outbox
from hermes_bilinc.server.spaces import Space
from hermes_bilinc.settings import Account, Settings
from hermes_bilinc.tools import Tools
from hermes_bilinc.turns.access import Access
from hermes_bilinc.turns.conversation import Conversation
from hermes_bilinc.turns.profile import Profile
from hermes_bilinc.turns.speech import scrub
from hermes_bilinc.turns.turn import Turn
from shared.testing.bilinc import Bilinc

OWNERS_SPACE = Space("default")
# No test may depend on how quickly a busy machine answers.
TIME_LIMITS = (
    "tools.PATIENCE",
    "turns.turn.DEADLINE",
    "recall.finder._PATIENCE_WITH_MODEL",
    "recall.finder._PATIENCE_WHILE_IT_LOADS",
    "provider._PATIENCE_AT_EXIT",
    "provider._PATIENCE_AT_FIRST_USE",
)


@pytest.fixture(scope="session")
def install():
    """Add the plugin to a real home, with its time limits lifted."""

    def install(home, **settings):
        home.add_plugin("bilinc", **settings)
        for limit in TIME_LIMITS:
            *module, name = limit.split(".")
            file = home.path.joinpath("plugins/bilinc/hermes_bilinc", *module).with_suffix(".py")
            source = file.read_text(encoding="utf-8")
            assert name in source
            file.write_text(f"{source}{name} = 90\n", encoding="utf-8")

    return install


@dataclass
class Chat:
    profile: Profile
    access: Access
    settings: Settings
    conversation: Conversation = field(default_factory=Conversation)

    @property
    def turn(self):
        return Turn(self.profile, self.settings, self.access, self.conversation, "s1")

    def tool(self, verb, **args):
        return Tools(self.profile, self.access, self.conversation, "s1", UTC).call(f"bilinc_{verb}", args)

    def recall(self, words, reply="Noted."):
        """A whole turn, and what was recalled for it."""
        block = self.turn.recall(words, UTC, lambda text: "steer the model" in text)
        sent = {"role": "user", "content": words, "api_content": f"{words}\n{block}"}
        messages = [*self.conversation.messages, sent, {"role": "assistant", "content": reply}]
        self.conversation.record(words, reply, messages)
        return block


class Process:
    """One run of Hermes in a home."""

    def __init__(self, home: Path, account: Account, durable=True, name="default"):
        (home / "memories").mkdir(parents=True, exist_ok=True)
        self.home, self.now = home, 0.0
        self.connection = Connection(account, lambda: self.now)
        self.outbox = Outbox(home if durable else None)
        self.profile = Profile(name, self.connection, self.outbox, BuiltinMemory(home, scrub))
        self.profile.configure(account, tuple(FILES))
        self.mirror = self.profile.mirror

    def chat(self, space=OWNERS_SPACE, may_write=True, **settings):
        return Chat(self.profile, Access(space, may_write), Settings(**settings))

    def write(self, *entries, file="USER.md"):
        (self.home / "memories" / file).write_text("\n§\n".join(entries), encoding="utf-8")

    def end_turn(self, after=0):
        self.now += after
        self.profile.catch_up("s1")
        assert self.profile.sender.settle(90)

    def refresh(self, **options):
        self.profile.refresher.update(**options)

    def truncate_outbox(self):
        assert self.profile.sender.settle(90)  # A commit that is under way would mend the file.
        self.outbox.path.write_bytes(self.outbox.path.read_bytes()[:50])

    def die(self):
        """Its sender never sends again."""
        assert self.profile.sender.settle(90)
        assert self.profile.refresher.settle(90)
        self.profile.sender._round = lambda urgent: True
        self.profile.sender.wake()


@pytest.fixture
def server():
    with Bilinc() as server:
        yield server


@pytest.fixture
def start(server, tmp_path, monkeypatch):
    monkeypatch.setattr("hermes_bilinc.tools.PATIENCE", 90)
    monkeypatch.setattr("hermes_bilinc.turns.turn.DEADLINE", 90)
    processes = []

    def start(home="home", **options):
        processes.append(Process(tmp_path / home, Account(server.url, server.key), **options))
        return processes[-1]

    yield start
    for process in processes:
        process.die()


@pytest.fixture
def process(start):
    return start()


@pytest.fixture
def chat(process):
    return process.chat()


@pytest.fixture
def release():
    """An event that ends a stall, at the latest when the test does."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def warnings(caplog):
    return lambda: [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
