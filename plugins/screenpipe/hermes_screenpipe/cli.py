"""``hermes screenpipe``."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from ._shared.hermes.host import data_dir
from ._shared.settings.parsers import SettingsError
from .host import Profile
from .settings import PLUGIN_ID
from .tools import refusal_of_caller


def add_arguments(parser: ArgumentParser) -> None:
    from ._shared.search import meaning_command

    actions = parser.add_subparsers(dest="action", required=True)
    doctor = actions.add_parser("doctor", help="check the settings, Screenpipe, and who may ask")
    doctor.add_argument("--json", action="store_true", help="print JSON")
    meaning_command.add_parser(actions)


def run(profile: Profile, args: Namespace) -> int:
    from ._shared.doctor.checks import print_report
    from ._shared.search import meaning_command
    from .doctor import diagnose

    with suppress(SettingsError):  # The doctor names the setting, and then asks Screenpipe nothing.
        if refused := refusal_of_caller(profile.source.current(), profile.source.where):
            print(refused, file=sys.stderr)
            return 1
    if args.action == "meaning":
        data_dir(PLUGIN_ID)
        return meaning_command.run(args, profile.meaning)
    return print_report(diagnose(profile), args.json)
