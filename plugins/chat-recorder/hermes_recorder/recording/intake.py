"""The way in for every message. It hands each to the writer's thread, and returns at once."""

import contextvars
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..media.processor import Read
from ..messages import Message
from . import spooled
from .archive import Archive
from .coverage import Coverage
from .files import Files
from .gaps import Gaps
from .replies import Replies
from .rules import Rules
from .sequels import LastingSequels
from .writer import Job, Writer

_CLOSING_SECONDS = 5


class Intake:
    """``data`` is the plugin's data folder. Only a gateway has a ``report``, and keeps track of gaps."""

    def __init__(
        self,
        load_settings: Callable[[], Rules],
        report: Callable[[Writer], None] | None,
        read: Read,
        data: Path,
    ) -> None:
        self.profile = contextvars.copy_context()
        self.diversions: dict[str, Callable[[Message], None]] = {}
        """By platform, what takes the messages from ``add``, to ``admit`` them in their turn."""
        self._report, self._archive = report, Archive(load_settings, data)
        self._writer, self._coverage = Writer(self, data / "spool"), Coverage(data if report else None)
        self.gaps = Gaps(self._archive, self._writer, self._coverage)
        self.replies = Replies(self._archive, self._writer, self._coverage, self.admit)
        self.files = Files(self._archive, self._writer, read, data)
        self.media, self.timers = self.files.media, self._archive.timers
        self.sequels = LastingSequels(data, self._writer.ask)
        self._writer.start()

    def add(self, message: Message) -> None:
        self.diversions.get(message.chat.platform, self.admit)(message)

    def admit(self, message: Message, sequels: LastingSequels | None = None) -> None:
        """Messages that are read again out of their turn bring ``sequels`` of their own."""
        if not (message.is_outbound or message.change or message.kind == "gap"):
            message = (sequels or self.sequels).screened(message)

        def dump() -> bytes:
            timed = message if message.change else self._archive.timed(message)
            return spooled.dump(replace(timed, chat=self._archive.titled(message.chat)))

        self._writer.submit(message.chat.address, partial(self._take, message, is_restored=False), dump)

    def lose(self, reason: str) -> None:
        """Count a message that could not be read."""
        self._writer.ask(partial(self._writer.lose, reason))

    def saved(self, platform: str) -> Future[None]:
        """Done once all that was added is on disk, in the vault or in the spool."""
        return self._writer.ask(partial(self._coverage.save_number, platform), when_saved=True)

    def flush(self, timeout: float = _CLOSING_SECONDS) -> bool:
        return self._writer.flush(timeout)

    def ended(self, *platforms: str) -> None:
        """Without ``platforms``, all have."""
        self.replies.ended(*platforms)
        self.gaps.ended(*platforms)

    def close(self) -> None:
        self.ended()
        self._writer.close(_CLOSING_SECONDS)
        self.media.close(_CLOSING_SECONDS)

    # The writer calls the rest, on its thread.

    def tick(self, writer: Writer) -> None:
        try:
            if self._report:
                self.replies.tick()
                self.gaps.beat()
                self._report(writer)
                self.files.repair()
        finally:
            self._archive.tidy()

    def sync(self) -> None:
        self._archive.sync()

    def restore(self, content: bytes) -> tuple[str, Job]:
        message = spooled.load(content)
        return message.chat.address, partial(self._take, message, is_restored=True)

    def _take(self, message: Message, *, is_restored: bool) -> None:
        def record() -> None:
            if task := self._archive.record(message):
                self.files.start_restored(message.chat.platform, task) if is_restored else self.files.start(
                    task
                )

        self.replies.record_before(message, self._archive.record)
        self.gaps.passing(message, record)
