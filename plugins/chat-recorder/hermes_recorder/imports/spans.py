"""What each export of a chat covered, so that the order in which they are imported does not matter.

The files hold times and digests, and no name or word.
"""

import hashlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from .._shared.storage.files import write_atomically
from .._shared.storage.state import StateFile, Unreadable
from ..messages import Chat
from ..vault.sections import digest
from .bundles import Refused

FOLDER = "imports"
_MARK_SIZE = 8


def mark(message_id: str) -> int:
    return int.from_bytes(
        hashlib.blake2b(message_id.encode(errors="replace"), digest_size=_MARK_SIZE).digest()
    )


def packed(marks: Iterable[int]) -> bytes:
    return array("Q", sorted(marks)).tobytes()


class Span(BaseModel):
    """Of one export, on the vault's clock."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    first: float
    last: float
    messages: bytes = b""
    """The marks of those that it had. Empty if a message that it lacked proves nothing."""
    threads: frozenset[str] | None = None
    """None if it had all."""
    holes: list[tuple[float, float]] = []
    """Where it could not be read."""
    is_inferred: bool = False
    """From the notes of an earlier release, and so perhaps of several exports with periods between them."""

    @cached_property
    def marks(self) -> memoryview:
        return memoryview(self.messages).cast("Q")

    def has(self, wanted: int) -> bool:
        place = bisect_left(self.marks, wanted)
        return place < len(self.marks) and self.marks[place] == wanted

    def covers(self, at: float, thread: str) -> bool:
        """Whether a message of that time would be in it."""
        return (
            self.first + 1 <= at <= self.last - 1
            and (self.threads is None or thread in self.threads)
            and not any(start - 1 < at <= end for start, end in self.holes)
        )

    def meets(self, other: "Span") -> bool:
        is_elsewhere = self.threads and other.threads and self.threads.isdisjoint(other.threads)
        return self.first <= other.last and other.first <= self.last and not is_elsewhere

    def includes(self, other: "Span") -> bool:
        return (
            self.first <= other.first + 1
            and other.last <= self.last
            and (self.threads is None or (other.threads is not None and other.threads <= self.threads))
            and set(self.holes) <= set(other.holes)
            and bool(self.messages or not other.messages)
        )


class _Stored(BaseModel):
    format: Literal[1] = 1
    spans: list[Span] | None = None


class SpanFile:
    """Of one chat and one source."""

    def __init__(self, data: Path | None, chat: Chat, source: str) -> None:
        self._path = data and data / FOLDER / f"{digest(chat.address, source, length=16)}.json"

    def read(self) -> list[Span] | None:
        """None if no import has kept any."""
        try:
            return StateFile(self._path, _Stored).read().spans if self._path else None
        except Unreadable as damage:
            raise Refused(f"{damage}. Move that file away, and import again.") from None

    def save(self, spans: list[Span]) -> None:
        if self._path:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, _Stored(spans=spans).model_dump_json().encode())
