"""Several computers."""

import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from afternoon import talk, use
from recall_sets import AFTERNOON, injected, recall_from

from hermes_screenpipe._shared.settings.parsers import SettingsError, parse_settings
from hermes_screenpipe.recall import act, answers, clips, periods
from hermes_screenpipe.server.client import Server
from hermes_screenpipe.server.faults import Fault
from hermes_screenpipe.server.routes import is_in_the_clear
from hermes_screenpipe.settings import Settings
from shared.testing.servers import wait_for

QUESTION = "what was that connection error?"


@pytest.fixture
def laptop(server):
    with type(server)() as other:
        other.key = "its own"
        server.saw("connection error 1111")
        other.saw("connection error 2222", 29)
        yield other


@pytest.fixture
def recall(server, laptop):
    servers = Server(server.url, server.key, "desk"), Server(laptop.url, laptop.key, "laptop")
    return replace(recall_from(server), servers=servers)


def test_they_are_asked_side_by_side_and_results_name_them(server, laptop, recall):
    both = threading.Barrier(2, timeout=60)
    for one in (server, laptop):
        one.intercept = lambda _, one=one: (len(one.requests) == 1 and both.wait(), None)[1]
    context = injected(recall, QUESTION)
    assert "Terminal (desk)] connection error 1111" in context
    assert "Terminal (laptop)] connection error 2222" in context
    for answer in (
        answers.search(recall, {"query": "error"}),
        answers.around(recall, {"timestamp": "15:00"}),
    ):
        assert {row["device"]: row["text"][-4:] for row in answer["results"]} == {
            "desk": "1111",
            "laptop": "2222",
        }
    with pytest.raises(Fault, match="`on desk` or `on laptop`"):
        clips.offer(recall, "last hour")
    assert clips.offer(recall, "last hour on Laptop").device == "laptop"


def test_a_meeting_on_two_computers_counts_once(server, laptop, recall):
    start = AFTERNOON.now - timedelta(hours=3)
    for one in (server, laptop):
        use(one, start, 0, 20, "zoom.us", "Zoom Meeting")
        lines = talk(one, start, 0, 20, "Marta")
    answer = periods.timeline(recall, {"period": "12:00 to 14:00"})
    assert (len(answer["meetings"]), answer["meeting_minutes"], answer["screen_minutes"]) == (1, 20, 20)
    assert [line.partition("] ")[2] for line in periods.transcript(recall, {})["lines"]] == lines


def test_a_sleeping_one_delays_no_turn_after_the_first(laptop, recall, monkeypatch):
    woken = threading.Event()
    laptop.intercept = lambda _: woken.wait() and None
    monkeypatch.setattr(act, "TURN_SECONDS", 1.5)
    injected(recall, QUESTION)
    monkeypatch.setattr(act, "TURN_SECONDS", 3600)  # Any waiting would now hang the test.
    monkeypatch.setattr(act, "TOOL_SECONDS", 3600)
    assert "1111" in injected(recall, QUESTION)
    answer = periods.timeline(recall, {})
    assert (answer["complete"], "laptop: It did not answer" in answer["message"]) == (False, True)
    woken.set()
    wait_for(lambda: not recall.servers[1].is_asleep, "the laptop to wake")
    assert "2222" in injected(recall, QUESTION)


def test_one_that_is_down_is_named(laptop, recall):
    laptop.stop()
    for query in ("error", "kayak"):
        assert "laptop: Screenpipe is not answering" in answers.search(recall, {"query": query})["message"]
    assert answers.status(recall, 0)["devices"]["laptop"]["kind"] == "down"


@pytest.mark.parametrize(
    "typed",
    [{"pc": "pc:3030"}, [{"pc": "http://pc:3030"}], "pc=pc:3030", "pc: http://pc:3030/", '{"pc": "pc:3030"}'],
)
def test_devices_as_people_type_them(typed):
    assert parse_settings(Settings, {"devices": typed}, "here").devices == {"pc": "http://pc:3030"}


@pytest.mark.parametrize(
    "typed",
    [{"pc": {"url": "pc", "key": "s3cret"}}, "pc:3030", ["http://pc:3030"], {"a b": "x", "A-B": "y"}, True],
)
def test_bad_devices_are_named_but_not_repeated(typed):
    with pytest.raises(SettingsError, match="devices must be") as error:
        parse_settings(Settings, {"devices": typed}, "here")
    assert "s3cret" not in str(error.value)


def test_which_addresses_are_in_the_clear(monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda name, _: [(0, 0, 0, "", ("100.70.1.3", 0))])
    safe = [
        "https://192.0.2.1",
        "http://localhost:1",
        "http://[::1]",
        "http://100.70.1.2",
        "http://a.b.ts.net",
        "http://laptop",
    ]
    assert list(filter(is_in_the_clear, [*safe, "http://192.168.1.5:3030"])) == ["http://192.168.1.5:3030"]
