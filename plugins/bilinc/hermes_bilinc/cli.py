"""``hermes bilinc``: its arguments. Every ``hermes`` command loads this, so the rest is imported on use."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any


def register_cli(parser: ArgumentParser) -> None:
    from ._shared.search import meaning_command

    parser.description = "Look after long-term memory, on this machine or in Bilinc."
    verbs = parser.add_subparsers(dest="verb", metavar="COMMAND")
    verbs.add_parser("status", help="show where the memories live, and what is pending (the default)")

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
        "--purge", action="store_true", help="erase the dates of its changes, and Bilinc's audit trail, too"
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

    importing = verbs.add_parser("import", help="add the memories in a file that `export` wrote")
    importing.add_argument("file")
    importing.add_argument(
        "--profile-id", metavar="ID", help="whose to take, from a file with several profiles"
    )

    connect = verbs.add_parser("connect", help="upload the memories, and keep them in Bilinc from now on")
    for verb in (connect, importing):
        verb.add_argument("-y", "--yes", action="store_true", help="spend credits without asking")

    verbs.add_parser(
        "disconnect", help="bring the memories home, and keep them on this machine"
    ).add_argument(
        "--from-copy",
        action="store_true",
        help="without Bilinc or a key: from the local copy, with less history",
    )

    for verb in (listing, export):
        verb.add_argument(
            "--all", action="store_true", help="everyone's, in every profile, under their full keys"
        )
    meaning_command.add_parser(verbs)


def bilinc_command(args: Namespace) -> int:
    from ._shared.settings.parsers import SettingsError
    from .memories.errors import BilincError
    from .terminal.report import printable

    try:
        return _run(args)
    except (SettingsError, BilincError, OSError) as error:
        print(f"bilinc: {printable(str(error))}", file=sys.stderr)
        return 1


def _run(args: Namespace) -> int:
    from . import doctor, host
    from ._shared.doctor.checks import as_text, print_report
    from ._shared.hermes.caller import current_caller
    from ._shared.hermes.host import hermes_home, timezone
    from ._shared.hermes.owners import refusal
    from .memories.errors import Refused
    from .settings import SETTINGS_KEY, current_settings
    from .terminal.actions import Commands

    caller = current_caller()
    # At the terminal, a setting that cannot be read must not keep the doctor from naming it.
    if caller.origin != "local" and (denied := refusal(caller, current_settings().owners, SETTINGS_KEY)):
        raise Refused(denied)
    if args.verb == "doctor":
        return print_report(doctor.diagnose(), args.json)
    if args.verb in ("connect", "disconnect"):
        return _move(
            args.verb, is_agreed=getattr(args, "yes", False), from_copy=getattr(args, "from_copy", False)
        )
    active = host.active(hermes_home())
    if args.verb == "import":
        from pathlib import Path

        from .terminal.moves import import_file

        return import_file(active.store, Path(args.file).expanduser(), args.profile_id, is_agreed=args.yes)
    commands = Commands(
        active.store, host.owners_space_of(active), timezone(), host.rewrite_builtin, host.withhold
    )
    status: int = getattr(commands, args.verb or "status")(args)
    if args.verb in (None, "status"):
        checks = doctor.diagnose(leaving_out=doctor.SHOWN_BY_STATUS)
        if faults := [check for check in checks if check.state == "failed"]:
            print(as_text(faults))
            return 1
    return status


def _move(verb: str, *, is_agreed: bool = False, from_copy: bool = False) -> int:
    from . import host
    from ._shared.hermes.host import hermes_home, secret
    from .memories.errors import Refused
    from .server.account import KEY_VARIABLE, Account
    from .settings import current_account, current_settings
    from .terminal import moves

    home, settings = hermes_home(), current_settings()
    choice = host.settled_choice(home)
    if choice.store == ("hosted" if verb == "connect" else "local"):
        print(f"The memories live {'in Bilinc' if verb == 'connect' else 'on this machine'}.")
        return 0
    if verb == "disconnect" and not (from_copy or secret(KEY_VARIABLE)):
        raise Refused(
            f"{KEY_VARIABLE} is not set. Put it back, or use `hermes bilinc disconnect --from-copy`"
        )
    # The copy needs no account, and stays its own whatever key is set now.
    hosted = host.hosted_store(home, choice, settings, Account("", "") if from_copy else current_account())
    local = host.local_store(home)
    for store in (local, hosted):
        host.configure(store, settings)
    if verb == "connect":
        return moves.connect(local, hosted, host.choice_file(home), is_agreed=is_agreed)
    return moves.disconnect(hosted, local, host.choice_file(home), from_copy=from_copy)


def set_up(config: dict[str, Any]) -> None:
    """``hermes memory setup bilinc``: ask, check any key, and only then save anything."""
    from . import host
    from ._shared.hermes.host import hermes_home, secret
    from ._shared.settings.parsers import SettingsError
    from .memories.errors import BilincError
    from .server.account import KEY_VARIABLE, URL_VARIABLE, base_url
    from .settings import PLUGIN_ID, current_settings
    from .terminal.onboarding import ask_for_key, ask_for_settings, ask_where

    secrets, answers = {}, {}
    try:
        settings = current_settings()
        if wanted := ask_where(host.settled_choice(hermes_home()).store == "hosted"):
            pasted, url = wanted if isinstance(wanted, str) else "", base_url(secret(URL_VARIABLE))
            secrets[KEY_VARIABLE] = ask_for_key(url, pasted, secret(KEY_VARIABLE), host.ask_unseen)
            answers = ask_for_settings(settings.recall_limit, settings.mirror_builtin)
    except (SettingsError, BilincError, OSError) as error:
        raise SystemExit(f"  Nothing was saved: {str(error).rstrip('.')}.") from None
    except (KeyboardInterrupt, EOFError):
        raise SystemExit("\n  Cancelled. Nothing was saved.") from None
    if changed := {name: value for name, value in answers.items() if value != getattr(settings, name)}:
        config["memory"][PLUGIN_ID] = (config["memory"].get(PLUGIN_ID) or {}) | changed
    config["memory"]["provider"] = PLUGIN_ID
    plugins = config["plugins"] = config.get("plugins") or {}
    plugins["enabled"] = list(dict.fromkeys([*(plugins.get("enabled") or ()), PLUGIN_ID]))
    host.save(config, secrets)
    print()
    try:
        _move("connect" if wanted else "disconnect")
    except (SettingsError, BilincError, OSError) as error:
        raise SystemExit(f"  Saved, but not moved: {str(error).rstrip('.')}.") from None
    print("\n  bilinc is now Hermes's memory provider. Start a new session, or restart the gateway.\n")
