import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from hermes_ledger.counting.formats import PHONE_WIDTH, as_csv, as_json, as_text
from hermes_ledger.counting.insights import Command, suggestions
from hermes_ledger.counting.query import parse_query
from hermes_ledger.counting.reports import Clock, build_report
from hermes_ledger.storage.rows import Row, decode, decode_total, encode_totals

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 29, 12, 0, tzinfo=BERLIN).timestamp()  # The clocks went forward that night.
HOUR = 3600
ROWS = [
    Row(NOW - 72 * HOUR, "a", "cli", "cli", "model", ""),
    Row(NOW - 11.5 * HOUR, "b", "cli", "cli", "help", ""),
    Row(NOW - 10.5 * HOUR, "b", "cli", "cli", "quit", "exit"),
    Row(NOW - 120, "c", "gateway", "telegram", "help", ""),
    Row(NOW - 3, "c", "gateway", "telegram", "queue", "q"),
]
AVAILABLE = [
    Command("help", "Info", "Show available commands"),
    Command("usage", "Info", "Show token usage"),
    Command("model", "Configuration", "Switch model"),
    Command("reload-mcp", "Tools", "=Reload servers"),
]


def report(words, rows=ROWS):
    return build_report(
        parse_query(words, datetime.fromtimestamp(NOW, BERLIN).date()), rows, Clock(NOW, BERLIN), AVAILABLE
    )


def text(words, rows=ROWS, phone=False):
    return as_text(report(words, rows), NOW, phone=phone)


def test_summary():
    assert text("").splitlines()[:-2] == [
        "Slash commands, last 24 hours:",
        "",
        "command  uses  share  sessions  last used",
        "/help       2    50%         2     2m ago",
        "/queue      1    25%         1     3s ago",
        "/quit       1    25%         1    10h ago",
        "total       4   100%         2     3s ago",
    ]


def test_recent():
    assert text("all recent 3").splitlines() == [
        "Slash commands, all recorded, newest 3 of 5:",
        "",
        "when     command  typed as  platform",
        "3s ago    /queue        /q  telegram",
        "2m ago     /help            telegram",
        "10h ago    /quit     /exit       cli",
    ]


def test_days_are_local_and_include_the_quiet_ones():
    assert text("2w days").splitlines()[2:] == [
        "2026-03-29 3 ██████████████",
        "2026-03-28 1 █████",
        "2026-03-27 0",
        "2026-03-26 1 █████",
        "total      5",
    ]


def test_months_and_years_follow_the_local_calendar():
    moments = [(2025, 4, 9, 12), (2025, 12, 31, 23), (2026, 1, 1, 0), (2026, 3, 1, 0)]
    rows = [ROWS[0]._replace(ts=datetime(*moment, tzinfo=BERLIN).timestamp()) for moment in moments]
    assert text("2026 months", rows).splitlines()[2:] == [
        "2026-03 1 ██████████████",
        "2026-02 0",
        "2026-01 1 ██████████████",
        "total   2",
    ]
    assert (report("april", rows).window, report("april", rows).total["uses"]) == ("April 2025", 1)
    assert [report(words, rows).total["uses"] for words in ("2025", "2026-02", "march")] == [2, 0, 1]
    assert len(report("2025-12 days", rows).records) == 31


@pytest.mark.parametrize(
    ("words", "uses"), [("today", 3), ("1h", 2), ("session", 2), ("1w", 5), ("9999w", 5), ("all", 5)]
)
def test_windows(words, uses):
    assert report(words).total["uses"] == uses


@pytest.mark.parametrize(
    ("view", "names"), [("platforms", ["cli", "telegram"]), ("surfaces", ["cli", "gateway"])]
)
def test_groupings(view, names):
    records = report(f"all {view}").records
    assert [(record[view[:-1]], record["uses"]) for record in records] == list(
        zip(names, (3, 2), strict=True)
    )


