"""How the gateway's thread tells other processes that it is at work, and what is in its way.

The file's time is that of the thread's latest step, and its text is the trouble, if there is any.
"""

import time
from contextlib import suppress
from pathlib import Path

from .._shared.storage.files import private

FILE = "pulse"
_LONGEST_GAP = 600


def beat(folder: Path, trouble: str = "") -> None:
    with suppress(OSError), open(folder / FILE, "w", encoding="utf-8", opener=private) as file:
        file.write(trouble)


def latest(folder: Path) -> float:
    try:
        return (folder / FILE).stat().st_mtime
    except OSError:
        return 0


def trouble(folder: Path) -> str:
    """Why a gateway that holds the lock is not keeping watch, or nothing."""
    try:
        if abs(time.time() - (folder / FILE).stat().st_mtime) > _LONGEST_GAP:
            return "Its thread has done nothing for ten minutes. Run `hermes gateway restart`."
        return (folder / FILE).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return "It has not taken a step yet. If this lasts, run `hermes gateway restart`."
