# Generated from shared/runtime/search/meaning.py by `nox -s vendor`. Do not edit.
"""Search by meaning: whether it is on, and the line to the process that runs the sentence model."""

import logging
import marshal
import os
import subprocess
import sys
import threading
import time
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from ..extras.installing import Extra, shared_folder
from ..hermes.failures import Outage, describe
from ..storage.files import locked
from ..storage.state import StateFile
from .ranking import cosine

T = TypeVar("T")
LIBRARIES = {
    "numpy": "numpy>=2,<3",
    "onnxruntime": "onnxruntime>=1.19,<2",
    "sentencepiece": "sentencepiece>=0.2,<1",
    "tokenizers": "tokenizers>=0.15,<2",
    "huggingface_hub": "huggingface_hub>=0.23,<3",
    "onnx": "onnx>=1.16,<2",
    "safetensors": "safetensors>=0.4,<1",
}
_REST_AFTER_FAILURE = 60.0
_LONGEST_REQUEST = 120.0
_LONGEST_TEXT = 2000
_CHARACTERS_AT_ONCE = 1500
"""A query waits behind at most this much of the indexing."""


class ModelError(OSError):
    """The model did not answer."""


class Choice(BaseModel):
    """What ``meaning on`` has set up. Without a digest, meaning is off."""

    format: Literal[1] = 1
    name: str = ""
    folder: str = ""
    """A downloaded model's is relative to this file, so that Hermes's home can be moved."""
    digest: str = ""


class Line:
    """A connection to the model's process."""

    def __init__(self, address_file: Path, digest: str) -> None:
        from multiprocessing.connection import Client

        self.digest = digest
        self.held: dict[str, tuple[int, int]] = {}
        """For each collection of vectors, the edition and the last serial number that it has been given."""
        address = address_file.read_bytes()
        self._connection = Client(os.fsdecode(address[32:]), authkey=address[:32])

    @property
    def is_open(self) -> bool:
        """Between requests there is nothing to read, unless the process has ended."""
        with suppress(OSError):
            return not self._connection.poll()
        return False

    def ask(self, request: str, *arguments: Any) -> Any:
        self._connection.send_bytes(marshal.dumps((request, arguments), 4))
        if not self._connection.poll(_LONGEST_REQUEST):
            raise ModelError("the sentence model does not answer")
        return marshal.loads(self._connection.recv_bytes())

    def close(self) -> None:
        self._connection.close()