def test_unused_means_never_unless_a_window_is_given():
    assert [record["command"] for record in report("unused").records] == ["/usage", "/reload-mcp"]
    assert "Configuration\n  /model – Switch model" in text("today unused")
    assert "Worth a try\n/usage – Show token usage (you use /help)" in text("unused", phone=True)
    assert "/reload-mcp,Tools,'=Reload servers," in as_csv(report("unused"))


def test_what_is_dangerous_to_tap_is_never_suggested():
    known = [
        Command("approvals", "Configuration", "Set the approval mode for dangerous commands"),
        Command("yolo", "Configuration", "Skip the approval of dangerous commands"),
        Command("busy", "Configuration", "Set the mode for messages"),
        Command("status", "Info", "Set nothing (dangerous commands need approval)"),
    ]
    used = [Row(NOW, "c", "cli", "cli", "approvals", "")]
    assert suggestions(known[1:], known, used) == {"busy": "approvals"}


def test_trends_slips_and_other_people():
    slip = Row(NOW - 2, "c", "gateway", "telegram", "unknown", "", meant="model")
    rows = [*ROWS, slip, Row(NOW - 1, "", "gateway", "telegram", "undo", "", guest=True)]
    assert report("2d", rows).notes == [
        "Risen since the window before: /help (0 to 2), /quit (0 to 1), /queue (0 to 1).",
        "Fallen since the window before: /model (1 to 0).",
        "Mistyped, and counted as /unknown: /model (1×).",
        "Other people ran 1 more. Add `others` to see those.",
    ]
    assert [record["command"] for record in report("others", rows).records] == ["/undo"]
    assert report("2026 days").window == "last 2026 days"
    assert [decode(row.encode()) for row in rows] == decode_total_rows(rows) == rows


def decode_total_rows(rows):
    return sorted(row for line in encode_totals(rows, "") for row in decode_total(line)[1])


@pytest.mark.parametrize("view", ["commands", "recent", "days", "platforms"])
def test_an_empty_window_says_so(view):
    assert text(f"1h {view}", []) == "No slash commands, last hour."


def test_a_window_past_the_oldest_kept_row_says_so():
    trimmed = [ROWS[0]._replace(trimmed=True), *ROWS[1:]]
    assert "reaches back only to 2026-03-26 11:00: older rows were dropped" in text("7d", trimmed)
    assert report("all", trimmed).notes
    assert "reaches" not in text("2d", trimmed)
    assert not report("7d").notes
    assert "may have been dropped" in text("7d", ROWS[:1] * 5000)


@pytest.mark.parametrize("view", ["commands", "platforms", "recent 200", "days"])
def test_a_phone_gets_one_narrow_code_block(view):
    rows = [
        Row(NOW - 3000 * n, f"s{n}", "gateway", "whatsapp_cloud", "a-long-plugin-command", "")
        for n in range(9000)
    ]
    message = text(f"all {view}", [*rows[::-1], *ROWS], phone=True)
    _, block, _ = message.split("```")
    assert max(map(len, block.splitlines())) <= PHONE_WIDTH
    assert len(message) < 4000


def test_a_long_name_does_not_shift_the_columns():
    rows = [*ROWS, Row(NOW, "c", "gateway", "telegram", "a-long-plugin-command", "")]
    assert text("1h", rows, phone=True).split("```\n")[1].splitlines()[:4] == [
        "command        uses share sess ago",
        "/a-long-plugin-command",
        "                  1   33%    1  0s",
        "/help             1   33%    1  2m",
    ]


def test_json_and_csv():
    assert json.loads(as_json(report("session platforms")))["rows"] == [
        {
            "platform": "telegram",
            "uses": 2,
            "share": 1.0,
            "sessions": 1,
            "last_used": "2026-03-29T11:59:57+02:00",
        }
    ]
    assert (
        as_csv(report("recent 1"))
        == "when,command,typed_as,platform\n2026-03-29T11:59:57+02:00,/queue,/q,telegram"
    )


def test_names_from_the_file_stay_text():
    hostile = decode(json.dumps({"ts": NOW, "command": "```\nMEDIA:/a.pdf", "platform": "=1+1"}).encode())
    assert as_csv(report("recent", [hostile])).endswith(",/____media__a_pdf,,_1_1")
