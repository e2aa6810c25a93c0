"""Copying attachments and getting their words, on an event loop of the recorder's own.

Hermes reads the files of messages that wake the agent. Its copy and the recorder's are matched by their
content, because Hermes merges messages and then no longer says which file came with which.
"""

import asyncio
import hashlib
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from .._shared.hermes.host import start_thread
from .._shared.storage.files import write_atomically
from ..messages import LONGEST_TURN, Attachment, Words, privacy
from ..vault import Place, markup, names, sections
from ..vault.sections import Outcome
from . import downloaded, from_file, too_large
from .duration import seconds_in

Read: TypeAlias = Callable[[str, str, bytes], Awaitable[Words]]
"""Gets the words of a file, given its kind, its name and its content."""

_DISK_PAUSES = (1, 2, 4, 8, *[15] * 40)
_UNCOLLECTED_SECONDS = 120
# SVG and HTML can load or run things, and Obsidian shows no others in place.
_SHOWN_INLINE = ".png .jpg .jpeg .gif .webp .bmp .avif .ogg .mp3 .m4a .wav .flac .mp4 .webm .mov .mkv .pdf"


@dataclass(frozen=True)
class Task:
    """A pending section's file."""

    place: Place
    kind: str
    attachment: Attachment
    limit: int

    @property
    def copy(self) -> str:
        key = self.place.block_id.partition("-")[0]
        name = markup.name(self.attachment.name)  # As the section has it, which is all that a restart knows.
        return f"attachments/{names.attachment_name(self.place.note.stem, key, name)}"

    @property
    def wants_words(self) -> bool:
        return self.kind in ("voice", "image") and self.attachment.has_words

    def failed(self, reason: str) -> Outcome:
        stage = sections.stage_after(self.kind, Words(failure=reason)) if self.wants_words else ""
        return Outcome(sections.remark(reason), stage)


class Processor:
    """Its public methods may be called from any thread, and return at once."""

    def __init__(self, finished: Callable[[Place, Outcome], None], read: Read) -> None:
        self._finished, self._read = finished, read
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._transfers, self._readings = asyncio.Semaphore(3), asyncio.Semaphore(2)
        self._news = asyncio.Condition()
        self._claims: dict[str, asyncio.Future[str]] = {}
        """The digest of each file that Hermes has yet to read, by its name."""
        self._results: dict[str, list[Words | None]] = {}
        self._thread: threading.Thread = start_thread(self._run, "chat-recorder-media")

    def prepare(self, step: Callable[[], None]) -> None:
        """Run a slow step before the first file needs it."""
        self._spawn(asyncio.to_thread(step))

    def start(self, task: Task) -> None:
        self._spawn(self._finish(task))

    def claimed(self, paths: Iterable[str]) -> None:
        """Hermes has taken a message with these files, and will read them."""
        for path in paths:
            self._call(self._claim, Path(path))

    def released(self, path: str, words: Words | None = None) -> None:
        """Hermes is done with a file. Without ``words``, it has not read it."""
        self._spawn(self._release(Path(path).name, words))

    def described(self, token: str, words: Words) -> None:
        self._spawn(self._publish(token, words))

    def close(self, timeout: float) -> None:
        """Whatever is pending stays so in its note, for the next recorder to finish."""
        self._call(self._closing.set)
        self._thread.join(timeout)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())

    def _call(self, function: Callable[..., None], *args: object) -> None:
        with suppress(RuntimeError):  # Closed.
            self._loop.call_soon_threadsafe(function, *args)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            asyncio.run_coroutine_threadsafe(work, self._loop)
        except RuntimeError:  # Closed.
            work.close()

    def _claim(self, path: Path) -> None:
        def digest() -> str:
            with suppress(OSError), path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
            return ""

        if path.name not in self._claims:
            self._claims[path.name] = self._loop.run_in_executor(None, digest)
            self._loop.call_later(LONGEST_TURN, self.released, path.name)

    async def _release(self, name: str, words: Words | None) -> None:
        if claim := self._claims.get(name):
            digest = await claim
            if self._claims.pop(name, None):
                await self._publish(digest, words)

    async def _publish(self, token: str, words: Words | None) -> None:
        results = self._results.setdefault(token, [])
        results.append(words)
        self._loop.call_later(_UNCOLLECTED_SECONDS, self._discard, token, results)
        async with self._news:
            self._news.notify_all()

    def _discard(self, token: str, results: list[Words | None]) -> None:
        if self._results.get(token) is results:
            del self._results[token]

    async def _words_from_hermes(self, token: str, patience: float) -> Words | None:
        async with self._news:
            while not self._results.get(token):
                try:
                    async with asyncio.timeout(patience):
                        await self._news.wait_for(lambda: self._results.get(token))
                except TimeoutError:
                    if token not in await asyncio.gather(*self._claims.values()):
                        break
                    patience = 5
            results = self._results.get(token)
            words = results.pop(0) if results else None
            if not results:
                self._results.pop(token, None)
            return words

    async def _finish(self, task: Task) -> None:
        try:
            outcome = await self._outcome(task)
        except Exception as error:
            outcome = task.failed(f"download or io failure: {privacy.reason_for(error)}")
        self._finished(task.place, outcome)

    async def _outcome(self, task: Task) -> Outcome:
        attachment, copy = task.attachment, task.place.note.parent / task.copy
        if (fetch := attachment.fetch) is None:
            return task.failed("no local media path and no download fallback")
        async with self._transfers:
            content = await downloaded(fetch)
            token = attachment.token or hashlib.sha256(content).hexdigest()
            problem = too_large(len(content), task.limit) or await _stored(copy, content)
            seconds = seconds_in(content) if task.kind == "voice" else None
            del content  # The wait for Hermes can be long.
        inline = copy.suffix in _SHOWN_INLINE.split()
        link = (
            sections.remark(problem) if problem else sections.embed(task.copy, attachment.name, inline=inline)
        )
        copied = "" if problem else task.copy
        if not task.wants_words:
            return Outcome(link, copy=copied, seconds=seconds)
        words = await self._words_from_hermes(token, attachment.patience) if attachment.patience else None
        if words is None:
            async with self._readings:
                content = await downloaded(fetch if problem else from_file(copy))
                words = await self._read(task.kind, copy.name, content)
        wording = sections.wording(task.kind, privacy.screened_words(words))
        return Outcome(f"{link}\n\n{wording}", sections.stage_after(task.kind, words), copied, seconds)


async def _stored(path: Path, content: bytes) -> str:
    """Why the file could not be stored, if it could not."""

    def store() -> None:
        path.parent.mkdir(0o700, exist_ok=True)
        write_atomically(path, content)

    for pause in _DISK_PAUSES:
        try:
            await asyncio.to_thread(store)
            return ""
        except OSError as error:
            reason = error.strerror
        await asyncio.sleep(pause)
    return f"not copied: {reason}"
