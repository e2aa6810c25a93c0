"""Keeping the gateway's loop moving while a file is read on another thread of its process."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.001
_MOST_SHORTENED = 100


@contextmanager
def giving_way() -> Iterator[None]:
    """Hermes's tools start with some 10 ms of pure Python, which the gateway's loop would have to sit out."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(min(usual, _SWITCH_SECONDS))
    try:
        yield
    finally:
        if usual > _SWITCH_SECONDS:  # Otherwise it is for an earlier reading to put back.
            sys.setswitchinterval(usual)


class ShortCollections:
    """Within it, the garbage collection that faster-whisper forces for each recording skips older objects.

    It is there to free that recording's resampler, but every thread waits while it visits the whole gateway.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recordings = 0
        self._is_frozen = False
        self._shortened = 0
        self._collections_seen = 0

    def __enter__(self) -> None:
        with self._lock:
            self._recordings += 1
            if self._recordings > 1 or "faster_whisper" not in sys.modules:
                return
            if _full_collections() != self._collections_seen:
                self._shortened = 0
            # Freezing also puts off Python's own collections, so old garbage could pile up for good.
            self._is_frozen = self._shortened < _MOST_SHORTENED
            if self._is_frozen:
                gc.freeze()
                self._shortened += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._recordings -= 1
            if self._is_frozen and not self._recordings:
                gc.unfreeze()
                self._is_frozen, self._collections_seen = False, _full_collections()


def _full_collections() -> int:
    return int(gc.get_stats()[-1]["collections"])
