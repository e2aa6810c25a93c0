"""Timelines and transcripts of an afternoon whose every minute is known."""

from datetime import timedelta

import afternoon
import pytest
from afternoon import DECISIONS, EXCLUSIONS, HIDDEN, talk, use
from recall_sets import AFTERNOON, injected, recall_from

from hermes_screenpipe.activity.bars import WIDTH, bars
from hermes_screenpipe.activity.page import page
from hermes_screenpipe.recall import answers, periods
from hermes_screenpipe.server.faults import Fault
from shared.testing.browser import open_window, run_chromium
from shared.testing.servers import Response

NOON = AFTERNOON.now - timedelta(hours=27.5)
TUESDAY = {"period": "tuesday afternoon"}


@pytest.fixture
def lines(server):
    return afternoon.play(server, server, NOON)


def timeline(server, period="tuesday afternoon", **settings):
    return periods.timeline(recall_from(server, **EXCLUSIONS | settings), {"period": period})


def transcript(server, settings=EXCLUSIONS, **arguments):
    answer = periods.transcript(recall_from(server, **settings), arguments)
    later = transcript(server, settings, **answer["next"]) if "next" in answer else []
    return [line.partition("] ")[2] for line in answer["lines"]] + later


def times(rows):
    return [(row["start"][11:16], row["end"][11:16]) for row in rows]


@pytest.mark.parametrize("has_only_search", [False, True])
def test_an_afternoon(server, lines, has_only_search):
    server.has_only_search = has_only_search
    answer = timeline(server)
    apps = {app["app_name"]: app["minutes"] for app in answer["apps"]}
    assert apps == {"Code": 90, "Chrome": 60, "zoom.us": 30, "Notion": 15, "Preview": 5}
    assert answer["apps"][0]["windows"] == [{"window_name": "parser.py", "minutes": 90}]
    assert (answer["complete"], answer["private_minutes"]) == (True, 8)
    assert answer["meeting_time"] == "1 hour 45 minutes"
    assert [meeting["speakers"] for meeting in answer["meetings"]] == [["Marta", "Ada"], ["Oskar", "Ada"]]
    assert [spell.get("app_name") for spell in answer["spells"]][:4] == ["Code", "Preview", "Code", None]
    assert times(answer["gaps"]) == [("13:43", "14:00"), ("14:45", "15:00"), ("16:00", "18:00")]
    found = periods.timeline_of(recall_from(server, **EXCLUSIONS), "yesterday", 60)
    assert not any(name in str([answer, bars(found), page(found)]) for name in HIDDEN)
    assert max(map(len, bars(found)[1].splitlines())) <= WIDTH
    assert transcript(server, meeting="the call with Marta", period="yesterday") == lines


def test_a_period_counts_only_its_part_of_a_meeting(server, lines):
    answer = timeline(server, "yesterday 14:30 to 15:10")
    assert ([meeting["minutes"] for meeting in answer["meetings"]], answer["screen_minutes"]) == (
        [15, 10],
        25,
    )
    assert transcript(server, meeting="planning", period="yesterday 14:30 to 15:10") == lines


def test_a_transcript_by_a_moment_and_in_pages(server, lines, monkeypatch):
    monkeypatch.setattr(periods, "PAGE_CHARACTERS", 6000)
    assert transcript(server, period="yesterday at 14:20") == lines
    assert transcript(server, {"history_hours": 48})[0].startswith("Oskar: Point 180.0")
    for arguments, said in [({"page": 99}, "at most"), ({"meeting": "retro"}, "There were: Planning at")]:
        with pytest.raises(Fault, match=said):
            transcript(server, **TUESDAY, **arguments)


@pytest.mark.parametrize("settings", [{"exclude_apps": ("zoom.us",)}, {"exclude_windows": ("planning",)}])
def test_an_excluded_meeting_keeps_only_its_length(server, lines, settings):
    recall = recall_from(server, history_hours=48, **settings)
    answer = periods.timeline(recall, TUESDAY)
    assert (answer["meeting_minutes"], answer["meetings"][0]["private"]) == (105, True)
    shown = [answer, transcript(server, settings, **TUESDAY), answers.search(recall, {"query": "hire Tom"})]
    shown.append(answers.around(recall, {"timestamp": "yesterday at 14:20"}))
    assert "Oskar" in str(shown)
    assert not any(trace in str(shown) for trace in ("Marta", "Planning", "Point 120"))


def test_what_is_no_meeting(server):
    use(server, NOON, 0, 30, "Microsoft Teams", "Chat")
    use(server, NOON, 60, 30, "Firefox", "How to run a meeting - YouTube")
    use(server, NOON, 60, 30, "Spotify", "On the other monitor", focused=False)
    for number in range(100):
        server.hear(NOON + timedelta(minutes=60 + number / 4), f"line {number}", "AB"[number % 2], "Output")
    answer = timeline(server)
    assert (answer["meetings"], [app["minutes"] for app in answer["apps"]]) == ([], [30, 30])


