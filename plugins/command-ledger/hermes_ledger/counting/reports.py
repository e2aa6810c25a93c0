"""Counting rows into a report. The clock and the zone are given."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta, tzinfo
from typing import Any

from .._shared.text.dates import TypedDate
from ..storage.rows import Row
from .insights import Command, slips, suggestions, trends
from .query import Query, Span, Window

Record = dict[str, Any]

_ORIGINAL_ROWS_KEPT = 5_000
_DATE_FORMATS = {"day": "%Y-%m-%d", "month": "%Y-%m"}
ALL_RECORDED = "all recorded"
_WINDOW_NAMES = {"all": ALL_RECORDED, "session": "latest session", "today": "today"}


@dataclass(frozen=True)
class Report:
    view: str
    window: str
    columns: tuple[str, ...]
    records: list[Record]
    total: Record
    """Of the whole window, whatever the view shows of it."""
    notes: list[str]


@dataclass(frozen=True)
class Clock:
    now: float
    zone: tzinfo | None

    def at(self, ts: float) -> datetime:
        return datetime.fromtimestamp(ts, self.zone).astimezone(self.zone)

    @property
    def midnight(self) -> float:
        return datetime.combine(self.at(self.now).date(), datetime.min.time(), self.zone).timestamp()


def build_report(
    query: Query, ledger: Sequence[Row], clock: Clock, available: Sequence[Command], has_totals: bool = False
) -> Report:
    """``ledger`` is oldest first."""
    window = _dated(query.window, clock)
    start, end = _bounds(window, clock)
    theirs = [row for row in ledger if row.guest == query.of_others]
    rows = [row for row in theirs if start <= row.ts < end]
    if query.window == "session":
        latest = next((row.session for row in reversed(rows) if row.session), "")
        rows = [row for row in rows if row.session == latest]
    notes = _gap_notes(ledger, start, clock, has_totals) if query.window != "session" else []
    columns: tuple[str, ...]
    if query.view == "recent":
        columns = ("when", "command", "typed_as", "platform")
        records = [_recent(row, clock) for row in reversed(rows[-query.newest :])]
    elif query.view == "unused":
        columns, records = ("command", "category", "description", "suits"), _unused(available, rows, theirs)
        notes.append("Hermes does not report every command of the TUI and Desktop, so those may be listed.")
    else:
        key = query.view.removesuffix("s")
        columns = (key, "uses", "share", "sessions", "last_used")
        if key in _DATE_FORMATS:
            begins = max(start, ledger[0].ts) if ledger else start
            groups = _by_date(rows, _DATE_FORMATS[key], begins, min(end - 1, clock.now), clock)
        else:
            groups = _by_use(rows, key)
        records = [{key: name, **_tally(group, len(rows), clock)} for name, group in groups]
    if query.view == "commands":
        before = _window_before(window, start, end, clock)
        if ledger and before and ledger[0].ts < before[1]:
            notes += trends(rows, [row for row in theirs if before[0] <= row.ts < before[1]])
        notes += slips(rows)
        if not query.of_others and (count := sum(row.guest and start <= row.ts < end for row in ledger)):
            notes.append(f"Other people ran {count} more. Add `others` to see those.")
    name = _WINDOW_NAMES[window] if isinstance(window, str) else str(window)
    name += ", by other people" * query.of_others
    return Report(query.view, name, columns, records, _tally(rows, len(rows), clock), notes)


def _unused(available: Sequence[Command], rows: Sequence[Row], ever: Sequence[Row]) -> list[Record]:
    """Those that suit what is used come first."""
    used = {row.command for row in rows}
    unused = [command for command in available if command.name not in used]
    suits = {name: f"/{like}" for name, like in suggestions(unused, available, ever).items()}
    return [
        {"command": f"/{name}", "category": category, "description": about, "suits": suits.get(name, "")}
        for name, category, about in sorted(unused, key=lambda command: command.name not in suits)
    ]


def _window_before(window: Window, start: float, end: float, clock: Clock) -> tuple[float, float] | None:
    """As much of the day, month or span before as has passed of this one."""
    if window in ("all", "session") or not start:
        return None
    if isinstance(window, Span):
        return start - window.seconds, start
    begins = start - (86_400 if window == "today" else end - start)
    return begins, begins + min(end, clock.now) - start


def _dated(window: Window, clock: Clock) -> Window:
    if not isinstance(window, TypedDate):
        return window
    return replace(window, year=window.days(clock.at(clock.now).date())[0].year)


def _bounds(window: Window, clock: Clock) -> tuple[float, float]:
    if isinstance(window, Span):
        return max(clock.now - window.seconds, 0), math.inf
    if isinstance(window, TypedDate):
        days = window.days(clock.at(clock.now).date())
        start, end = (datetime.combine(day, time(), clock.zone).timestamp() for day in days)
        return start, end
    return clock.midnight if window == "today" else 0, math.inf


def _gap_notes(ledger: Sequence[Row], start: float, clock: Clock, has_totals: bool) -> list[str]:
    if not ledger or start >= ledger[0].ts:
        return []
    begins = f"The ledger reaches back only to {clock.at(ledger[0].ts):%Y-%m-%d %H:%M}"
    if any(row.trimmed for row in ledger):
        return [f"{begins}: older rows were dropped to keep it small."]
    # The original plugin leaves no mark when it trims.
    may_be_cut = len(ledger) >= _ORIGINAL_ROWS_KEPT and not has_totals
    return [f"{begins}: older rows may have been dropped."] if may_be_cut else []


def _recent(row: Row, clock: Clock) -> Record:
    typed_as = f"/{row.alias}" if row.alias else ""
    return {
        "when": clock.at(row.ts),
        "command": f"/{row.command}",
        "typed_as": typed_as,
        "platform": row.platform,
    }


def _tally(rows: Sequence[Row], everything: int, clock: Clock) -> Record:
    return {
        "uses": len(rows),
        "share": round(len(rows) / everything, 4) if rows else 0.0,
        "sessions": len({row.session for row in rows} - {""}),
        "last_used": clock.at(rows[-1].ts) if rows else None,
    }


def _group(rows: Sequence[Row], name_of: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[name_of(row)].append(row)
    return groups


def _by_use(rows: Sequence[Row], key: str) -> list[tuple[str, list[Row]]]:
    groups = _group(
        rows, lambda row: f"/{row.command}" if key == "command" else getattr(row, key) or "unknown"
    )
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def _by_date(
    rows: Sequence[Row], form: str, start: float, end: float, clock: Clock
) -> list[tuple[str, list[Row]]]:
    """Newest first, with the quiet days or months in between."""
    if not rows:
        return []
    groups = _group(rows, lambda row: clock.at(row.ts).strftime(form))
    day, last = clock.at(start).date(), clock.at(end).date()
    while day <= last:
        groups.setdefault(day.strftime(form), [])
        day += timedelta(days=1)
    return sorted(groups.items(), reverse=True)
