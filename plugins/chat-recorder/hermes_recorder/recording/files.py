"""Seeing files into their sections: new ones, those that a stop left pending, and those to repair."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..media import from_file
from ..media.processor import Processor, Read, Task
from ..vault import Place
from ..vault.sections import Outcome, Section
from . import retries
from .archive import Archive
from .retries import Refetch
from .writer import Writer


class Files:
    """Any thread may call ``resume`` and ``wait``. The rest is for the writer's."""

    def __init__(self, archive: Archive, writer: Writer, read: Read, data: Path) -> None:
        self.media = Processor(self._complete, read)
        self._archive, self._writer, self._data = archive, writer, data
        self._refetches: dict[str, Refetch] = {}
        self._repairs: dict[str, set[Place]] = {}
        self._running: set[Place] = set()
        self._changed = threading.Condition()

    def start(self, task: Task) -> None:
        if task.place not in self._running:
            self._running.add(task.place)
            self.media.start(task)

    def start_restored(self, platform: str, task: Task) -> None:
        """A file from the spool stays pending until its platform has connected."""
        if refetch := self._refetches.get(platform):
            fields, cached = task.attachment.fields, Path(task.attachment.fields.get("media_path", ""))
            fetch = from_file(cached) if cached.is_file() else refetch(fields)
            self.start(replace(task, attachment=replace(task.attachment, fetch=fetch)))

    def resume(self, platform: str, refetch: Refetch) -> None:
        """Finish the sections that an earlier run left pending."""

        def resume() -> None:
            if (settings := self._archive.load_settings()).records(platform):
                self._retry(list(self._archive.open(settings).unfinished(platform)), refetch)
            self._refetches[platform] = refetch

        self._writer.submit(platform, resume)

    def repair(self) -> None:
        """Download again what ``hermes chat-recorder repair`` has asked for, and say when it is done."""
        for platform, refetch in self._refetches.items():
            request = retries.request_for(self._data, platform)
            if platform not in self._repairs and request.exists():
                root = self._archive.load_settings().root
                failed = [(place, each) for name, place, each in retries.failed(root) if name == platform]
                self._repairs[platform] = {place for place, _ in failed}
                self._retry(failed, refetch)
            if platform in self._repairs and not self._repairs[platform] & self._running:
                del self._repairs[platform]
                request.unlink(missing_ok=True)

    def wait(self, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._running, timeout)

    def _retry(self, sections: Iterable[tuple[Place, Section]], refetch: Refetch) -> None:
        limit = self._archive.load_settings().attachment_limit
        for place, section in sections:
            self.start(retries.task_for(place, section, limit, refetch))

    def _complete(self, place: Place, outcome: Outcome) -> None:
        self._writer.submit(str(place.note), partial(self._fill_in, place, outcome))

    def _fill_in(self, place: Place, outcome: Outcome) -> None:
        self._archive.open(self._archive.load_settings()).complete(place, outcome)
        with self._changed:
            self._running.discard(place)
            self._changed.notify_all()
