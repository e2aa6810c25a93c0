"""``hermes chat-recorder``. Every `hermes` command imports this, so each action imports what it needs."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(act=_status)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("status", help="where the vault is, what it holds, and what is being captured")


def run(arguments: Namespace) -> int:
    return int(arguments.act(arguments))


def _status(_: Namespace) -> int:
    from .doctor import print_status

    return print_status()
