"""The vault's search index, which follows the notes. Calls block, so keep them off the gateway's loop."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import lru_cache
from pathlib import Path

from .._shared.hermes.host import start_thread
from .._shared.search.index import Index
from .._shared.search.listing import Tally
from .._shared.search.meaning import Meaning
from .._shared.search.ranking import Item
from ..people import links
from ..vault import notes
from . import items
from .changes import Changes, stamp_of
from .directory import Directory, Selection, View
from .filters import Filters, SearchError
from .finding import Finder
from .items import Found

FILE_NAME = "search.db"
Progress = Callable[[int, int], object]

_VERSION = "2"
_NOTES_AT_ONCE = 200
_FEW_NOTES = 2000
"""Up to this many, every note is looked at before each query."""
_SWEEP_SECONDS = 60.0
_FEW_MESSAGES = 20_000
"""Up to this many, deleted words leave the index's file at once. A larger one waits for ``rebuild``."""


@dataclass(frozen=True)
class Results:
    found: list[Found]
    total: int
    notes: list[str]


@dataclass(frozen=True)
class Cut:
    """A note that has lost whole sections, and in which nothing else has changed."""

    note: Path
    block_ids: list[str]
    before: tuple[int, int, int]
    after: tuple[int, int, int]
    """Its signatures."""


