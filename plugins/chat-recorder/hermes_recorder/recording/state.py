"""What a running recorder leaves in the data folder, for ``status`` and ``doctor`` to read."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._shared.storage.files import write_atomically
from .writer import Writer

_VERSION = 1
_FILE = "status.json"
_STALE = "status.waiting-"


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
            "unsaved": writer.unsaved,
            "lost": writer.lost,
        }
        if state != self._published:
            # A full disk takes no new file, but still lets one be renamed.
            stale = list(self._data.glob(f"{_STALE}*"))
            try:
                write_atomically(self._data / _FILE, json.dumps(state).encode())
            except OSError:
                self._published = {}
                next(iter(stale), self._data / _FILE).replace(
                    self._data / f"{_STALE}{writer.waiting}-{writer.unsaved}"
                )
                raise
            for file in stale:
                file.unlink()
            self._published = state


def live_state(data: Path) -> dict[str, Any] | None:
    import psutil

    with suppress(OSError, ValueError, KeyError, TypeError, psutil.Error):
        file = next(data.glob(f"{_STALE}*"), data / _FILE)
        state: dict[str, Any] = json.loads(file.read_bytes())
        if state["version"] != _VERSION:
            return None
        if file.name != _FILE:
            waiting, _, unsaved = file.name.removeprefix(_STALE).partition("-")
            state |= {
                "outage": "The gateway cannot write to its disk",
                "waiting": int(waiting),
                "unsaved": int(unsaved or waiting),
            }
        process = psutil.Process(state["pid"])
        # A younger process has merely been given the same id.
        if process.create_time() <= file.stat().st_mtime + 2 and process.status() != "zombie":
            return state
    return None