class Meaning:
    """It does nothing until it is used, and notices ``meaning on`` and ``off``.

    All plugins and profiles share one choice, one download and one process, which the first user starts.
    """

    def __init__(self, data_dir: Path) -> None:
        self.folder = shared_folder(data_dir, "meaning")
        self.extra = Extra(self.folder, LIBRARIES)
        self.choice_file = self.folder / "choice.json"
        self.own_folder = data_dir / "meaning"
        """Where release 1.1 kept a model for each plugin. That serves until there is a shared one."""
        self._lock = threading.Lock()
        self._line: Line | None = None
        self._failed: tuple[str, float] = ("", 0.0)
        self._outage = Outage(logging.getLogger(__name__), "Search by meaning")

    @property
    def choice(self) -> Choice | None:
        for folder in (self.folder, self.own_folder):
            with suppress(OSError):
                if (choice := StateFile(folder / "choice.json", Choice).read()).digest:
                    return choice.model_copy(update={"folder": str(folder / choice.folder)})
        return None

    @property
    def is_on(self) -> bool:
        return self.choice is not None

    @property
    def is_loaded(self) -> bool:
        """If not, the next answer takes about a second longer."""
        line = self._line
        return line is not None and (self._lock.locked() or line.is_open)

    @property
    def model(self) -> str:
        """What tells this model's vectors from another's, or "" while meaning is off."""
        choice = self.choice
        return choice.digest if choice else ""

    def warm(self) -> None:
        """Load the model in the background, so that the next query need not do without it."""
        if not self.is_loaded and self.is_on:
            self.within(0, lambda line: None)

    def within(self, patience: float, work: Callable[[Line], T]) -> T | None:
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

    def similarities(self, query: str, texts: Sequence[str], patience: float) -> list[float] | None:
        """How like the query each text is, for texts that are in no index."""
        if not (vectors := self.within(patience, lambda line: line.ask("embed", [query, *texts]))):
            return None
        asked, *others = (array("b", vector) for vector in vectors)
        return [cosine(asked, other) for other in others]

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """A vector for each text, however long that takes. It raises ModelError."""
        batches: list[list[str]] = [[]]
        for text in texts:
            if sum(map(len, batches[-1])) >= _CHARACTERS_AT_ONCE:
                batches.append([])
            batches[-1].append(text[:_LONGEST_TEXT])
        vectors: list[bytes] = []
        for batch in batches:
            made = self.within(_LONGEST_REQUEST, lambda line: line.ask("embed", batch))  # noqa: B023
            if made is None:
                raise ModelError("the sentence model is not available")
            vectors += made
        return vectors

    def close(self) -> None:
        line, self._line = self._line, None
        if line:
            line.close()

    def environment(self) -> dict[str, str]:
        environment = self.extra.environment()
        if (earlier := self.own_folder / f"libraries-{sys.implementation.cache_tag}").is_dir():
            first, _, others = environment["PYTHONPATH"].partition(os.pathsep)
            environment["PYTHONPATH"] = os.pathsep.join([first, str(earlier), others])
        quiet = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
        return environment | quiet | {"HF_HUB_DISABLE_TELEMETRY": "1"}

    def _using(self, work: Callable[[Line], T], patience: float) -> T:
        if not self._lock.acquire(timeout=patience):
            raise ModelError("the sentence model is busy")
        try:
            choice = self.choice
            if choice is None or (choice.digest == self._failed[0] and time.monotonic() < self._failed[1]):
                raise ModelError("the sentence model is not available")
            return self._run(work, choice)
        finally:
            self._lock.release()

    def _run(self, work: Callable[[Line], T], choice: Choice) -> T:
        try:
            if self._line and self._line.digest == choice.digest:
                with suppress(ConnectionError, EOFError):  # The process has ended, and another will do.
                    if self._line.is_open:
                        return work(self._line)
            self.close()
            line = self._line = self._connect(choice)
            result = work(line)
        except Exception as error:
            self.close()
            self._failed = (choice.digest, time.monotonic() + _REST_AFTER_FAILURE)
            self._outage.began(f"{describe(error)}. Words answer instead, and `meaning on` mends it.")
            raise ModelError(describe(error)) from error
        self._outage.ended()
        return result

    def _connect(self, choice: Choice) -> Line:
        from multiprocessing import AuthenticationError

        from . import meaning_worker

        (folder := self.folder / ".cache").mkdir(mode=0o700, parents=True, exist_ok=True)
        address_file = folder / f"process-{meaning_worker.PROTOCOL}-{choice.digest[:16]}.address"
        with locked(address_file.with_suffix(".lock"), _LONGEST_REQUEST):
            with suppress(OSError, EOFError, AuthenticationError):
                return Line(address_file, choice.digest)
            address_file.unlink(missing_ok=True)
            process = subprocess.Popen(
                [sys.executable, "-P", meaning_worker.__file__, choice.folder, str(address_file)],
                env=self.environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C at the terminal is meant for Hermes.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            threading.Thread(target=process.wait, name="sentence-model", daemon=True).start()
            deadline = time.monotonic() + _LONGEST_REQUEST
            while not address_file.exists():
                if process.returncode is not None or time.monotonic() > deadline:
                    process.kill()
                    raise ModelError("the sentence model could not be loaded")
                time.sleep(0.01)
            return Line(address_file, choice.digest)