class Catalog:
    """``delegate`` is for a process that serves turns. It has another process do any long work."""

    def __init__(
        self,
        root: Path,
        data_dir: Path,
        zone: tzinfo | None,
        progress: Progress | None = None,
        delegate: Callable[[], None] | None = None,
    ) -> None:
        self.root, self.data, self.zone = root, data_dir, zone
        self.meaning = Meaning(data_dir)
        self.index = Index(data_dir / FILE_NAME, _VERSION, meaning=self.meaning)
        self.building_lock = data_dir / "search-building.lock"
        self.unindexed = 0
        """How many notes the last query had to do without."""
        self._progress, self._delegate = progress, delegate
        self._changes = Changes(root)
        self._lock = threading.RLock()
        self._stamps: dict[str, str] = {}
        self._size = -1
        self._swept_at = 0.0
        self._pairs: tuple[tuple[str, str], ...] | None = None
        """Each scope with each who in it, while that is known."""
        self._directory = lru_cache(1)(
            lambda pairs, owners, _: Directory(pairs, links.read(data_dir), owners)
        )

    @property
    def delays(self) -> list[str]:
        return [f"{self.unindexed:,} notes are still being indexed, so ask again in a while."] * bool(
            self.unindexed
        )

    def search(self, query: str, filters: Filters, limit: int, view: View, sort: str = "best") -> Results:
        def find() -> Results:
            selection = self._select(filters, view)
            finder = Finder(self.index, selection, view.asking, patience=3.0 if self._delegate else 30.0)
            results = self._results(*finder.find(query, limit, sort), selection)
            return replace(results, found=finder.with_context(results.found)) if query.strip() else results

        return self._fresh(find)

    def read(self, filters: Filters, view: View, limit: int, skip: int) -> Results:
        """Without Hermes's notices."""

        def page() -> Results:
            selection = self._select(filters, view, notices=False)
            held, total = self.index.in_order("", selection.filters, limit, skip)
            if not total and not selection.notes:
                earlier = replace(selection.filters, since=None)
                for item in self.index.in_order("", earlier, 1, newest_first=True)[0]:
                    day = items.found(item, self.zone).time.date()
                    selection.notes.append(f"Nothing was said then. The last message before is of {day}.")
            return self._results(held, total, selection)

        return self._fresh(page)

    def directory(self, view: View) -> Directory:
        with self._in_use():
            self._catch_up()
            return self._known(view)

    def tallies(self, view: View) -> tuple[Directory, list[Tally]]:
        with self._in_use():
            self.update()
            tallies = self._count()
            return self._known(view), tallies

    def notes_holding(self, query: str) -> list[Path] | None:
        """With the copies that the index leaves out. None if there is no index that is up to date."""
        if not (self.data / FILE_NAME).exists():
            return None

        def find() -> Results:
            held = self.index.holding(query)
            return Results([items.found(item, self.zone) for item in held], len(held), [])

        with suppress(SearchError), self._in_use():
            held = (found.note for found in self._fresh(find).found)
            paths = (self.root / name for name in dict.fromkeys([*held, *self._changes.unindexed()]))
            return None if self.unindexed else [note for path in paths for note in notes.copies_under(path)]
        return None

    def around(self, ref: str, count: int) -> list[Found]:
        """A message among those before and after it in its note."""
        with self._in_use():
            self._catch_up()
            self._take(self._changes.among({ref.rpartition("#")[0]} & self._stamps.keys(), self._stamps))
            return self._current(
                [items.found(item, self.zone) for item in self.index.around(ref, count, count)]
            )

    def update(self) -> None:
        """Look at every note."""
        with self._in_use():
            stamps, self._swept_at = self.index.stamps(), time.monotonic()
            if stamps != self._stamps:  # Another process has written to the index.
                self._stamps, self._pairs = stamps, None
            self._take(self._changes.everywhere(self._stamps))

    def rebuild(self) -> Index:
        """Bring the index up to date, and leave in its file no byte of what the vault no longer holds."""
        with self._in_use():
            self.update()
            self.index.scrub()
            return self.index

    def purge(self, cuts: Iterable[Cut] = (), changed: Iterable[Path] | None = None) -> bool:
        """Remove from the index, if any, what has left the vault, or only these notes.

        Returns whether its list of words is still being rewritten, which takes seconds in a large vault.
        """
        if not (self.data / FILE_NAME).exists():
            return False
        try:
            with self._in_use():
                self._cut(list(cuts), self.index.stamps() if changed is None else self._stamps)
                if changed is None or not self._stamps:
                    self.update()
                else:
                    named = {note.relative_to(self.root).as_posix() for note in changed}
                    self._take(self._changes.among(named & self._stamps.keys(), self._stamps))
                if self.unindexed:
                    self.index.clear()
                elif self._delegate and self._size > _FEW_MESSAGES:
                    start_thread(self.index.scrub, "chat-recorder-index")
                    return True
                self.index.scrub()
        except SearchError:  # Deleting it needs no room.
            self.index.clear()
        return False

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.OperationalError, OSError) as error:
            raise SearchError(
                f"The search index in {self.data} cannot be brought up to date: {error}. On a full disk, "
                "`hermes chat-recorder forget --before DATE` frees room."
            ) from None

    def _cut(self, cuts: list[Cut], stamps: dict[str, str]) -> None:
        """Far faster than reading those notes again."""
        named = {cut.note.relative_to(self.root).as_posix(): cut for cut in cuts}
        named = {note: cut for note, cut in named.items() if stamps.get(note) == stamp_of(cut.before)}
        restamped = {note: stamp_of(cut.after) for note, cut in named.items()}
        with self.index.batch():
            self.index.remove(
                f"{note}#^{block_id}" for note, cut in named.items() for block_id in cut.block_ids
            )
            self.index.restamp(restamped)
        stamps.update(restamped)

    def _fresh(self, ask: Callable[[], Results]) -> Results:
        with self._in_use():
            is_swept = self._catch_up()
            results = ask()
            # What the quick look misses must not show deleted words, nor be why nothing is found.
            stale = self._changes.among({hit.note for hit in results.found}, self._stamps)
            if stale or len(self.index) != self._size or not (results.found or is_swept):
                self.update()
                results = ask()
            elif time.monotonic() - self._swept_at > _SWEEP_SECONDS:
                self._swept_at = time.monotonic()
                start_thread(self._sweep, "chat-recorder-index")
            return replace(results, found=self._current(results.found))

    def _count(self) -> list[Tally]:
        tallies = sorted(self.index.tallies(), key=lambda tally: tally.last)
        self._pairs = tuple((tally.scope, tally.who) for tally in tallies)
        return tallies

    def _known(self, view: View) -> Directory:
        if self._pairs is None:
            self._count()
        return self._directory(self._pairs, view.owners, notes.signature_of(self.data / links.FILE))

    def _select(self, filters: Filters, view: View, *, notices: bool = True) -> Selection:
        return self._known(view).select(filters, view, notices=notices)

    def _catch_up(self) -> bool:
        """Returns whether every note was looked at. Another process may have changed the index."""
        if is_swept := self.unindexed or len(self._stamps) <= _FEW_NOTES or len(self.index) != self._size:
            self.update()
        else:
            self._take(self._changes.likely(self._stamps))
        if self.meaning.is_on and (lacking := self.index.unembedded()):
            if self._delegate and lacking > _NOTES_AT_ONCE:
                self._delegate()
            else:
                self.index.embed(self._progress)
        return bool(is_swept)

    def _sweep(self) -> None:
        with suppress(Exception):  # The next query meets the same fault, and reports it.
            self.update()

    def _take(self, changes: Mapping[str, str]) -> None:
        if self._delegate and len(changes) > _NOTES_AT_ONCE:
            self._delegate()
            self._stamps, self._pairs = self.index.stamps(), None
            changes = self._changes.among(changes, self._stamps)
            if len(changes) > _NOTES_AT_ONCE:
                self.unindexed, self._size = len(changes), len(self.index)
                return
        newest_first = sorted(changes, key=lambda note: note.rpartition("/")[2], reverse=True)
        for done in range(0, len(changes), _NOTES_AT_ONCE):
            self._index({note: changes[note] for note in newest_first[done : done + _NOTES_AT_ONCE]})
            if self._progress:
                self._progress(min(done + _NOTES_AT_ONCE, len(changes)), len(changes))
        self.unindexed, self._size = 0, len(self.index)
        if changes and self._size <= _FEW_MESSAGES:
            self.index.scrub()

    def _index(self, changes: Mapping[str, str]) -> None:
        read = {
            note: list(items.items_in(notes.read(self.root / note), note, self.zone))
            for note, stamp in changes.items()
            if stamp
        }
        size = len(self.index)
        with self.index.batch():
            self.index.remove_groups(changes.keys() - read.keys())
            for note, held in read.items():
                self.index.replace(note, held, changes[note])
        self._stamps.update(changes)
        if self._pairs is not None and len(self.index) >= size and len(read) == len(changes):
            new = ((item.scope, item.who) for held in read.values() for item in held)
            self._pairs = tuple(dict.fromkeys([*self._pairs, *new]))
        else:
            self._pairs = None

    def _results(self, held: list[Item], total: int, selection: Selection) -> Results:
        said = [*self.delays, *selection.notes]
        if not (total or said):
            said.append("No message matches." if self._size else "The vault holds no messages yet.")
        if selection.withheld and not total:
            said.append(
                "Other people's private chats with the agent are searched only when `chat` names one."
            )
        return Results([items.found(item, self.zone) for item in held], total, said)

    def _current(self, found: list[Found]) -> list[Found]:
        """While another process catches up, the index may still hold what has been deleted."""
        stale = self._changes.among((hit.note for hit in found), self._stamps) if self.unindexed else {}
        return [hit for hit in found if hit.note not in stale]
