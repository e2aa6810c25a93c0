"""A report as text for a terminal or a phone, as JSON, or as CSV."""

import csv
import io
import json
import math
import textwrap
from collections import defaultdict
from datetime import datetime

from .reports import ALL_RECORDED, Record, Report

PHONE_WIDTH = 34
PHONE_ROWS = 80  # Of that width, they fit one message; a split would cut the code block.
_TERMINAL_WIDTH = 100
_LONGEST_ON_A_PHONE = 60
_BAR_WIDTH = 14
_AGES = (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1))


def as_json(report: Report) -> str:
    fields = {"view": report.view, "window": report.window, "total": report.total, "notes": report.notes}
    return json.dumps({**fields, "rows": report.records}, indent=2, default=_timestamp)


def as_csv(report: Report) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(report.columns)
    for record in report.records:
        writer.writerow(_cell(record[column]) for column in report.columns)
    return output.getvalue().rstrip("\n")


def as_text(report: Report, now: float, *, phone: bool) -> str:
    if report.view == "unused":
        return _unused(report, phone)
    if not report.records:
        title, lines = f"No slash commands, {report.window}.", []
    else:
        newest = (
            f", newest {len(report.records)} of {report.total['uses']}" if report.view == "recent" else ""
        )
        title, lines = f"Slash commands, {report.window}{newest}:", _table(report, now, phone)
    notes = report.notes
    if phone and len(lines) > PHONE_ROWS:
        lines, notes = (
            lines[:PHONE_ROWS],
            ["There is more: `hermes command-log` in a shell shows it all.", *notes],
        )
    body = "\n".join(lines)
    return "\n\n".join(filter(None, [title, fenced(body) if phone and body else body, *notes]))


def fenced(text: str) -> str:
    """Chat apps keep columns aligned only inside a code block."""
    return f"```\n{text}\n```"


def _table(report: Report, now: float, phone: bool) -> list[str]:
    def age(moment: datetime) -> str:
        seconds = max(now - moment.timestamp(), 0)
        unit, length = next((age for age in _AGES if seconds >= age[1]), _AGES[-1])
        return f"{int(seconds // length)}{unit}{'' if phone else ' ago'}"

    key, records = report.columns[0], report.records
    if report.view in ("days", "months"):
        return _bars(records, key, report.total)
    if report.view == "recent" and phone:
        named = [f"{r['command']} ({r['typed_as']})" if r["typed_as"] else r["command"] for r in records]
        cells = [[name, r["platform"], age(r["when"])] for name, r in zip(named, records, strict=True)]
        heading = ["command", "platform", "ago"]
    elif report.view == "recent":
        cells = [[age(r["when"]), r["command"], r["typed_as"], r["platform"]] for r in records]
        heading = ["when", "command", "typed as", "platform"]
    else:
        records = [*records, {key: "total", **report.total}]
        cells = [
            [r[key], str(r["uses"]), f"{r['share']:.0%}", str(r["sessions"]), age(r["last_used"])]
            for r in records
        ]
        heading = [key, "uses", "share", *(("sess", "ago") if phone else ("sessions", "last used"))]
    return _align([heading, *cells], phone)


def _align(rows: list[list[str]], phone: bool) -> list[str]:
    gap = " " if phone else "  "
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    if phone:
        first = max(min(first, PHONE_WIDTH - sum(widths) - len(widths)), 0)
    lines = []
    for name, *cells in rows:
        if len(name) > first:  # A line of its own, so that the numbers stay in their columns.
            lines.append(name)
            name = ""
        lines.append(gap.join([name.ljust(first), *map(str.rjust, cells, widths)]))
    return lines


def _bars(records: list[Record], key: str, total: Record) -> list[str]:
    busiest, width = max(record["uses"] for record in records), len(str(total["uses"]))
    lines = [
        f"{r[key]} {r['uses']:>{width}} {'█' * math.ceil(_BAR_WIDTH * r['uses'] / busiest)}".rstrip()
        for r in records
    ]
    return [*lines, f"{'total':{len(records[0][key])}} {total['uses']}"]


def _unused(report: Report, phone: bool) -> str:
    """Sentences wrap by themselves, so a phone gets no code block, and a tap runs a command."""
    sections: dict[str, list[str]] = defaultdict(list)
    for record in report.records:
        name, like = record["command"], record["suits"]
        room = _LONGEST_ON_A_PHONE if phone else _TERMINAL_WIDTH - len(name) - 4
        about = (
            record["description"] if like else textwrap.shorten(record["description"], room, placeholder="…")
        )
        line = f"{'' if phone else '  '}{name} – {about}" + f" (you use {like})" * bool(like)
        sections["Worth a try" if like else record["category"]].append(line.removesuffix(" – "))
    when = "never run" if report.window == ALL_RECORDED else f"not run, {report.window}"
    title = f"Commands you have {when}: {len(report.records)}"
    blocks = ("\n".join([heading, *sorted(lines)]) for heading, lines in sections.items())
    return "\n\n".join([title, *blocks, *report.notes])


def _cell(value: object) -> object:
    """A skill's description is other people's text, which a spreadsheet must not take for a formula."""
    if isinstance(value, datetime):
        return _timestamp(value)
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")
