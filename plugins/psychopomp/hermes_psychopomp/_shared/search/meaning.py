# Generated from shared/runtime/search/meaning.py by `nox -s vendor`. Do not edit.
"""Search by meaning: whether it is on, and the line to the process that runs the sentence model."""

import json
import logging
import marshal
import os
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..hermes.failures import Outage, describe
from . import meaning_worker

T = TypeVar("T")
_REST_AFTER_FAILURE = 60.0
_LONGEST_REQUEST = 120.0
_LONGEST_TEXT = 2000
_CHARACTERS_AT_ONCE = 1500
"""A query waits behind at most this much of the indexing."""


class ModelError(OSError):
    """The model did not answer."""


@dataclass(frozen=True)
class Choice:
    """What ``meaning on`` has set up."""

    name: str
    folder: str
    digest: str


class Worker:
    """One run of the model's process. It ends when its input closes, so it never outlives this one."""

    def __init__(self, command: list[str], environment: dict[str, str], digest: str) -> None:
        self.digest = digest
        self.held: dict[str, tuple[int, int]] = {}
        """For each collection of vectors, the edition and the last serial number that it has been given."""
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C at the terminal is meant for Hermes.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.stop = weakref.finalize(self, _end, self.process)

    def ask(self, request: str, *arguments: object) -> Any:
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        watchdog = threading.Timer(_LONGEST_REQUEST, self.process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            requests.write(meaning_worker.framed((request, arguments)))
            requests.flush()
            return marshal.loads(answers.read(int.from_bytes(answers.read(4))))
        except (OSError, EOFError, ValueError) as error:
            raise ModelError("the sentence model stopped, or could not be loaded") from error
        finally:
            watchdog.cancel()


class Meaning:
    """Keep one for each profile. It does nothing until it is used, and notices ``meaning on`` and ``off``."""

    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / "meaning"
        self.choice_file = self.folder / "choice.json"
        self.libraries = self.folder / f"libraries-{sys.implementation.cache_tag}"
        self._lock = threading.Lock()
        self._worker: Worker | None = None
        self._failed: tuple[str, float] = ("", 0.0)
        self._outage = Outage(logging.getLogger(__name__), "Search by meaning")

    @property
    def choice(self) -> Choice | None:
        try:
            return Choice(**json.loads(self.choice_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    @property
    def is_on(self) -> bool:
        return self.choice is not None

    @property
    def model(self) -> str:
        """What tells this model's vectors from another's, or "" while meaning is off."""
        choice = self.choice
        if choice is None and self._worker:
            self.close()
        return choice.digest if choice else ""

    def warm(self) -> None:
        """Load the model in the background, so that the first query need not do without it."""
        if self.model and self._worker is None:
            self.within(0, lambda worker: worker.ask("embed", []))

    def within(self, patience: float, work: Callable[[Worker], T]) -> T | None:
        """What ``work`` gives, or None if the model fails or takes longer than ``patience`` seconds."""
        answer: Future[T | None] = Future()

        def attempt() -> None:
            result = None
            with suppress(ModelError):
                result = self._using(work, patience)
            answer.set_result(result)

        threading.Thread(target=attempt, name="search-by-meaning", daemon=True).start()
        try:
            return answer.result(patience)
        except TimeoutError:
            return None

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """A vector for each text, however long that takes. It raises ModelError."""
        batches: list[list[str]] = [[]]
        for text in texts:
            if sum(map(len, batches[-1])) >= _CHARACTERS_AT_ONCE:
                batches.append([])
            batches[-1].append(text[:_LONGEST_TEXT])
        vectors: list[bytes] = []
        for batch in batches:
            vectors += self._using(lambda worker: worker.ask("embed", batch), -1)  # noqa: B023
            time.sleep(0.001)  # A lock is not fair: this lets a waiting query have it.
        return vectors

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def command(self, *arguments: str) -> list[str]:
        return [sys.executable, "-P", meaning_worker.__file__, *arguments]

    def environment(self) -> dict[str, str]:
        """The model's process sees the libraries that were installed for it, and then Hermes's own."""
        path = os.pathsep.join([str(self.libraries), *filter(os.path.isabs, sys.path)])
        quiet = {
            "OPENBLAS_NUM_THREADS": "1",
            "TOKENIZERS_PARALLELISM": "false",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        return {**os.environ, **quiet, "PYTHONPATH": path}

    def _using(self, work: Callable[[Worker], T], patience: float) -> T:
        if not self._lock.acquire(timeout=patience):
            raise ModelError("the sentence model is busy")
        try:
            choice = self.choice
            if choice is None or (choice.digest == self._failed[0] and time.monotonic() < self._failed[1]):
                raise ModelError("the sentence model is not available")
            return self._run(work, choice)
        finally:
            self._lock.release()

    def _run(self, work: Callable[[Worker], T], choice: Choice) -> T:
        try:
            worker = self._worker
            if worker is None or worker.digest != choice.digest or worker.process.poll() is not None:
                self.close()
                # A downloaded model's folder is relative, so that the profile can be moved.
                command = self.command("serve", str(self.folder / choice.folder))
                worker = self._worker = Worker(command, self.environment(), choice.digest)
            result = work(worker)
        except Exception as error:
            self.close()
            self._failed = (choice.digest, time.monotonic() + _REST_AFTER_FAILURE)
            self._outage.began(f"{describe(error)}. Words answer instead, and `meaning on` mends it.")
            raise ModelError(describe(error)) from error
        self._outage.ended()
        return result


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:  # Leaving the block closes its pipes and waits for it.
        pass
