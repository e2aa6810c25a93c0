"""The answer to ``/command-log``, which the shell gives too."""

import sys
import time
from datetime import datetime

from . import PLUGIN_ID
from ._shared.hermes.caller import Caller, current_caller
from ._shared.hermes.host import data_dir, timezone
from ._shared.hermes.owners import refusal
from ._shared.hermes.replies import inert
from ._shared.settings.parsers import SettingsError
from .counting.formats import as_csv, as_json, as_text, fenced
from .counting.query import USAGE, Query, QueryError, parse_query
from .counting.reports import Clock, Report, build_report
from .host import available_commands
from .settings import Source, new_source
from .storage.ledger import Ledger


class Refused(Exception):
    pass


def chat_command(words: str, source: Source) -> str:
    caller = current_caller()
    try:
        return _answer(words, caller, "phone" if caller.origin == "chat" else "text", source)
    except Refused as reason:
        return str(reason)


def shell_command(words: str, style: str) -> int:
    try:
        print(_answer(words, current_caller(), style, new_source()))
    except Refused as reason:
        print(reason, file=sys.stderr)
        return 1
    return 0


def _answer(words: str, caller: Caller, style: str, source: Source) -> str:
    usage = fenced(USAGE) if style == "phone" else USAGE
    try:
        query = parse_query(words, datetime.now(timezone()).date())
        if query.view == "help":
            return usage
        # Hermes's own access rules miss Telegram's spelling, /command_log, so this check is the only one.
        if reason := refusal(caller, source.current().owners, source.where):
            raise Refused(reason)
        ledger = Ledger(data_dir(PLUGIN_ID))
        if query.view == "clear":
            ledger.clear()
            return "The ledger is deleted."
        clock = Clock(time.time(), timezone())
        report = _report(query, ledger, clock, is_chat=caller.origin == "chat")
    except QueryError as error:
        raise Refused(f"{error}\n\n{usage}") from None
    except SettingsError as error:
        raise Refused(error) from None
    except OSError as error:
        raise Refused(f"The ledger cannot be opened: {error}") from None
    if style == "csv":
        sys.stderr.writelines(f"{note}\n" for note in report.notes)
        return as_csv(report)
    if style == "json":
        return as_json(report)
    return (
        inert(as_text(report, clock.now, phone=True))
        if style == "phone"
        else as_text(report, clock.now, phone=False)
    )


def _report(query: Query, ledger: Ledger, clock: Clock, *, is_chat: bool) -> Report:
    contents = ledger.read()
    available = available_commands(is_chat=is_chat) if query.view == "unused" else []
    report = build_report(query, contents.history, clock, available, has_totals=bool(contents.earlier))
    if count := len(contents.damaged):
        report.notes.append(f"Skipped {count} damaged line{'s' * (count > 1)} of the ledger.")
    return report
