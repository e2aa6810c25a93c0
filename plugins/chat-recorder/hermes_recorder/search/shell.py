"""``hermes chat-recorder search`` and ``index``."""

import json
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime

from rich.console import Console
from rich.progress import Progress as Bar
from rich.progress import TaskID

from .._shared.storage.files import locked
from .catalog import Catalog, Progress
from .directory import View
from .filters import Filters, SearchError, asked
from .showing import as_record, as_text, harmless

MOST_HITS = 1000
_WORTH_A_BAR = 400


def search(arguments: Namespace, catalog: Catalog, view: View) -> int:
    try:
        if not 1 <= arguments.limit <= MOST_HITS:
            raise SearchError(f"--limit is 1 to {MOST_HITS}.")
        query, sort = asked(" ".join(arguments.words), arguments.sort)
        dates = (arguments.since or arguments.on, arguments.until or arguments.on)
        filters = Filters.typed(arguments.chat, arguments.person, *dates, datetime.now(catalog.zone))
        results = catalog.search(query, filters, arguments.limit, view, sort)
    except SearchError as error:
        print(error, file=sys.stderr)
        return 2
    if arguments.json:
        hits = list(map(as_record, results.found))
        print(json.dumps({"vault": str(catalog.root), "hits": hits, "notes": results.notes}, indent=2))
    else:
        width = min(shutil.get_terminal_size().columns, 100)
        print(
            *(as_text(each, query, width) for each in results.found),
            *map(harmless, results.notes),
            sep="\n\n",
        )
    return 0


def index(catalog: Catalog, progress: Progress) -> int:
    with suppress(TimeoutError), locked(catalog.building_lock, timeout=0):
        catalog.rebuild().embed(progress)
        print(f"The index holds {len(catalog.index):,} messages.")
        return 0
    print("Another process is building the index.")
    return 0


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, which appears only for long work and goes when that is done."""
    with ExitStack() as showing:
        bars: list[tuple[Bar, TaskID]] = []

        def advance(done: int, total: int) -> None:
            if total >= _WORTH_A_BAR and not bars:
                bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                bars.append((showing.enter_context(bar), bar.add_task("Indexing")))
            for bar, task in bars:
                bar.update(task, completed=done, total=total)
            if done == total:
                bars.clear()
                showing.close()

        yield advance
