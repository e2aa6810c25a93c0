"""6,000 messages in 50 chats through all five plugins, while things go wrong around them.

A round is 500 messages: one turn of the agent in each chat, and otherwise group talk that does not wake it.
Each message that the stand-in for Telegram was given must be in the vault exactly once.
"""

import json
import random
import re
import resource
from collections import Counter
from contextlib import contextmanager, nullcontext

import psutil
import pytest
from all_five import add_all, set_owners, start_afresh

from shared.testing.model import Call
from shared.testing.scenes import scene_of, screenpipe
from shared.testing.servers import wait_for
from shared.testing.telegram import HOUSEMATE, OWNER, Group

pytestmark = [pytest.mark.soak, pytest.mark.timeout(3600)]

GROUPS = [Group(-1000 - number, f"Circle {number}") for number in range(49)]
ROUNDS = [
    "kill",
    "outage and kill",
    "stop",
    "kill",
    "stop with a failing disk",
    "stop with a bad setting",
    "reload",
    "calm",
    "outage",
    "failing disk",
    "calm",
    "calm",
]
WARM_AFTER = 7
ROUND = 500
WHILE_DOWN = 120
TIMEZONE = "plugins.entries.chat_recorder.settings.timezone"


class Soak:
    def __init__(self, stage, gateway):
        self.stage, self.gateway = stage, gateway
        self.random = random.Random(0)
        self.said = 0
        self.facts = []
        self.under_way = 0

    def words(self, text):
        self.said += 1
        return f"{text} (m{self.said}.)"

    def chatter(self, count):
        for _ in range(count):
            speaker, group = self.random.choice([OWNER, HOUSEMATE]), self.random.choice(GROUPS)
            self.stage.telegram.say(self.words("Some talk"), speaker, group)

    def turns(self):
        telegram, model = self.stage.telegram, self.stage.model
        for first in range(0, len(GROUPS), 7):
            since, groups = len(telegram.sent), GROUPS[first : first + 7]
            for group in groups:
                telegram.say(self.words("@hermes_test_bot when do the bins go out?"), HOUSEMATE, group)
            for group in groups:
                telegram.wait_for_message(group, "Noted", since)
        fact = f"Parcel {len(self.facts)} is under the stairs."
        words = self.words("Keep this in mind")
        model.when(
            words, Call("bilinc_remember", {"key": f"parcel{len(self.facts)}", "value": fact}), "Kept."
        )
        telegram.ask(words, expect="Kept")
        self.facts.append(fact)
        telegram.ask(self.words(screenpipe.QUESTION), expect="Your worker")

    def command(self):
        self.stage.telegram.ask(self.words("/version"), expect="Hermes Agent")

    def vault(self):
        notes = self.stage.home.data_dir("chat_recorder").rglob("*.md")
        return {note: note.read_bytes() for note in notes}

    def sent(self):
        return set(map(int, re.findall(r"\(m(\d+)\.\)", json.dumps(self.stage.telegram.received))))

    def recorded(self):
        return Counter(map(int, re.findall(rb"\(m(\d+)\.\)", b"".join(self.vault().values()))))

    def ledger(self):
        return (self.stage.home.data_dir("command-ledger") / "commands.jsonl").read_bytes()

    def footprint(self):
        process = psutil.Process(self.gateway.process.pid)
        return {
            "MB": process.memory_info().rss >> 20,
            "threads": process.num_threads(),
            "files": process.num_fds(),
        }

    @contextmanager
    def outage(self):
        servers = self.stage.services.values()
        for server in servers:
            server.stop()
        yield
        for server in servers:
            server.start()

    @contextmanager
    def failing_disk(self):
        """With a file size limit of zero, every write of the gateway fails, as on a full disk."""
        process = psutil.Process(self.gateway.process.pid)
        limits = process.rlimit(resource.RLIMIT_FSIZE)
        process.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        if self.gateway.process.poll() is None:
            process.rlimit(resource.RLIMIT_FSIZE, limits)

    def stop_amid(self, trouble):
        """Where not even the spool can be written, Telegram keeps the messages, up to 100."""
        telegram, home, since = self.stage.telegram, self.stage.home, len(self.stage.telegram.sent)
        wait_for(lambda: not telegram.undelivered, "the turns to be acknowledged")
        with self.failing_disk() if "disk" in trouble else nullcontext():
            if "setting" in trouble:
                home.set(TIMEZONE, "Europe/Berlinn")
            self.chatter(90 if "disk" in trouble else 250)
            telegram.wait_for_message(OWNER, "cannot write to the vault", since)
            self.gateway.stop()
        assert self.said not in self.recorded()
        home.set(TIMEZONE, "UTC")
        self.gateway.start()
        telegram.wait_for_message(OWNER, "writing to the vault again", since)

    def play(self, trouble):
        first, telegram = self.said + 1, self.stage.telegram
        self.command()
        if "outage" in trouble:
            with self.outage():
                self.turns()
        else:
            self.turns()
        if trouble == "failing disk":
            with self.failing_disk():
                self.command()
                self.chatter(200)
                wait_for(lambda: not telegram.undelivered, "Hermes to take the messages")
                assert self.said not in self.recorded()
        elif trouble.startswith("stop with"):
            self.stop_amid(trouble)
        burst = self.said + 1
        self.chatter(first + ROUND - WHILE_DOWN - burst)
        if ends := "kill" in trouble or trouble == "stop":
            wait_for(lambda: burst in self.recorded(), "the start of the burst", interval=0.001)
            (self.gateway.stop if trouble == "stop" else self.gateway.kill)()
            self.under_way += len(set(range(burst, self.said + 1)) - self.recorded().keys())
        elif trouble == "reload":
            self.stage.home.reload_plugins()
        self.chatter(WHILE_DOWN)
        if ends:
            self.gateway.start()
        wait_for(lambda: not telegram.undelivered, "Hermes to catch up")
        wait_for(lambda: self.sent() <= self.recorded().keys(), "the round to reach the vault", interval=0.3)


