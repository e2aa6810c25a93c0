"""Running an import, with what it shows on the way and when it is done."""

import base64
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from .._shared.hermes.host import secret
from ..recording.rules import Rules
from ..vault import Vault
from . import importer
from .bundles import Refused
from .importer import Progress
from .model import Hints
from .sources import opened


def import_path(
    path: Path, vault: Vault, rules: Rules, hints: Hints, progress: Progress = lambda *_: None
) -> str:
    """Imports whatever a path holds, and returns the summary. ``Refused`` says why it cannot."""
    # A token of Telegram's starts with the bot's id, and one of Discord's with that id in base64.
    bots = {
        "telegram": secret("TELEGRAM_BOT_TOKEN").partition(":")[0],
        "discord": _decoded(secret("DISCORD_BOT_TOKEN").partition(".")[0]),
        "email": secret("EMAIL_ADDRESS"),
        "slack": rules.bot_name.casefold(),
    }
    hints = replace(hints, zone=hints.zone or rules.zone, is_zone_given=bool(hints.zone), bots=bots)
    with opened(path, hints) as source:
        return "\n".join(importer.run(source, vault, rules, progress).lines(is_dry_run=hints.is_dry_run))


def _decoded(text: str) -> str:
    try:
        return base64.b64decode(f"{text}==").decode()
    except ValueError:
        return ""


def run(path: Path, vault: Vault, rules: Rules, hints: Hints) -> int:
    try:
        with _progress_bar() as progress:
            summary = import_path(path, vault, rules, hints, progress)
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        return 130
    print(summary.encode(errors="replace").decode())
    return 0


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """It is drawn on a terminal only."""
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Bar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description="Writing" if total else "Reading"
        )
