"""Running an import, with what it shows on the way and when it is done."""

import base64
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from .._shared.hermes.host import secret
from ..recording.rules import Rules
from ..vault import Vault, markup
from . import importer
from .bundles import Refused
from .importer import Progress
from .model import Hints
from .sources import opened

_NO_TITLE = re.compile(r"\d\d?|y|yes|n|no", re.IGNORECASE)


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
        with _progress_bar() as bar:
            hints = replace(
                hints, ask=partial(_ask, bar) if sys.stdin.isatty() and bar.console.is_terminal else None
            )
            summary = import_path(path, vault, rules, hints, partial(_advance, bar))
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        return 130
    print(summary.encode(errors="replace").decode())
    return 0


def _progress_bar() -> Bar:
    """It is drawn on a terminal only."""
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Bar(*columns, console=console, transient=True, disable=not console.is_terminal)
    bar.add_task("Reading", total=None)
    return bar


def _advance(bar: Bar, done: int, total: int | None) -> None:
    bar.update(bar.task_ids[0], completed=done, total=total, description="Writing" if total else "Reading")


def _ask(bar: Bar, title: str, chats: Sequence[str]) -> int | str:
    bar.stop()
    print(f"Is {markup.name(title)!r} a chat that the vault has?")
    for number, chat in enumerate(chats, 1):
        print(f"  {number}  {chat}")
    places, answer = {str(place + 1): place for place in range(len(chats))}, "yes"
    with suppress(EOFError):
        while _NO_TITLE.fullmatch(answer) and answer not in places:
            answer = input("Type its number, or else a title for a new chat (Enter leaves it out): ").strip()
    bar.start()
    return places.get(answer, "" if _NO_TITLE.fullmatch(answer) else answer)