def test_soak(stage):
    home = stage.home
    add_all(stage)
    home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
    set_owners(home, "telegram:42")
    home.set("platforms.telegram.extra.require_mention", True)
    home.set(TIMEZONE, "UTC")
    home.set("memory.bilinc.capture_turns", True)
    bilinc = stage.services["bilinc"]
    soak = Soak(stage, stage.open(home.gateway()))
    for folder in ("psychopomp", "screenpipe", "command-ledger"):
        scene_of(folder).play(stage)
    start_afresh(stage)  # Bilinc captures nothing more of a conversation that has touched the Book.
    commands_before = soak.ledger().count(b"\n")

    footprints = []
    for trouble in ROUNDS:
        vault, ledger = soak.vault(), soak.ledger()
        soak.play(trouble)
        assert [note for note, old in vault.items() if not note.read_bytes().startswith(old)] == []
        assert soak.ledger().startswith(ledger)
        footprints.append(soak.footprint())
        print(f"{soak.said:5} messages, {trouble:16} {footprints[-1]}")

    print(f"Not yet in the vault when the gateway ended: {soak.under_way}")
    assert soak.under_way, "no kill came in mid-burst"
    assert len(soak.sent()) == len(ROUNDS) * ROUND
    assert soak.recorded() == dict.fromkeys(soak.sent(), 1)
    for content in soak.vault().values():
        assert b"stage:gap" not in content
        assert set(Counter(re.findall(rb"<!-- event:\S+ -->", content)).values()) == {1}

    rows = [json.loads(line) for line in soak.ledger().splitlines()[commands_before:]]
    assert [row["command"] for row in rows] == ["version"] * len(ROUNDS)

    wait_for(
        lambda: sorted(bilinc.values("::parcel")) == sorted(soak.facts), "Bilinc to catch up", timeout=180
    )
    captured = Counter(re.findall(r"\(m(\d+)\.\)", json.dumps(bilinc.values())))
    print(f"Turns captured in Bilinc: {len(captured)}")
    assert len(captured) == len(ROUNDS) * (len(GROUPS) + 2)
    assert set(captured.values()) == {1}

    status = stage.telegram.ask("/psychopomp status", expect="keeping watch")
    assert "Mia" in status
    assert "Noor" in status

    warm, last = footprints[WARM_AFTER], footprints[-1]
    assert last["MB"] <= warm["MB"] * 1.1
    assert last["threads"] <= warm["threads"] + 5
    assert last["files"] <= warm["files"] + 10
