"""``hermes screenpipe``."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from ._shared.settings import SettingsError
from .host import Profile
from .tools import refusal_of_caller


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    doctor = actions.add_parser("doctor", help="check the settings, Screenpipe, and who may ask")
    doctor.add_argument("--json", action="store_true", help="print JSON")


def run(profile: Profile, args: Namespace) -> int:
    from ._shared.checks import print_report
    from .doctor import diagnose

    with suppress(SettingsError):  # The doctor names the setting, and then asks Screenpipe nothing.
        if refused := refusal_of_caller(profile.source.current(), profile.source.where):
            print(refused, file=sys.stderr)
            return 1
    return print_report(diagnose(profile), args.json)
