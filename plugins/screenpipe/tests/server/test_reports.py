"""Faults that Screenpipe's users have reported, each of which a client could repeat."""

import threading
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from recall_sets import AFTERNOON, injected, recall_from

from hermes_screenpipe._shared.text.periods import Clock
from hermes_screenpipe.recall import answers
from hermes_screenpipe.server.faults import Fault
from shared.testing.screenpipe import Frame
from shared.testing.servers import Response

QUESTION = "what was that connection error?"
ERROR = "connection error: db.internal:5432 refused"
LOS_ANGELES = ZoneInfo("America/Los_Angeles")


def search(server, query, clock=AFTERNOON, **settings):
    return answers.search(recall_from(server, clock, **settings), {"query": query})


def row(text, timestamp="2026-12-09T15:00:00Z"):
    return {
        "type": "OCR",
        "content": {"frame_id": 1, "text": text, "timestamp": timestamp, "app_name": "Mail"},
    }


@pytest.mark.parametrize("separator", ["\n", " "])
def test_near_identical_frames_count_once(server, separator):
    server.saw(ERROR, 300)
    for minute in range(200):
        clock = f"{12 + minute // 60}:{minute % 60:02}"
        server.saw(
            f"A connection error means that the server cannot be reached{separator}{clock}", minute, "Help"
        )
    assert [result["app_name"] for result in search(server, "connection error")["results"]] == [
        "Terminal",
        "Help",
    ]


@pytest.mark.parametrize("query", ["db.internal:5432", "don't", "meet.example"])
def test_punctuation_is_no_syntax(server, query):
    server.saw("don't use db.internal:5432", app="meet.example")
    server.saw("an unrelated frame")
    assert [result["app_name"] for result in search(server, query)["results"]] == ["meet.example"]


@pytest.mark.parametrize("query", ['"', '""', "-", "*", "\\", " "])
def test_a_query_without_words_never_returns_everything(server, query):
    server.saw("an unrelated frame")
    with pytest.raises(Fault, match="Give a word"):
        search(server, query)


@pytest.mark.parametrize(
    ("now", "day", "inside", "outside"),
    [
        ((8, 12, 17, 30), "today", (8, 12, 9, 0), (8, 11, 23, 0)),
        ((11, 2, 17, 30), "yesterday", (11, 1, 0, 10), (10, 31, 23, 50)),
        ((3, 9, 17, 30), "yesterday", (3, 8, 23, 50), (3, 9, 0, 10)),
    ],
)
def test_days_are_local(server, now, day, inside, outside):
    now, inside, outside = (datetime(2026, *at, tzinfo=LOS_ANGELES) for at in (now, inside, outside))
    server.show([Frame(inside, "An essay on tides", "Books"), Frame(outside, "A note on moss", "Notes")])
    context = injected(
        recall_from(server, Clock(now.astimezone(UTC), LOS_ANGELES)), f"what did I read {day}?"
    )
    assert f"{inside:%H:%M} Books] An essay on tides" in context
    assert "moss" not in context


def test_the_servers_zone_is_converted(server):
    server.intercept = lambda _: Response.json({"data": [row(ERROR, "2026-06-01T00:10:00.123456789+05:30")]})
    berlin = Clock(datetime(2026, 6, 1, 8, tzinfo=UTC), ZoneInfo("Europe/Berlin"))
    assert "[Sun 31 May 20:40 Mail]" in injected(recall_from(server, berlin), QUESTION)


def test_keyword_search_takes_query_and_returns_a_bare_array(server):
    server.saw("Tobiah has been promoted")
    assert search(server, "promotion")["results"][0]["text"] == "Tobiah has been promoted"
    assert [r.query["query"] for r in server.requests if r.path == "/search/keyword"] == ["promot"]
    server.intercept = lambda request: Response(status=400) if request.path == "/search/keyword" else None
    with pytest.raises(Fault, match="HTTP 400"):
        search(server, "promotion")


def test_a_stalled_server_is_asked_once(server, monkeypatch):
    monkeypatch.undo()  # The real deadline.
    released = threading.Event()
    server.intercept = lambda _: released.wait() and None
    assert injected(recall_from(server), QUESTION) is None
    assert len(server.requests) == 1
    released.set()


def test_a_busy_server_is_retried_once_and_called_busy(server):
    busy = Response.json({"error": "busy", "retry_after_ms": 1000}, 503, {"Retry-After": "1"})
    server.intercept = lambda _: busy if len(server.requests) > 1 else None
    with pytest.raises(Fault, match="busy"):
        search(server, "connection error")
    assert len(server.requests) == 3


def test_the_chat_in_a_background_window_is_not_evidence(server):
    server.saw(f"Weather for Leeds\nYou: {QUESTION}\nThinking…", 1, "Browser", "Weather")
    assert injected(recall_from(server), QUESTION) is None
    assert search(server, QUESTION)["results"] == []


def test_status_sees_a_refused_key_behind_a_healthy_server(server):
    recall = recall_from(server)
    server.key = "another"
    status = answers.status(recall, 0)
    assert (status["reachable"], status["searchable"], status["kind"]) == (True, False, "key_refused")
    assert "screenpipe auth token" in status["error"]


