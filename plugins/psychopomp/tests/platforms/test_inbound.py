"""What comes in and what goes out, on Hermes's own adapter and event classes, in the host's Python."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from world import PAGE, person, prepare

from hermes_psychopomp._shared.hermes.caller import caller_of

SCRIPT = """
import asyncio, json, sys, threading
sys.path[:0] = sys.argv[1:]
from hermes_psychopomp.delivery.sender import SendFailed
from hermes_psychopomp.platforms.inbound import Inbound
from hermes_psychopomp.host import HermesProfile
from plain_adapter import FailingUploads, PlainAdapter
from world import pass_grace

def phase():
    with HermesProfile.active().reading() as (watch, _):
        return watch.state.phase

async def main():
    inbound, adapter, seen = Inbound(), PlainAdapter(), {}
    inbound.attach(None, adapter)
    code = (await adapter.sends("The code is")).split()[-1]
    for event in (
        adapter.event("ada", "A heartbeat", message_id=None),
        adapter.event("ada", "A subagent's result", internal=True),
        adapter.event("ada", "An auto-reply", is_bot=True),
        adapter.event("robot", code, is_bot=True),
        adapter.event("ben", "A housemate"),
    ):
        await adapter.handle_message(event)
    seen["after others"], seen["passed"] = phase(), list(adapter.passed)

    for text in ("What happened?", "Add milk to the list", "WAIT"):
        await adapter.handle_message(adapter.event("leo", text))
    await adapter.sends("did not count"), await adapter.sends("Take the time")
    seen["passed from the witness"] = adapter.passed[len(seen["passed"]) :]

    await adapter.handle_message(adapter.event("leo", code))
    await adapter.sends("in 24 hours")
    pass_grace(HermesProfile.active().folder)
    seen["book"] = await adapter.sends("lighthouse")
    while phase() != "carried":
        await asyncio.sleep(0.05)
    await adapter.handle_message(adapter.event("ada", "Mum, I miss you"))
    seen["after the owner"] = phase()
    seen["all confidential"] = all(sent.get("confidential") for sent in adapter.sent)

    inbound.attach(None, failing := FailingUploads())
    try:
        await asyncio.to_thread(inbound.outbound.send_file, "signal:zoe", "Book.html", "Pages")
    except SendFailed:
        seen["notices after a failed upload"] = [sent for sent in failing.sent if sent["chat"] == "zoe"]

    inbound.close()
    for thread in threading.enumerate():
        if thread.name == "psychopomp-keeper":
            await asyncio.to_thread(thread.join)
    seen["wrapped"] = ["handle_message" in vars(each) for each in (adapter, failing)]
    print(json.dumps(seen))

asyncio.run(main())
"""


def test_only_the_owner_in_person_is_a_sign_and_a_plain_channel_gets_the_book_as_text(home):
    prepare(home.data_dir("psychopomp"), person("signal", "leo"), person("signal", "ada"))
    tests = Path(__file__).parents[1]
    seen = json.loads(home.python(SCRIPT, str(tests), str(tests.parent), str(tests.parents[2])))
    assert PAGE in seen.pop("book")
    assert seen == {
        "after others": "asking",
        "passed": ["A heartbeat", "A subagent's result", "An auto-reply", "[confidential]", "A housemate"],
        "passed from the witness": ["What happened?", "Add milk to the list"],
        "after the owner": "carried",
        "all confidential": True,
        "notices after a failed upload": [],
        "wrapped": [False, False],
    }


@pytest.mark.parametrize(
    ("changes", "origin"),
    [
        ({}, "chat"),
        ({"user_id": None}, "unknown"),
        ({"is_bot": True}, "automation"),
        ({"platform": "webhook"}, "automation"),
    ],
)
def test_the_sender_of_an_event(changes, origin):
    source = {"platform": SimpleNamespace(value="telegram"), "user_id": 42, "chat_id": 42, "chat_type": "dm"}
    assert caller_of(SimpleNamespace(**source | changes)).origin == origin