def test_a_meeting_that_screenpipe_never_closed_ends_with_the_captures(server):
    server.meet(NOON, None)
    talk(server, NOON, 0, 20, "Marta")
    assert timeline(server)["meeting_time"] == "20 minutes"


def test_part_of_a_period_is_never_passed_off_as_the_whole(server, lines, monkeypatch):
    monkeypatch.setattr("hermes_screenpipe.server.client._LABELS", 500)

    def fail_on_the_second_page(request):
        pages = sum("fields" in earlier.query for earlier in server.requests)
        return Response(status=408) if "fields" in request.query and pages > 1 else None

    server.intercept = fail_on_the_second_page
    answer = timeline(server)
    assert (answer["complete"], times(answer["gaps"])[0]) == (False, ("14:45", "15:00"))
    assert "Nothing before Tue 8 Dec 14:21 is counted" in answer["message"]
    server.requests.clear()
    assert "Incomplete" in injected(recall_from(server), "What was I working on Tuesday afternoon?")

    server.intercept = lambda _: None
    assert timeline(server)["screen_minutes"] == 208
    server.free_plan = True
    answer = timeline(server)
    assert (answer["complete"], times(answer["gaps"])) == (False, [("16:00", "18:00")])
    assert "free plan" in answer["message"]


def test_titles_that_could_not_be_checked_are_left_out(server, lines):
    server.intercept = lambda request: Response(status=408) if "q" in request.query else None
    answer = timeline(server)
    assert "titles are left out" in answer["message"]
    assert not any(name in str(answer) for name in HIDDEN)


def test_a_busy_day_fits_a_tool_result(server):
    for number in range(900):
        use(server, NOON, number / 3, 1 / 3, f"App {number % 3 + number // 100 * 3}", f"Window {number}")
    answer = timeline(server)
    assert len(str(answer)) < 16_000
    assert sum(app["minutes"] for app in answer["apps"]) + answer["other_apps_minutes"] == pytest.approx(
        300, 0.01
    )


@pytest.mark.parametrize("period", ["soonish", "last 90 days", "today 18:00 to 19:00"])
def test_a_bad_period_asks_screenpipe_nothing(server, period):
    with pytest.raises(Fault, match="period"):
        timeline(server, period)
    assert server.requests == []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How long was I in meetings yesterday?", "1 hour 45 minutes in 2 meetings"),
        ("how many calls did I have on Tuesday afternoon?", "in 2 meetings"),
        ("Wie lange war ich gestern in Besprechungen?", "1 hour 45 minutes in 2 meetings"),
        (
            "What was I working on Tuesday afternoon?",
            "meetings.\n1 hour 30 minutes: [Tue 8 Dec 12:00 Code] parser",
        ),
        ("what did I do yesterday between 1pm and 3pm?", "Tue 8 Dec 13:00 to 15:00: "),
        ("how long was I in meetings since Monday?", "1 hour 45 minutes"),
        ("what did I do yesterday?", "\n1 hour 30 minutes: ["),
        ("Was habe ich gestern gemacht?", "\n1 hour 30 minutes: ["),
        ("where did my time go yesterday?", "\n1 hour 30 minutes: ["),
        ("how much time did I spend in Notion yesterday?", '15 minutes matching "notion"'),
        ("what was the invoice total I saw yesterday?", "Invoice total: 120"),
        ("what did Marta say about Oslo in the call yesterday?", "screenpipe_transcript"),
        ("How long did I sleep yesterday?", None),
        ("how long was I in the divorce papers yesterday?", None),
        ("What should I do today?", None),
        ("How long should a meeting be?", None),
    ],
)
def test_what_a_turn_is_given(server, lines, question, expected):
    context = injected(recall_from(server, **EXCLUSIONS), question)
    assert context is None if expected is None else expected in context and len(context) <= 600
    assert not any(name in str(context) for name in HIDDEN)


def test_every_decision_of_a_call_is_within_reach(server, lines):
    said = " ".join(transcript(server, meeting="Planning", period="yesterday"))
    assert [said.count(decision) for decision in DECISIONS] == [1] * 5


@pytest.mark.browser
@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_fits_its_window_and_titles_stay_text(server, lines, width):
    use(server, NOON, 250, 9, "<b>App</b>", "<script> " + "long" * 40)
    html = page(periods.timeline_of(recall_from(server, **EXCLUSIONS), "this week", 60))
    server.intercept = lambda _: Response(html.encode(), headers={"Content-Type": "text/html"})
    server.requests.clear()
    with (
        run_chromium() as browser,
        open_window(browser, server.url, viewport={"width": width, "height": 800}) as w,
    ):
        w.page.goto("/")
        w.page.locator("summary", has_text="<b>App").click()
        assert w.page.get_by_text("<script>").is_visible()
        assert w.page.evaluate("document.documentElement.scrollWidth") <= width
        assert w.page.locator(".track").count() == 9
    assert len(server.requests) == 1
