"""Running an import, with what it shows on the way and when it is done."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from ..recording.rules import Rules
from ..vault import Vault, markup
from .bundles import Refused
from .importer import Importer, Progress, Summary
from .sources import Hints, opened

_CHATS_LISTED = 20


def run(
    path: Path, hints: Hints, vault: Vault, rules: Rules, *, is_dry_run: bool, keeps_unprompted: bool
) -> int:
    try:
        with opened(path, hints) as source, _progress_bar() as progress:
            summary = Importer(source, vault, rules, is_dry_run, keeps_unprompted, progress).run()
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        return 130
    print(*_lines(summary, is_dry_run=is_dry_run), sep="\n")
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


def _lines(summary: Summary, *, is_dry_run: bool) -> Iterator[str]:
    verb = "Would import" if is_dry_run else "Imported"
    yield f"{verb} {_counted(summary.messages, 'message')} and {_counted(summary.files, 'file')}."
    yield from _rows(Counter(dict(summary.chats.most_common(_CHATS_LISTED))))
    if (more := len(summary.chats) - _CHATS_LISTED) > 0:
        yield f"{'':>9}  and {_counted(more, 'more chat')}"
    if summary.withheld:
        yield f"Confidential, and so kept without words: {_counted(summary.withheld, 'message')}."
    for heading, reasons in (("Skipped:", +summary.skipped), ("Files not copied:", summary.files_left)):
        yield from (heading, *_rows(reasons)) if reasons else ()
    if is_dry_run:
        yield "Nothing was written."


def _rows(counts: Counter[str]) -> Iterator[str]:
    return (f"{count:>9,}  {markup.name(name)}" for name, count in counts.most_common())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
