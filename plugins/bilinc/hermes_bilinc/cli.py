"""``hermes bilinc``: its arguments. Hermes looks for these two functions by name, so they import nothing."""

from argparse import ArgumentParser, Namespace


def register_cli(parser: ArgumentParser) -> None:
    parser.description = "Look after the memories kept in Bilinc."
    verbs = parser.add_subparsers(dest="verb", metavar="COMMAND")
    verbs.add_parser("status", help="show the plan, credits left, and pending writes and why (the default)")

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

    export = verbs.add_parser("export", help="print your memories as JSON")
    export.add_argument("--history", action="store_true", help="with each one's history")

    sync = verbs.add_parser("sync", help="send pending writes now")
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


def bilinc_command(args: Namespace) -> int:
    from .commands import run

    return run(args)
