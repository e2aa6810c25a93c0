"""What a running recorder leaves in the data folder, for ``status`` and ``doctor`` to read."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._shared.files import write_atomically
from .writer import Writer

_VERSION = 1
_FILE = "status.json"


class Reporter:
    def __init__(self, data: Path, capture: Mapping[str, str]) -> None:
        self._data, self._capture = data, capture
        self._published: dict[str, Any] = {}

    def publish(self, writer: Writer) -> None:
        state = {
            "version": _VERSION,
            "pid": os.getpid(),
            "capture": dict(self._capture),
            "outage": writer.outage.reason,
            "waiting": writer.waiting,
            "lost": writer.lost,
        }
        if state != self._published:
            write_atomically(self._data / _FILE, json.dumps(state).encode())
            self._published = state


def live_state(data: Path) -> dict[str, Any] | None:
    import psutil

    with suppress(OSError, ValueError, KeyError, TypeError, psutil.Error):
        state: dict[str, Any] = json.loads((data / _FILE).read_bytes())
        process = psutil.Process(state["pid"])
        # A younger process has merely been given the same id.
        if process.create_time() <= (data / _FILE).stat().st_mtime + 2 and process.status() != "zombie":
            return state
    return None
