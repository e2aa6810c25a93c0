"""When each recent session last had an injection, and how many it has had."""

import math
import threading
import time

_MOST_SESSIONS = 500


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
