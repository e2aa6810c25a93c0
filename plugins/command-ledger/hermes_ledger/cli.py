"""``hermes command-log``."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", help="`doctor`, or the words of /command-log; `help` lists them")
    formats = parser.add_mutually_exclusive_group()
    for name in ("json", "csv"):
        formats.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=f"print {name.upper()}"
        )


def run(args: Namespace) -> int:
    from ._shared.doctor.checks import print_report
    from .commands import shell_command
    from .doctor import diagnose

    words = " ".join(args.words)
    if words.strip().lower() == "doctor":
        return print_report(diagnose(), as_json=args.format == "json")
    return shell_command(words, args.format or "text")
