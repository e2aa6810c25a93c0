"""``hermes screenpipe``."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from . import PLUGIN_ID
from ._shared.hermes.host import data_dir
from ._shared.settings.parsers import SettingsError
from .host import Profile
from .tools import for_the_owner, refusal_of_caller

if TYPE_CHECKING:
    from .recall.act import Recall

_SECONDS_FOR_A_TIMELINE = 120
_PAGE = "timeline.html"


def add_arguments(parser: ArgumentParser) -> None:
    from ._shared.search import meaning_command

    actions = parser.add_subparsers(dest="action", required=True)
    doctor = actions.add_parser("doctor", help="check the settings, Screenpipe, and who may ask")
    doctor.add_argument("--json", action="store_true", help="print JSON")
    timeline = actions.add_parser("timeline", help="show where the time went")
    timeline.add_argument(
        "period", nargs="*", help="today (the default), last 3 hours, this week, 2026-03-14"
    )
    form = timeline.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON, with every spell and window")
    form.add_argument(
        "--html", nargs="?", const=_PAGE, metavar="FILE", help=f"write a page (default: {_PAGE})"
    )
    clip = actions.add_parser("clip", help="have Screenpipe export a stretch as a video")
    clip.add_argument("period", nargs="+", help="such as: 14:00 to 14:10, or: last 5 minutes on laptop")
    clip.add_argument("--yes", action="store_true", help="agree without being asked")
    meaning_command.add_parser(actions)


def run(profile: Profile, args: Namespace) -> int:
    from ._shared.doctor.checks import print_report
    from ._shared.search import meaning_command
    from .doctor import diagnose

    if action := {"timeline": _timeline, "clip": _clip}.get(args.action):
        answer = for_the_owner(profile, args.action, lambda recall: {"message": action(recall, args)})
        print(answer.get("error") or answer["message"], file=sys.stderr if "error" in answer else sys.stdout)
        return int("error" in answer)
    with suppress(SettingsError):  # The doctor names the setting, and then asks Screenpipe nothing.
        if refused := refusal_of_caller(profile.source.current(), profile.source.where):
            print(refused, file=sys.stderr)
            return 1
    if args.action == "meaning":
        data_dir(PLUGIN_ID)
        return meaning_command.run(args, profile.meaning)
    return print_report(diagnose(profile), args.json)


def _timeline(recall: "Recall", args: Namespace) -> str:
    from ._shared.storage import exported
    from ._shared.storage.files import write_atomically
    from .activity.bars import bars
    from .activity.page import page
    from .activity.report import WHOLE, report
    from .recall.periods import timeline_of
    from .server.faults import Fault

    period, file = args.period, args.html and Path(args.html).expanduser()
    if file and file.is_dir():
        file /= _PAGE
    elif file and not file.suffix and file.name == args.html:  # As in `timeline --html last week`.
        period, file = [args.html, *period], Path(_PAGE)
    timeline = timeline_of(recall, " ".join(period), _SECONDS_FOR_A_TIMELINE)
    if args.json:
        return json.dumps(report(timeline, WHOLE), indent=2, ensure_ascii=False)
    if not file:
        return "\n\n".join(filter(None, bars(timeline)))
    try:
        exported.note(data_dir(PLUGIN_ID), file)
        write_atomically(file, page(timeline).encode())
    except OSError as error:
        raise Fault("bad_argument", f"{file} cannot be written: {error.strerror}.") from None
    return "\n".join([f"Wrote {file.absolute()}", *timeline.warnings])


def _clip(recall: "Recall", args: Namespace) -> str:
    from .recall import clips
    from .server.faults import Fault

    offer = clips.offer(recall, " ".join(args.period))
    print(offer.words)
    with suppress(EOFError):
        if args.yes or (sys.stdin.isatty() and input("Export it? [y/N] ").strip().lower() in ("y", "yes")):
            return clips.export(recall, offer)
    raise Fault("no_clip", "To agree, answer yes at a terminal, or add --yes.")