def test_an_excluded_site_is_absent_everywhere(server):
    server.saw(ERROR, 30, "Safari", "Account zq81xw", "https://www.bank.example/login")
    server.saw("something harmless", 31)
    recall = recall_from(server, exclude_urls=("bank.example",))
    around = answers.around(recall, {"timestamp": "15:00"})
    shown = str([injected(recall, QUESTION), around, answers.search(recall, {"query": "zq81xw"})])
    assert "harmless" in shown
    assert not any(trace in shown for trace in ("zq81xw", "db.internal", "Safari", "bank"))


def test_the_free_plan_is_named_only_when_it_could_be_the_cause(server):
    server.saw(ERROR, timedelta(days=3).total_seconds() / 60)
    assert search(server, "kayak three days ago")["kind"] == "nothing_found"
    server.free_plan = True
    answer = search(server, "connection error three days ago")
    assert answer["kind"] == "history_limited"
    assert "last 24 hours" in answer["message"]
    assert search(server, "kayak")["kind"] == "nothing_found"


@pytest.mark.parametrize("days_recorded", [(), (0,), (0, 5)])
def test_a_day_without_captures_is_called_that(server, days_recorded):
    for days in days_recorded:
        server.saw(ERROR, days * 1440 + 30)
    server.health["frame_status"] = "stale"
    assert search(server, "kayak three days ago") == {
        "results": [],
        "kind": "nothing_found",
        "message": "Nothing was captured between Sun 6 Dec 00:00 and Mon 7 Dec 00:00.",
    }


@pytest.mark.parametrize(
    ("screen", "query"),
    [
        ("错 误 ： 数 据 库 连 接 失 败 代 码 1045", "连接失败"),
        ("错误 数据 库 连 接 失败 1045", "数据库"),
        ("請 求 書 の 支 払 期 限 は 1045", "支払期限"),
        ("ใ บ แ จ้ ง ห นี้ 1045", "ใบแจ้งหนี้"),
        ("회 의 록 정 리 1045", "회의록"),
    ],
)
def test_ocr_that_puts_spaces_between_letters(server, screen, query):
    server.saw(screen, 600)
    server.show(Frame(AFTERNOON.now - timedelta(seconds=n), f"newer {n}") for n in range(1000))
    assert query in search(server, query)["results"][0]["text"]


def test_paging_goes_past_a_short_page_and_ends(server):
    def short_pages(request):
        if request.path == "/search":
            text = ERROR if request.query.get("offset") == "20" else "about connection error pages"
            return Response.json({"data": [row(text)] * 10, "pagination": {"total": 45}})
        return None

    server.intercept = short_pages
    assert search(server, "connection error")["results"][0]["text"] == ERROR
    assert max(int(request.query.get("offset", 0)) for request in server.requests) < 45


@pytest.mark.parametrize(
    "title",
    [
        "Booking — Mozilla Firefox Navigazione anonima",
        "Booking — Приватный просмотр Mozilla Firefox",
        "Booking — Mozilla Firefox, yksityinen selaus",
        "Booking —\u200f גלישה\u200f פרטית",
        "Booking（シークレット モード）",
        "Booking - Google Chrome (anonym)",
        "Booking (시크릿 모드)",
    ],
)
def test_a_private_window_is_excluded_in_any_language(server, title):
    server.saw(ERROR, 30, "Firefox", title)
    assert search(server, "connection error")["results"] == []
    server.saw(ERROR, 30, "Firefox", "Anonym surfen")
    assert search(server, "connection error")["results"]


@pytest.mark.parametrize(("device", "delay"), [("Output", 0.3), ("Output", -0.3), ("Input", 0.3)])
def test_the_microphones_echo_of_a_call_is_dropped(server, device, delay):
    call = {
        "The venue deposit is four hundred pounds.": "the venue deposit is for hundred pounds",
        "The deposit is due on the ninth.": "the deposit is do on the ninth",
        "We return the deposit after the party.": "we returned a deposit after the party",
    }
    for number, (said, misheard) in enumerate(call.items()):
        at = AFTERNOON.now - timedelta(minutes=30, seconds=-5 * number)
        server.hear(at, said, "Marta", device)
        server.hear(at + timedelta(seconds=delay), misheard, "Ada")
    context = injected(recall_from(server), "what was said about the deposit?")
    assert [context.count(said) for said in call] == [1, 1, 1]
    around = answers.around(recall_from(server), {"timestamp": "15:00"})
    assert "Ada" not in str([context, around, search(server, "deposit")])


@pytest.mark.parametrize(
    ("health", "recording", "said"),
    [
        ({"frame_status": "unknown"}, None, "health check timed out"),
        ({"frame_status": "disabled"}, False, "switched off, or the display is asleep"),
        ({"vision_reason": "ocr_unavailable"}, False, "OCR is unavailable"),
        ({"audio_status": "meeting_detector_unavailable"}, False, "cannot detect them"),
        ({"capture_status": {"status": "mic_paused"}}, False, "microphone: it is paused"),
        ({"drm_content_paused": True}, False, "protected video"),
        ({"audio_status": "active_no_data"}, False, "delivers no sound"),
        ({"audio_status": "active_no_data", "frame_status": "unknown"}, False, "delivers no sound"),
    ],
)
def test_each_state_of_health_is_said_as_it_is(server, health, recording, said):
    server.health |= health
    status = answers.status(recall_from(server), 0)
    assert status["recording"] is recording
    assert said in status["error"]
    assert "permissions" not in status["error"]
