"""``hermes bilinc``: its arguments. Every ``hermes`` command loads this, so the rest is imported on use."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any


def register_cli(parser: ArgumentParser) -> None:
    from ._shared.search import meaning_command

    parser.description = "Look after the memories kept in Bilinc."
    verbs = parser.add_subparsers(dest="verb", metavar="COMMAND")
    verbs.add_parser("status", help="show the plan, credits left, and pending writes and why (the default)")

    doctor = verbs.add_parser("doctor", help="check everything, and say how to mend what is wrong")
    doctor.add_argument("--json", action="store_true", help="print JSON")

    listing = verbs.add_parser("list", help="list your memories, newest first")
    listing.add_argument("prefix", nargs="?", default="", help="only keys that begin with this")

    history = verbs.add_parser("history", help="show what changed in a memory, when and why")
    history.add_argument("key")

    restore = verbs.add_parser("restore", help="bring back an earlier value")
    restore.add_argument("key")
    restore.add_argument(
        "--to", type=int, metavar="N", help="a number from `history`; else undo the last change"
    )

    forget = verbs.add_parser("forget", help="remove a memory; its earlier values can no longer be read")
    forget.add_argument("key")
    forget.add_argument(
        "--purge", action="store_true", help="erase it from the audit trail and snapshots too"
    )

    verbs.add_parser("pin", help="put a memory into every turn of its space").add_argument("key")
    verbs.add_parser("unpin", help="recall it only when it bears on a message").add_argument("key")

    export = verbs.add_parser("export", help="print your memories as JSON")
    export.add_argument("--history", action="store_true", help="with each one's history")

    sync = verbs.add_parser("sync", help="send pending writes, and renew the local copy")
    sync.add_argument("--drop-refused", action="store_true", help="discard the writes that Bilinc refused")
    sync.add_argument(
        "--forget-missing",
        action="store_true",
        help="forget the copies of built-in entries that vanished at once",
    )

    for verb in (listing, export):
        verb.add_argument(
            "--all", action="store_true", help="everyone's, in every profile, under their full keys"
        )
    meaning_command.add_parser(verbs)


def bilinc_command(args: Namespace) -> int:
    from ._shared.settings.parsers import SettingsError
    from .server.errors import BilincError
    from .terminal.actions import CommandError
    from .terminal.report import printable

    try:
        return _run(args)
    except (CommandError, SettingsError, BilincError, OSError) as error:
        print(f"bilinc: {printable(str(error))}", file=sys.stderr)
        return 1


def _run(args: Namespace) -> int:
    from . import doctor, host
    from ._shared.doctor.checks import as_text, print_report
    from ._shared.hermes.caller import current_caller
    from ._shared.hermes.host import hermes_home, timezone
    from ._shared.hermes.owners import refusal
    from .settings import SETTINGS_KEY, current_settings
    from .terminal.actions import CommandError, Commands

    caller = current_caller()
    # At the terminal, a setting that cannot be read must not keep the doctor from naming it.
    if caller.origin != "local" and (denied := refusal(caller, current_settings().owners, SETTINGS_KEY)):
        raise CommandError(denied)
    if args.verb == "doctor":
        return print_report(doctor.diagnose(), args.json)
    profile, _ = host.active_profile(hermes_home())
    commands = Commands(profile, timezone(), host.rewrite_builtin)
    status: int = getattr(commands, args.verb or "status")(args)
    if args.verb in (None, "status"):
        checks = doctor.diagnose(leaving_out=doctor.SHOWN_BY_STATUS)
        if faults := [check for check in checks if check.state == "failed"]:
            print(as_text(faults))
            return 1
    return status


def set_up(config: dict[str, Any]) -> None:
    """``hermes memory setup bilinc``: ask for the key, check it, and only then save anything."""
    from . import host
    from ._shared.hermes.host import secret
    from ._shared.settings.parsers import SettingsError
    from .server.account import KEY_VARIABLE, URL_VARIABLE, base_url
    from .server.errors import BilincError
    from .settings import PLUGIN_ID, current_settings
    from .terminal.onboarding import ask_for_key, ask_for_settings

    try:
        settings = current_settings()
        key = ask_for_key(base_url(secret(URL_VARIABLE)), secret(KEY_VARIABLE), host.ask_unseen)
        answers = ask_for_settings(settings.recall_limit, settings.mirror_builtin)
    except (SettingsError, BilincError) as error:
        raise SystemExit(f"  Nothing was saved: {str(error).rstrip('.')}.") from None
    except (KeyboardInterrupt, EOFError):
        raise SystemExit("\n  Cancelled. Nothing was saved.") from None
    if changed := {name: value for name, value in answers.items() if value != getattr(settings, name)}:
        config["memory"][PLUGIN_ID] = (config["memory"].get(PLUGIN_ID) or {}) | changed
    config["memory"]["provider"] = PLUGIN_ID
    host.save(config, {KEY_VARIABLE: key})
    print("\n  Bilinc is now Hermes's memory provider. Start a new session, or restart the gateway.\n")
