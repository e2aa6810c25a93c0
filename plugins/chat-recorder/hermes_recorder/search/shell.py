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
from .filters import LONGEST_QUERY, Filters, SearchError
from .showing import as_record, as_text

MOST_HITS = 1000
_WORTH_A_BAR = 400


def search(arguments: Namespace, catalog: Catalog) -> int:
    query, asked = " ".join(arguments.words), arguments
    try:
        if len(query) > LONGEST_QUERY or not 1 <= asked.limit <= MOST_HITS:
            raise SearchError(
                f"A query has at most {LONGEST_QUERY} characters, and --limit is 1 to {MOST_HITS}."
            )
        dates = (asked.since or asked.on, asked.until or asked.on)
        filters = Filters.typed(asked.chat, asked.person, *dates, datetime.now(catalog.zone))
    except SearchError as error:
        print(error, file=sys.stderr)
        return 2
    found = catalog.search(query, filters, asked.limit)
    if asked.json:
        print(json.dumps({"vault": str(catalog.root), "hits": list(map(as_record, found))}, indent=2))
    elif found:
        width = min(shutil.get_terminal_size().columns, 100)
        print(*(as_text(message, query, width) for message in found), sep="\n\n")
    else:
        print(why_nothing(filters, catalog))
    return 0


def why_nothing(filters: Filters, catalog: Catalog) -> str:
    if not len(catalog.index):
        return "The vault holds no messages yet."
    if filters.chat and not filters.scopes(catalog.index.distinct("scope")):
        return f"No chat in the vault has the title or id {filters.chat}."
    if filters.person and not filters.people(catalog.index.distinct("who")):
        return f"Nobody in the vault has the name or id {filters.person}."
    return "No message matches."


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
