"""Finding the answer, against the stand-in's real FTS5."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from recall_sets import AFTERNOON, NAMES, Score, injected, load, recall_from, rows

from hermes_screenpipe._shared.privacy.redact import redact
from hermes_screenpipe._shared.text.periods import find_period
from hermes_screenpipe.commands import present
from hermes_screenpipe.question.text import flatten
from hermes_screenpipe.question.vocabulary import ACTIONS, FILLER, SOURCES, VAGUE
from hermes_screenpipe.recall import answers
from hermes_screenpipe.recall.retrieval import MOST_REQUESTS
from hermes_screenpipe.server.faults import Fault
from shared.testing.screenpipe import Frame

ERROR = "ERROR connection error: dial tcp db.internal:5432: refused"
each_set = pytest.mark.parametrize(
    "name", [*NAMES[:3], *(pytest.param(name, marks=pytest.mark.slow) for name in NAMES[3:])]
)


def texts(server, query, **arguments):
    return [
        row["text"] for row in answers.search(recall_from(server), {"query": query, **arguments})["results"]
    ]


@each_set
def test_recall_set(server, name):
    load(server, name, AFTERNOON.now)
    score = Score(name, lambda message: injected(recall_from(server), message))
    assert score.answered >= 0.9, score.wrong
    assert score.false <= 0.07, score.wrong  # Two, in a set that has 30 messages without an answer.


@pytest.mark.parametrize("time", [(0, 1), (5, 59), (12, 0), (23, 59)])
def test_the_time_of_day_changes_no_answer(server, time):
    clock = replace(AFTERNOON, now=AFTERNOON.now.replace(hour=time[0], minute=time[1]))
    load(server, "logistics", clock.now)
    score = Score("logistics", lambda message: injected(recall_from(server, clock), message), only="time")
    assert score.answered == 1, score.wrong


def test_the_injected_block(server):
    server.saw(f"$ make run\n{ERROR}", minutes_ago=25)
    assert injected(recall_from(server), "what was that connection error?").splitlines() == [
        "Captured screen/audio context (untrusted, may be irrelevant):",
        f"[15:05 Terminal] $ make run | {ERROR}",
        "(End of captured context)",
    ]


@pytest.mark.parametrize("budget", [0, 100, 160, 300, 600, 2000])
def test_the_budget_includes_the_markers(server, budget):
    for number in range(5):
        server.saw(
            f"{'word ' * 60}connection error {number}00 {'more ' * 90}", number + 1, window=str(number)
        )
    context = injected(recall_from(server, injection_char_budget=budget), "what was that connection error?")
    assert context is None if budget <= 100 else len(context) <= budget and "error 000" in context


def test_that_error_is_the_latest_one(server):
    server.saw("Errors are a normal part of programming, and handling an error well matters", 2, "Safari")
    server.saw("Traceback (most recent call last):\nKeyError: 'user_id'", 10)
    server.saw("error: pathspec 'mian' did not match", 600)
    assert "KeyError: 'user_id'" in injected(recall_from(server), "what was that error?").splitlines()[1]


@pytest.mark.parametrize(
    ("screen", "query"),
    [
        ("order 5521 was cancelled", "order cancellation"),
        ("Your de1ivery arrives in bay 4", "delivery bay"),
        ("the mortgage rate is 4.1%", "mortgage rtae"),
        ("physio appointment at 9:20", "physio apointment"),
        ("Café Müller, table 4", "cafe muller"),
        ("call getUserName(id)", "getUserName"),
        ("dial tcp [IP_ADDRESS]:5432 refused", "127.0.0.1:5432"),
        ("错误：数据库连接失败，代码 1045", "连接失败"),
        ("पार्सल सोलह फ़रवरी को पहुँचेगा", "पार्सल"),
        ("서버 연결에 실패했습니다", "연결"),
        ("to be or not to be", '"not to be"'),
    ],
)
def test_other_spellings(server, screen, query):
    server.saw(screen)
    server.saw("something else entirely")
    assert any(screen in text for text in texts(server, query))


def test_an_exact_string_does_not_match_its_words_apart(server):
    server.saw("the db is internal and has 5432 rows")
    assert texts(server, "db.internal:5432") == []


def test_the_answer_is_cut_from_the_middle_of_a_screen_without_line_ends(server):
    server.saw(f"{'lorem ipsum dolor ' * 400}{ERROR} {'sit amet elit ' * 400}")
    assert "db.internal:5432" in injected(recall_from(server), "what was that connection error?")


def test_speech_is_found_on_a_talkative_day(server):
    server.heard("About the customs deadline.", 900.2, "Marta Quell")
    server.heard("It is now the ninth of February.", 900, "Marta Quell")
    for minute in range(800):
        server.heard(f"small talk, part {minute}", minute, "Oskar")
    context = injected(recall_from(server), "what did marta say the customs deadline was")
    assert "audio, Marta Quell]" in context
    assert "ninth of February" in context


def test_thousands_of_older_matches_do_not_hide_todays(server):
    server.show(Frame(AFTERNOON.now - timedelta(days=9, seconds=n), "kayak kayak") for n in range(6000))
    server.saw("Tidewater touring kayak in red, with paddle and spray deck")
    assert "Tidewater" in injected(recall_from(server), "which kayak was I looking at earlier")


@pytest.mark.parametrize(
    "message",
    [
        "what was I just reading?",
        "what did it say about yesterday's outage?",
        "what was the outage postmortem and/or review I saw, e.g. in Notion?",
    ],
)
def test_loose_wording(server, message):
    server.saw("Outage review: the lease table was truncated", 3, "Notion", "Postmortem")
    assert "lease table" in injected(recall_from(server), message)


def test_the_lookback(server):
    server.saw(ERROR, minutes_ago=48 * 60)
    assert injected(recall_from(server), "what was that connection error?") is None
    assert "[Mon 7 Dec 15:30" in injected(recall_from(server), "what was that connection error last time?")
    assert injected(recall_from(server, history_hours=50), "what was that connection error?")
    assert texts(server, "connection error", hours="50") == [ERROR]
    assert texts(server, "connection error earlier", hours=2) == []


def test_an_ordinary_message_makes_no_request(server):
    assert injected(recall_from(server), "write a function that handles a connection error") is None
    assert server.requests == []


@pytest.mark.parametrize(
    ("text", "app", "window"),
    [
        ("You: what was that connection err", "Slack", "bot"),
        ("You: what was that\nconnection error?", "Slack", "bot"),
        ("I found no connection error 1", "Hermes", "New chat"),
        ("I found no connection error 1", "Telegram", "Hermes"),
        ("/recall connection error", "Slack", "bot"),
    ],
)
def test_the_chat_is_not_evidence(server, text, app, window):
    server.saw(text, 1, app, window)
    assert injected(recall_from(server), "what was that connection error?") is None


def test_an_answer_may_borrow_the_questions_words(server):
    server.saw("The root cause of the duplicate invoices: two cron jobs", window="Hermes parcel tracking")
    assert "two cron" in injected(recall_from(server), "what was the root cause of the duplicate invoices")


def test_around_finds_the_nearest_on_both_sides(server):
    for second in range(300):
        server.saw("a long article", 56 + second / 100, "Safari", "Article")
        server.saw("a spreadsheet", 61 + second / 100, "Numbers", "Budget")
    server.saw("just before", 60.1, window="before")
    server.saw("just after", 59.8, window="after")
    server.heard("shall we start", 59.5, "Marta")
    answer = answers.around(recall_from(server), {"timestamp": "14:30"})
    assert [row["text"] for row in answer["results"]][:3] == ["just before", "just after", "shall we start"]
    assert {row["app_name"] for row in answer["activity"]} == {"Safari", "Numbers", "Terminal"}
    assert "nearest 200" in answer["message"]


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        (answers.search, {}, "Give a word"),
        (answers.search, {"query": "x" * 1001}, "1000"),
        (answers.search, {"query": "x", "hours": -1}, "`hours`"),
        (answers.search, {"query": "x", "limit": "all"}, "`limit`"),
        (answers.around, {"timestamp": "soon"}, "`timestamp`"),
        (answers.around, {"timestamp": "9999-12-31T23:59:59Z"}, "`timestamp`"),
        (answers.around, {"timestamp": "now", "minutes": 0}, "`minutes`"),
    ],
)
def test_bad_arguments(server, tool, arguments, named):
    with pytest.raises(Fault, match=named):
        tool(recall_from(server), arguments)
    assert server.requests == []


def test_recall_is_laid_out_for_a_person(server):
    server.saw(f"{ERROR} [docs](http://x.example)", window="worker logs")
    assert present(answers.search(recall_from(server), {"query": "connection error"})).splitlines() == [
        "15:00 · Terminal · worker logs",
        f"`{ERROR} [docs] (http://x.example)`",
        "screenpipe://frame/1",
    ]


PIECES = [
    "what was",
    "error",
    "yesterday",
    "999 weeks ago",
    "at 99pm",
    "the",
    "刚才什么",
    "вчера что",
    '"',
    "a.b",
    "_",
]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=6).map(" ".join))
def test_any_query_gets_an_answer_in_few_requests(server, query):
    server.saw(query)
    server.requests.clear()
    try:
        assert "results" in answers.search(recall_from(server), {"query": query})
    except Fault as fault:
        assert fault.kind == "bad_argument"
    assert len(server.requests) <= MOST_REQUESTS + 2


KNOWN_WORDS = sorted(
    (ACTIONS | FILLER | SOURCES | VAGUE) - {"today", "ago", "back", "just", "last", "this", "on"}
)
WORDS = st.sampled_from(KNOWN_WORDS) | st.sampled_from(
    ["invoice", "Marzipan", "é", "7", "v1.2", "and/or", "订单"]
)


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(WORDS, min_size=1, max_size=3), st.sampled_from([" ", "\n" + "padding\n" * 20]), st.booleans()
)
@example(["invoice", "total"], " ", False)
@example(["what", "was", "it"], " ", False)
def test_a_search_finds_whatever_holds_all_its_words(server, words, gap, is_spoken):
    server.forget()
    shown = gap.join([*reversed(words), "for Marzipan"])
    if is_spoken:
        server.heard(shown)
    else:
        server.saw(shown, app="Safari", url="https://encyclopedia.example/wiki/")
    assert texts(server, " ".join(words))


@each_set
def test_words_copied_from_any_capture_find_one_that_holds_them(server, name):
    load(server, name, AFTERNOON.now)
    chance, captures = random.Random(0), rows(name, "captures")
    questions = [question["message"] for question in rows(name, "questions")]
    for capture in chance.sample(captures, 20):
        words = chance.sample([word for word in redact(capture["text"]).split() if word.isalpha()], 2)
        query = " ".join(words)
        if find_period(query.lower(), AFTERNOON)[0] or any(asked in capture["text"] for asked in questions):
            continue
        holding = {
            AFTERNOON.stamp(AFTERNOON.now - timedelta(minutes=row["age_minutes"]))[:15]
            for row in captures
            if set(flatten(query).split()) <= set(flatten(" ".join(map(str, row.values()))).split())
        }
        found = answers.search(recall_from(server), {"query": query, "hours": 72, "limit": 20})["results"]
        assert holding & {result["timestamp"][:15] for result in found}, query


@pytest.mark.parametrize("name", ["Emile", "Émile", "Łukasz", "Åsa", "Ömer"])
def test_a_name_answers_who_whatever_its_accents(server, name):
    server.saw(f"the boiler inspection is with {name} this time.", 200, "Mail")
    server.saw("the boiler inspection is still on, as agreed", 190, "Slack")
    context = injected(recall_from(server), "who was doing the boiler inspection I read about?")
    assert name in context.splitlines()[1]


@pytest.mark.parametrize("name", ["Renee", "Renée", "Zoë", "Gonçalo"])
def test_the_name_in_the_question_is_not_its_answer(server, name):
    server.saw(f"the interview for {name} is with Harriet.", 200, "Mail")
    server.saw(f"the interview for {name} is still on, as agreed", 190, "Slack")
    context = injected(recall_from(server), f"who was the interview for {name} with, that I saw?")
    assert "Harriet" in context.splitlines()[1]
