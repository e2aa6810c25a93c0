"""A profile and its conversations, against the stand-in and without Hermes."""

import threading
from dataclasses import dataclass, field
from datetime import UTC
from functools import partial
from pathlib import Path

import pytest

from hermes_bilinc.mirror.builtin import FILES, BuiltinMemory
from hermes_bilinc.server.connection import Connection
from hermes_bilinc.server.outbox import Outbox
from hermes_bilinc.settings import Account, Settings
from hermes_bilinc.stores.base import Store
from hermes_bilinc.stores.choice import ChoiceFile
from hermes_bilinc.stores.hosted import HostedStore
from hermes_bilinc.stores.local import LocalStore
from hermes_bilinc.stores.memory_file import MemoryFile
from hermes_bilinc.tools import Tools
from hermes_bilinc.turns.access import Access, owners_space
from hermes_bilinc.turns.conversation import Conversation
from hermes_bilinc.turns.speech import scrub
from hermes_bilinc.turns.turn import Turn
from shared.testing.bilinc import Bilinc


@dataclass
class Chat:
    store: Store
    access: Access
    settings: Settings
    conversation: Conversation = field(default_factory=Conversation)
    withheld: list = field(default_factory=list)
    message: str = ""

    @property
    def turn(self):
        return Turn(self.store, self.settings, self.access, self.conversation, "s1", message=self.message)

    def tool(self, verb, **args):
        return Tools(self.turn, UTC, self.withheld.extend).call(f"bilinc_{verb}", args)

    def recall(self, words, reply="Noted."):
        """A whole turn, and what was recalled for it."""
        block = self.turn.recall(words, UTC, lambda text: "steer the model" in text)
        sent = {"role": "user", "content": words, "api_content": f"{words}\n{block}"}
        messages = [*self.conversation.messages, sent, {"role": "assistant", "content": reply}]
        self.conversation.record(words, reply, messages)
        return block


class Process:
    """One run of Hermes in a home."""

    def __init__(self, home: Path, account: Account, durable=True, name="default", kind="hosted"):
        (home / "memories").mkdir(parents=True, exist_ok=True)
        self.home, self.now, self.choice = home, 0.0, ChoiceFile(home)
        self.settings = {}
        self.connection = Connection(account, lambda: self.now)
        self.outbox = Outbox(home if durable else None, partial(self.choice.uses, "hosted"))
        builtin, kept = BuiltinMemory(home, scrub), MemoryFile(home, None)
        self.local = LocalStore(MemoryFile(home, None), builtin, partial(self.choice.uses, "local"))
        self.hosted = HostedStore(name, self.connection, self.outbox, builtin, None, kept)
        for store in (self.local, self.hosted):
            store.configure(tuple(FILES), 30)
        if kind == "hosted":
            self.hosted.use(account)
        else:
            self.choice.settle(name, (), False, ())

    @property
    def store(self):
        return self.hosted if self.choice.uses("hosted") else self.local

    @property
    def mirror(self):
        return self.store.mirror

    @property
    def owner(self):
        return owners_space(self.store.profile, ["telegram:42"])

    def chat(self, space="owner", may_write=True, **settings):
        return Chat(
            self.store,
            Access(self.owner if space == "owner" else space, may_write),
            Settings(**self.settings | settings),
        )

    def write(self, *entries, file="USER.md"):
        (self.home / "memories" / file).write_text("\n§\n".join(entries), encoding="utf-8")

    def end_turn(self, after=0):
        self.now += after
        self.store.catch_up("s1")
        assert self.hosted.sender.settle(90)

    def refresh(self, **options):
        self.store.upkeep.update(**options)

    def truncate_outbox(self):
        assert self.hosted.sender.settle(90)  # A commit that is under way would mend the file.
        self.outbox.path.write_bytes(self.outbox.path.read_bytes()[:50])

    def die(self):
        """Its sender never sends again."""
        assert self.hosted.sender.settle(90)
        assert self.hosted.refresher.settle(90)
        assert self.local.upkeep.settle(90)
        self.hosted.sender._round = lambda urgent: True
        self.hosted.sender.wake()


@pytest.fixture
def server():
    with Bilinc() as server:
        yield server


@pytest.fixture
def start(server, tmp_path, monkeypatch):
    monkeypatch.setattr("hermes_bilinc.tools.PATIENCE", 90)
    monkeypatch.setattr("hermes_bilinc.turns.turn.DEADLINE", 90)
    for name in ("CHECKING", "FILLING"):
        monkeypatch.setattr(f"hermes_bilinc.stores.base.PATIENCE_WHILE_{name}", 90)
    processes = []

    def start(home="home", **options):
        processes.append(Process(tmp_path / home, Account(server.url, server.key), **options))
        return processes[-1]

    yield start
    for process in processes:
        process.die()


@pytest.fixture
def kind():
    """Parametrise it to run a test on the local store too."""
    return "hosted"


@pytest.fixture
def process(start, kind):
    return start(kind=kind)


@pytest.fixture
def asking_server(process):
    process.settings["server_recall"] = True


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
