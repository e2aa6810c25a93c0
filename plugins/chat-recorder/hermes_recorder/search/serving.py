"""The catalog of a process that serves turns."""

import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path

from .catalog import Catalog

_PATIENCE_SECONDS = 10


class Serving:
    def __init__(self, start_indexer: Callable[[], "subprocess.Popen[bytes]"]) -> None:
        self._start_indexer = start_indexer
        self._lock = threading.Lock()
        self._catalog: Catalog | None = None
        self._indexer: subprocess.Popen[bytes] | None = None

    def catalog(self, root: Path, data: Path, zone: tzinfo | None) -> Catalog:
        with self._lock:
            if not self._catalog or (self._catalog.root, self._catalog.zone) != (root, zone):
                self.close()
                self._catalog = Catalog(root, data, zone, delegate=self._delegate)
            return self._catalog

    def close(self) -> None:
        if self._catalog:
            self._catalog.meaning.close()

    def _delegate(self) -> None:
        """Parsing years of notes here would hold Python's lock against every other turn."""
        if self._indexer is None or self._indexer.poll() is not None:
            self._indexer = self._start_indexer()
            with suppress(subprocess.TimeoutExpired):
                self._indexer.wait(_PATIENCE_SECONDS)
