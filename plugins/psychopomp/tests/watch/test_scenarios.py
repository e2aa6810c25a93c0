"""Seven failures that users of other dead man's switches have reported.

Who counts as the owner, the heart of the first, is tested in Hermes itself: see test_door and test_terminal.
"""

import os
import subprocess
import sys
from collections import Counter

import pytest
from world import ADA, ADA_ON_SIGNAL, ENGLISH, LEO, MIA, NOOR, STRANGER

from hermes_psychopomp import wording
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.watch import answers, outbox
from shared.testing.servers import wait_for

SLOW_GATEWAY = """
import sys, time
from pathlib import Path
from world import *

class SlowPost(FakePost):
    def send(self, address, text, file=""):
        time.sleep(0.1)
        with open(folder / "sent.log", "a") as log:
            print(address, file or text[:30], file=log)

folder = Path(sys.argv[1])
keeper = Scheduler(folder, lambda: Profile(folder, Settings(grace_hours=0)), SlowPost(), sleep=lambda _: None)
print("ready", flush=True)
keeper.run()
"""


def test_1_other_peoples_activity_does_not_put_off_the_witness(world):
    world.tick()
    for _ in range(60):
        world.receive(STRANGER, "Out of office", is_admitted=True)
        world.receive(LEO, "hello", is_admitted=True)
        world.service.draft("By a scheduled job", "Words.")
        world.tick(86400)
    assert "for 39 days" in world.texts(LEO)[0]


def test_2_three_processes_with_a_slow_sender_deliver_one_copy(asked):
    command = [sys.executable, "-c", SLOW_GATEWAY, str(asked.folder)]
    options = {"env": {"PYTHONPATH": os.pathsep.join(sys.path)}, "stdout": subprocess.PIPE}
    gateways = [subprocess.Popen(command, **options) for _ in range(3)]
    try:
        assert [gateway.stdout.readline().strip() for gateway in gateways] == [b"ready"] * 3
        asked.receive(LEO, asked.code())
        wait_for(lambda: asked.state.phase == "carried", "the passage", interval=0.2)
    finally:
        for gateway in gateways:
            gateway.kill()
            gateway.communicate()
    lines = (asked.folder / "sent.log").read_text().splitlines()
    assert len(lines) == len(set(lines)) == 7
    assert sum(line.startswith(MIA) for line in lines) == 2


def test_3_a_restart_after_confirmation_completes_and_status_agrees(asked):
    asked.receive(LEO, asked.code())
    assert not any(envelope.carried_at for envelope in asked.service.status().envelopes)
    asked.restart()
    asked.tick()
    status = asked.service.status()
    assert (status.watch.phase, len(asked.carried())) == ("carried", 3)
    assert [envelope.route for envelope in status.envelopes] == ["It was carried.", "It was handed to Leo."]


def test_4_a_witness_whose_reply_never_arrived_blocks_arming(fresh):
    fresh.service.enrol(ADA, "Ada")
    fresh.service.invite("Leo")
    fresh.tick()
    with pytest.raises(Refusal, match="No invitation code has reached me from Leo"):
        fresh.service.watch()


def test_5_a_replaced_witness_has_no_code_and_receives_nothing(asked):
    old_code = asked.code()
    asked.post.sent.clear()
    asked.service.remove_witness("Leo")
    asked.add_witness("Noor", NOOR)
    asked.service.watch()
    asked.wait(days=39)
    assert [witness.name for witness in asked.service.status().witnesses] == ["Noor"]
    assert asked.says(LEO, old_code) == wording.not_the_code(ENGLISH)
    asked.says(NOOR, asked.code(NOOR))
    [farewell] = asked.texts(LEO)
    assert asked.carried() and "released you as a witness" in farewell


def test_6_the_second_chat_and_the_status_warn_and_one_reply_cancels(world):
    world.configure(grace_hours=24)
    world.service.enrol(ADA_ON_SIGNAL, "Ada")
    world.post.blocked.add(ADA.identity)
    world.wait(days=39)
    world.says(LEO, world.code())
    assert world.texts(ADA_ON_SIGNAL, "Leo has confirmed")
    assert "Leo has confirmed" in world.service.status().watch.sentence
    world.owner_speaks()
    world.wait(days=3)
    assert not world.carried()


def test_7_ten_thousand_ticks_with_restarts_send_exactly_the_schedule(world):
    sent = []
    for run in range(100):
        with world.profile.writing() as (watch, _):
            if run == 90:
                answers.receive(watch, LEO, sent[-1][1].split()[-1], is_admitted=False)
            for _ in range(100):
                watch.pass_time(600, listening=True)
                while parcel := outbox.claim(watch):
                    sent.append((parcel.kind, outbox.opening(watch, parcel)))
                    outbox.delivered(watch, parcel)
    # The code came on day 62.5, after requests on days 39, 42, 45, 48, 55 and 62.
    kinds = Counter(kind for kind, _ in sent)
    assert kinds == {"check_in": 3, "request": 6, "confirmed": 1, "book": 1, "letter": 2}
