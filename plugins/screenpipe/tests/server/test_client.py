"""Every way a request can go wrong gets its own answer, and none outlasts the deadline."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from recall_sets import injected, recall_from

from hermes_screenpipe.recall import answers
from hermes_screenpipe.server.client import LARGEST_REPLY, Client, Server
from hermes_screenpipe.server.faults import ADVICE, Fault
from shared.testing.servers import Response, wait_for


def kind_of(recall):
    try:
        return answers.search(recall, {"query": "connection error"})["kind"]
    except Fault as fault:
        return fault.kind


def frame(**fields):
    return {
        "data": [{"type": "OCR", "content": {"text": "x", "timestamp": "2026-12-09T15:00:00Z", **fields}}]
    }


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Response(status=401), "key_refused"),
        (Response.json({"error": "no"}, 403), "key_refused"),
        (Response.json({"code": "history_access_limited"}, 403), "history_limited"),
        (Response(status=408), "slow"),
        (Response(status=423), "locked"),
        (Response(status=500), "failed"),
        (Response(status=307, headers={"Location": "/elsewhere"}), "redirected"),
        (Response(b"<html>"), "malformed"),
        (Response(b"[" * 100_000), "malformed"),
        (Response.json([]), "malformed"),
        (Response.json({"data": "none"}), "malformed"),
        (Response.json({"data": [None]}), "malformed"),
        (Response.json({"data": [], "pagination": {"total": "many"}}), "malformed"),
        (Response.json(frame(timestamp="soon")), "malformed"),
        (Response.json(frame(text=["x"])), "malformed"),
        (Response.json(frame(frame_id="1)[x")), "malformed"),
        (Response(b" " * (LARGEST_REPLY + 1)), "oversized"),
    ],
)
def test_faults(server, reply, kind):
    server.intercept = lambda _: reply
    assert kind_of(recall_from(server)) == kind
    [request] = server.requests
    assert request.headers["Authorization"] == f"Bearer {server.key}"
    assert injected(recall_from(server), "what was that connection error?") is None


def test_a_service_that_does_not_speak_http():
    def greet(listener):
        with listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(b"220 ready\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        pool.submit(greet, listener)
        server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}", "")
        with pytest.raises(Fault) as caught, Client(server, 30) as client:
            client.health()
    assert caught.value.kind == "malformed"


def test_one_connection_serves_a_whole_question():
    def answer_twice(listener):
        with listener.accept()[0] as connection:
            for _ in range(2):
                assert connection.recv(4096).startswith(b"GET /behind/a%20proxy/health ")
                connection.sendall(b'HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n{"a": 1}')

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        pool.submit(answer_twice, listener)
        with Client(Server(f"http://127.0.0.1:{listener.getsockname()[1]}/behind/a proxy", ""), 30) as client:
            assert [client.health(), client.health()] == [{"a": 1}] * 2


def test_no_two_faults_read_the_same():
    assert len(set(ADVICE.values())) == len(ADVICE)


def test_a_stopped_server_is_down(server):
    server.stop()
    status = answers.status(recall_from(server), 0)
    assert (status["kind"], status["reachable"]) == ("down", False)
    assert server.url in status["error"]


@pytest.mark.parametrize(
    ("health", "kind"),
    [
        ({}, "nothing_found"),
        ({"audio_status": "disabled"}, "nothing_found"),
        ({"frame_status": "stale"}, "not_recording"),
        ({"audio_status": "stale"}, "not_recording"),
        ({"vision_reason": "permission_denied"}, "not_recording"),
        ({"schedule_paused": True}, "not_recording"),
    ],
)
def test_not_recording_is_not_nothing_found(server, health, kind):
    server.health |= health
    assert kind_of(recall_from(server)) == kind
    assert answers.around(recall_from(server), {"timestamp": "now"})["kind"] == kind
    status = answers.status(recall_from(server), 0)
    assert (status["recording"], status["searchable"]) == (kind == "nothing_found", True)
    assert server.key not in str(status)


def test_a_key_that_no_header_can_carry(server):
    assert kind_of(replace(recall_from(server), servers=(Server(server.url, "clé\n"),))) == "key_refused"


def test_no_proxy_is_used(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    with type(server)() as direct:
        assert kind_of(recall_from(direct)) == "nothing_found"
    assert server.requests == []


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_dripping_server_is_hung_up_on(opening):
    def drip(listener):
        with listener.accept()[0] as connection, pytest.raises(ConnectionError):
            connection.sendall(opening)
            while True:
                connection.sendall(b"x")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        dripping = pool.submit(drip, listener)
        server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}", "")
        with pytest.raises(Fault, match="in time"), Client(server, 0.5) as client:
            client.health()
        dripping.result()
    wait_for(lambda: not any(t.name.startswith("screenpipe_") for t in threading.enumerate()), "the worker")


def test_searches_from_several_turns_go_one_at_a_time(server):
    inside, crowded = threading.Lock(), []

    def linger(_):
        crowded.append(inside.locked())
        with inside:
            time.sleep(0.01)

    server.intercept = linger
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(kind_of, [recall_from(server)] * 4)) == {"nothing_found"}
    assert not any(crowded)


def test_a_fault_midway_keeps_what_was_found(server):
    server.saw("connection error 7731")
    server.intercept = lambda _: Response(status=500) if len(server.requests) > 1 else None
    answer = answers.search(recall_from(server), {"query": "connection error"})
    assert answer["results"][0]["text"] == "connection error 7731"
    assert "There may be more" in answer["message"]
