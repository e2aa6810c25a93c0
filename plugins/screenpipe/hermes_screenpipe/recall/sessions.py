"""What is remembered from one message to the next: injections, and offers that await an answer."""

import math
import threading
import time
from typing import Generic, TypeVar

T = TypeVar("T")

_MOST_SESSIONS = 500
_SECONDS_TO_AGREE = 300


class Offers(Generic[T]):
    """The latest to each person. It can be taken once."""

    def __init__(self) -> None:
        self._made: dict[str, tuple[float, T]] = {}

    def put(self, person: str, offer: T) -> None:
        self._made[person] = time.time(), offer

    def take(self, person: str) -> T | None:
        made = self._made.pop(person, None)
        return made[1] if made and abs(time.time() - made[0]) <= _SECONDS_TO_AGREE else None


class Sessions:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._records: dict[str, tuple[float, int]] = {}

    def seconds_since_injection(self, session_id: str) -> float:
        return time.monotonic() - self._records.get(session_id, (-math.inf, 0))[0]

    def injections(self, session_id: str) -> int:
        return self._records.get(session_id, (0, 0))[1]

    def note_injection(self, session_id: str) -> None:
        with self._lock:
            _, count = self._records.pop(session_id, (0, 0))
            self._records[session_id] = time.monotonic(), count + 1
            if len(self._records) > _MOST_SESSIONS:
                del self._records[next(iter(self._records))]
