"""No lost or doubled write."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hermes_bilinc.memories.writes import Write
from hermes_bilinc.server.outbox import OutboxError
from hermes_bilinc.settings import Account
from shared.testing.bilinc import WRITES, lose_reply, maintenance, refuse, stall
from shared.testing.servers import wait_for

PREFIX = "hermes1::default::owner::"


def steps(server, name):
    return [change["op"] for change in server.changes.get(PREFIX + name, [])]


def test_writes_outlive_an_outage_and_the_process_in_order(start, server):
    first = start()
    chat = first.chat()
    server.stop()
    result = chat.tool("remember", key="bins", value="Bins go out Tuesday")
    assert (result["status"], "success" in result) == ("queued", False)
    assert "cannot be reached" in result["note"]
    chat.tool("remember", key="gate", value="The gate sticks")
    first.chat().tool("revise", key="bins", value="Bins go out Wednesday")
    chat.tool("forget", key="gate", reason="Mended")
    first.die()

    server.start()
    second = start()
    second.end_turn()
    assert [call.name for call in server.calls(*WRITES)] == ["commit", "revise"]
    assert "sticks" not in server.everything_received
    assert server.values() == ["Bins go out Wednesday"]
    assert second.outbox.waiting() == second.outbox.refused() == []
    assert b"Wednesday" not in second.outbox.path.read_bytes()
    assert second.outbox.path.stat().st_mode & 0o077 == 0


def test_the_courier_retries_with_no_further_turn_and_then_ends(start, server, monkeypatch):
    for module in ("connection", "sender"):
        monkeypatch.setattr(f"hermes_bilinc.server.{module}.PAUSE", 0.01)
    process, threads = start(), set(threading.enumerate())
    server.credits = 0
    assert "no credits" in process.chat().tool("remember", key="bins", value="Tuesday")["note"]
    server.credits, process.now = 5, 1
    wait_for(server.values, "the write")
    wait_for(lambda: set(threading.enumerate()) <= threads, "the sender to end")


@pytest.mark.parametrize("receipt_expires", [False, True])
@pytest.mark.parametrize(("verb", "op"), [("remember", "create"), ("revise", "update"), ("forget", "forget")])
def test_a_lost_reply_doubles_nothing(process, server, verb, op, receipt_expires):
    if verb != "remember":
        server.put(PREFIX + "bins", "Monday")
    server.fail(lose_reply, *WRITES, times=1)
    assert process.chat().tool(verb, key="bins", value="Tuesday", reason="r")["status"] == "queued"
    if receipt_expires:
        server.receipts.clear()
    process.end_turn(after=61)
    first, second = server.calls(*WRITES)
    assert first == second
    assert (steps(server, "bins").count(op), server.credits) == (1, 1999)
    assert process.outbox.waiting() == process.outbox.refused() == []


def test_a_slow_write_is_called_queued_and_still_lands(chat, server, release, monkeypatch):
    monkeypatch.setattr("hermes_bilinc.tools.PATIENCE", 0.05)
    server.fail(stall(release), "commit")
    assert chat.tool("remember", key="bins", value="Tuesday")["status"] == "queued"
    release.set()
    assert chat.store.sender.settle(90)
    assert (server.values(), chat.store.outbox.waiting()) == (["Tuesday"], [])


def test_a_queued_removal_is_not_recalled(process, server):
    server.put("dog", "The dog is called Biscuit")
    server.fail(refuse(500, "internal"), "forget")
    assert process.chat().tool("forget", key="dog", reason="r")["status"] == "queued"
    assert process.chat().recall("my dog") == ""
    assert "queued write" in process.chat().tool("recall", query="dog")["memories"][0]["note"]


def test_a_queued_revision_does_not_trample_a_later_one(process, server):
    server.put("home", "Leeds")
    server.stop()
    process.chat().tool("revise", key="home", value="York")
    server.put("home", "Hull")
    server.start()
    process.end_turn(after=61)
    assert server.values() == ["Hull"]
    assert [write.value for write in process.outbox.refused()] == ["York"]


def test_a_refused_write_is_kept_and_blocks_nothing(process, server, warnings):
    server.credits = 0
    for name in ("first", "second"):
        process.chat().tool("remember", key=name, value=f"the {name} fact")
    server.credits = 5
    server.fail(refuse(422, "secret_detected"), "commit", holding="first")
    process.end_turn(after=61)
    assert server.values() == ["the second fact"]
    assert [write.refusal for write in process.outbox.refused()] == ["Bilinc found a credential in it"]
    assert len(warnings()) == 2
    assert "fact" not in "".join(warnings())


def test_a_write_that_the_server_chokes_on_is_overtaken_but_not_by_its_own_key(process, server):
    server.fail(refuse(500, "internal"), "commit", holding="poison")
    chat = process.chat()
    chat.tool("remember", key="a", value="poison")
    chat.tool("revise", key="a", value="antidote")
    assert chat.tool("remember", key="b", value="harmless")["status"] == "stored"
    server.heal()
    chat.tool("remember", key="c", value="later")
    assert process.store.sender.settle(90)
    assert sorted(server.values()) == ["antidote", "harmless", "later"]


def test_two_processes_send_each_write_once(start, server):
    processes = [start(), start()]

    def remember(number):
        return processes[number % 2].chat().tool("remember", key=f"k{number}", value=f"v{number}")

    with ThreadPoolExecutor(4) as pool:
        assert all(result["success"] for result in pool.map(remember, range(24)))
    assert len(server.calls("commit")) == len(server.entries) == 24


def test_a_new_key_is_tried_at_once(process, server):
    server.key = "rotated"
    assert "rejected the API key" in process.chat().tool("remember", key="bins", value="Tuesday")["note"]
    process.store.use(Account(server.url, "rotated"))
    process.end_turn()
    assert server.values() == ["Tuesday"]


def test_without_durable_writes_nothing_touches_the_disk(start, server):
    process = start(durable=False)
    process.write("Ada lives in Leeds")
    server.stop()
    assert "keeps running" in process.chat().tool("remember", key="bins", value="Tuesday")["note"]
    server.start()
    process.end_turn(after=61)
    assert server.values() == ["Tuesday", "Ada lives in Leeds"]
    assert [path.name for path in process.home.rglob("*") if path.is_file()] == ["USER.md"]


@pytest.mark.parametrize("damage", ["garbage", "newer"])
def test_an_outbox_that_cannot_be_read_is_reported_and_kept(process, server, damage):
    path = process.outbox.path
    if damage == "garbage":
        path.write_bytes(b"not a database" * 99)
    else:
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 2")
    content = path.read_bytes()
    server.put("dog", "The dog is called Biscuit")
    assert str(path) in process.chat().tool("remember", key="bins", value="Tuesday")["error"]
    assert "Biscuit" in process.chat().recall("my dog")
    assert path.read_bytes() == content


def test_a_full_disk_fails_the_new_write_and_keeps_the_old(process, server):
    server.stop()
    chat = process.chat()
    chat.tool("remember", key="bins", value="Tuesday")
    process.outbox._file._pragmas += ("max_page_count = 1",)
    assert "disk is full" in chat.tool("remember", key="long", value="x" * 30_000)["error"]
    server.start()
    process.end_turn(after=61)
    assert server.values() == ["Tuesday"]


def test_the_outbox_has_a_limit(process, monkeypatch):
    monkeypatch.setattr("hermes_bilinc.server.outbox.MOST_WRITES", 1)
    process.outbox.add(Write("create", ("a",), "v"))
    with pytest.raises(OutboxError, match="already holds"):
        process.outbox.add(Write("create", ("b",), "v"))


def test_a_captured_turn_expires_on_time_however_long_it_waited(process, server):
    chat = process.chat(capture_turns=True, capture_ttl_days=3)
    for days in (2, 4):
        chat.turn.capture(f"waited {days} days", "Noted.")
        write = process.outbox.waiting()[-1]
        process.outbox.replace(write, replace(write, queued_at=write.queued_at - days * 86_400))
    process.end_turn()
    [commit] = (call.body for call in server.calls("commit"))
    assert commit["key"].startswith(f"{PREFIX}hermes_session::s1::")
    assert commit["value"] == "User: waited 2 days\nAssistant: Noted."
    assert commit["ttl"] == pytest.approx(86_400, abs=300)


FAULTS = {"lost": lose_reply, "down": maintenance, "spent": refuse(402, "payment_required")}


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.sampled_from(["a", "b", "a", "b", "restart", "expire", *FAULTS]), min_size=4, max_size=12))
def test_every_write_lands_once_and_in_order_whatever_happens(start, server, events):
    run = len(server.received)
    process, written = start(f"home{run}"), {}
    for number, event in enumerate(events):
        if event in FAULTS:
            server.fail(FAULTS[event], *WRITES, times=2)
        elif event == "expire":
            server.receipts.clear()
        elif event == "restart":
            process.die()
            process = start(f"home{run}")
        else:
            values = written.setdefault(f"{event}{run}", [])
            process.chat().tool("revise" if values else "remember", key=f"{event}{run}", value=f"v{number}")
            values.append(f"v{number}")
    server.heal()
    process.end_turn(after=200)
    assert {name: [c["after"] for c in server.changes[PREFIX + name]] for name in written} == written
    assert process.outbox.waiting() == process.outbox.refused() == []


@pytest.mark.parametrize("moment", ["while it waits", "just before it lands"])
def test_nothing_is_overwritten_where_if_absent_is_ignored(process, server, moment):
    def rival_first(answer):
        server.put(PREFIX + "dog", "Biscuit")
        return answer()

    server.honours_if_absent = False
    server.fail(maintenance if moment == "while it waits" else rival_first, "commit", times=1)
    result = process.chat().tool("remember", key="dog", value="Rex")
    if moment == "while it waits":
        server.put(PREFIX + "dog", "Biscuit")
        process.end_turn(after=200)
        assert [write.value for write in process.outbox.refused()] == ["Rex"]
    else:
        assert "already exists" in result["error"]
    assert server.values() == ["Biscuit"]


def test_a_write_may_take_longer_than_a_read(chat, server, monkeypatch):
    def slowly(answer):
        time.sleep(0.6)
        return answer()

    monkeypatch.setattr("hermes_bilinc.server.client.TIMEOUT", 0.3)
    server.fail(slowly, "commit")
    body = {"key": "bins", "value": "Tuesday"}
    assert chat.store.connection.api.write("commit", body, "ticket")["success"]


def test_a_truncated_outbox_names_a_remedy_that_works(process, server):
    chat, path = process.chat(), process.outbox.path
    chat.tool("remember", key="gate", value="The gate sticks")
    process.truncate_outbox()
    assert "Move that file aside" in chat.tool("remember", key="bins", value="Tuesday")["error"]
    path.rename(path.with_suffix(".damaged"))
    assert chat.tool("remember", key="bins", value="Tuesday")["status"] == "stored"
