"""Python runs this at start-up when its folder is on PYTHONPATH, as it is for each Hermes under test."""

import os
from pathlib import Path

import loopback_guard  # type: ignore[import-not-found]
import redirects  # type: ignore[import-not-found]


def note(attempt: str) -> None:
    with Path(os.environ["LOOPBACK_GUARD_LOG"]).open("a", encoding="utf-8") as log:
        print(attempt, file=log)


if "LOOPBACK_GUARD_LOG" in os.environ:
    loopback_guard.install(note)
    redirects.install()
