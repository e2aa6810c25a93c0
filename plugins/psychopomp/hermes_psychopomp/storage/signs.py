"""The latest sign of life, in a small file of its own.

Any process can leave one without waiting for the database, and the watch reads it before every step.
It is overwritten in place, which takes microseconds and works on a full disk.
"""

import os
import time
from pathlib import Path

FILE = "last-sign"
_SIZE = 256


def leave(folder: Path, source: str) -> None:
    record = f"1 {os.urandom(6).hex()} {time.time():.0f} {source}".encode()[:_SIZE].ljust(_SIZE)
    descriptor = os.open(folder / FILE, os.O_WRONLY | os.O_CREAT, 0o600)
    try:
        os.write(descriptor, record)
    finally:
        os.close(descriptor)


def latest(folder: Path) -> str:
    try:
        return (folder / FILE).read_text(encoding="utf-8", errors="replace").strip()
    except FileNotFoundError:
        return ""


def parse(record: str, now: float) -> tuple[str, float]:
    """Its source and time. A record that cannot be read still counts: doubt must never hasten the passage."""
    match record.split(" ", 3):
        case ["1", _, at, source] if at.isdecimal() and len(at) <= 11:
            return source, float(at)
    return "an unreadable record", now
