"""The vault's search index, which follows the notes. Calls block, so keep them off the gateway's loop."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path

from .._shared.hermes.host import start_thread
from .._shared.search.index import Index, Item
from .._shared.search.meaning import Meaning
from ..messages import Chat
from ..vault import notes
from . import items
from .changes import Changes
from .filters import Filters
from .items import Found

FILE_NAME = "search.db"
Progress = Callable[[int, int], object]

_VERSION = "1"
_NOTES_AT_ONCE = 200
_FEW_NOTES = 2000
"""Up to this many, every note is looked at before each query."""
_SWEEP_SECONDS = 60.0
_FEW_MESSAGES = 20_000
"""Up to this many, deleted words leave the index's file at once. A larger one waits for ``rebuild``."""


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
        self.root, self.zone = root, zone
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

    def search(
        self, query: str, filters: Filters, limit: int, is_hidden: Callable[[Chat], bool] | None = None
    ) -> list[Found]:
        with self._lock:
            is_swept = self._catch_up()
            found = self._find(query, filters, limit, is_hidden)
            # What the quick look misses must not show deleted words, nor be why nothing is found.
            stale = self._changes.among((hit.note for hit in found), self._stamps)
            if stale or len(self.index) != self._size or not (found or is_swept):
                self.update()
                found = self._find(query, filters, limit, is_hidden)
            elif time.monotonic() - self._swept_at > _SWEEP_SECONDS:
                self._swept_at = time.monotonic()
                start_thread(self._sweep, "chat-recorder-index")
            return self._current(found)

    def around(self, ref: str, count: int) -> list[Found]:
        """A message among those before and after it in its note."""
        with self._lock:
            self._catch_up()
            self._take(self._changes.among({ref.rpartition("#")[0]} & self._stamps.keys(), self._stamps))
            return self._current(
                [items.found(item, self.zone) for item in self.index.around(ref, count, count)]
            )

    def update(self) -> None:
        """Look at every note."""
        with self._lock:
            self._stamps, self._swept_at = self.index.stamps(), time.monotonic()
            self._take(self._changes.everywhere(self._stamps))

    def rebuild(self) -> Index:
        """Bring the index up to date, and leave in its file no byte of what the vault no longer holds."""
        self.update()
        self.index.scrub()
        return self.index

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
            self._stamps = self.index.stamps()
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
        with self.index.batch():
            self.index.remove_groups(changes.keys() - read.keys())
            for note, held in read.items():
                self.index.replace(note, held, changes[note])
        self._stamps.update(changes)

    def _find(
        self, query: str, filters: Filters, limit: int, is_hidden: Callable[[Chat], bool] | None
    ) -> list[Found]:
        scopes = filters.scopes(self.index.distinct("scope")) if filters.chat else None
        people = filters.people(self.index.distinct("who")) if filters.person else None
        if is_hidden:
            known = self.index.distinct("scope") if scopes is None else scopes
            scopes = [scope for scope in known if not is_hidden(items.chat_in(scope))]
        since, until = filters.since, filters.until
        patience = 3.0 if self._delegate else 30.0
        hits = self.index.search(
            query, limit, scopes=scopes, people=people, since=since, until=until, patience=patience
        )
        # A sync tool's conflict copy holds the same messages as its note.
        copies: dict[object, list[Item]] = {}
        for item in (hit.item for hit in hits):
            copies.setdefault((item.at, item.who, item.text, item.data), []).append(item)
        return [items.found(min(same, key=lambda item: len(item.key)), self.zone) for same in copies.values()]

    def _current(self, found: list[Found]) -> list[Found]:
        """While another process catches up, the index may still hold what has been deleted."""
        stale = self._changes.among((hit.note for hit in found), self._stamps) if self.unindexed else {}
        return [hit for hit in found if hit.note not in stale]


def purge(root: Path, data_dir: Path, zone: tzinfo | None) -> None:
    """Remove from the index, if there is one, every byte of what has left the vault."""
    if (data_dir / FILE_NAME).exists():
        Catalog(root, data_dir, zone).rebuild()
