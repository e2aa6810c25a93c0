"""``/command-log`` and ``hermes command-log``."""

import sys
import time

from . import COMMAND, PLUGIN_ID
from ._shared.caller import Caller, current_caller
from ._shared.host import data_dir, timezone
from ._shared.owners import refusal
from ._shared.settings import SettingsError, load_settings, settings_key
from .formats import as_csv, as_json, as_text, fenced
from .ledger import Ledger
from .query import USAGE, Query, QueryError, parse_query
from .reports import Clock, Report, build_report
from .settings import Settings


class Refused(Exception):
    pass


def chat_command(words: str) -> str:
    caller = current_caller()
    try:
        return _answer(words, caller, "phone" if caller.origin == "chat" else "text")
    except Refused as reason:
        return str(reason)


def shell_command(words: str, style: str) -> int:
    try:
        print(_answer(words, current_caller(), style))
    except Refused as reason:
        print(reason, file=sys.stderr)
        return 1
    return 0


def _answer(words: str, caller: Caller, style: str) -> str:
    usage = fenced(USAGE) if style == "phone" else USAGE
    try:
        query = parse_query(words)
        if query.view == "help":
            return usage
        # Hermes's own access rules miss Telegram's spelling, /command_log, so this check is the only one.
        if reason := refusal(caller, load_settings(Settings, PLUGIN_ID).owners, settings_key(PLUGIN_ID)):
            raise Refused(reason)
        ledger = Ledger(data_dir(PLUGIN_ID))
        if query.view == "clear":
            ledger.clear()
            return "The ledger is deleted."
        clock = Clock(time.time(), timezone())
        report = _report(query, ledger, clock)
    except QueryError as error:
        raise Refused(f"{error}\n\n{usage}") from None
    except SettingsError as error:
        raise Refused(error) from None
    except OSError as error:
        raise Refused(f"The ledger cannot be opened: {error}") from None
    if style == "csv":
        sys.stderr.writelines(f"{note}\n" for note in report.notes)
        return as_csv(report)
    return as_json(report) if style == "json" else as_text(report, clock.now, phone=style == "phone")


def _report(query: Query, ledger: Ledger, clock: Clock) -> Report:
    contents = ledger.read()
    report = build_report(query, contents.rows, clock, _available() if query.view == "unused" else {})
    if count := len(contents.damaged):
        report.notes.append(f"Skipped {count} damaged line{'s' * (count > 1)} of {ledger.file.name}.")
    return report


def _available() -> dict[str, str]:
    from hermes_cli.commands import COMMAND_REGISTRY
    from hermes_cli.plugins import get_plugin_commands

    from_plugins = {name: "Plugins" for name in get_plugin_commands() if name != COMMAND}
    return {**{command.name: command.category for command in COMMAND_REGISTRY}, **from_plugins}
