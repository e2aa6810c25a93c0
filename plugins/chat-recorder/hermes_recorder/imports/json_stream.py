"""Walking a JSON document that is too large to hold. Hermes ships no library for that."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from .bundles import Refused

_CHUNK = 2**20
_LARGEST_VALUE = 64 * 2**20
_SPACE = re.compile(r"\s*")


class JsonStream:
    """At each step of ``keys`` or ``elements``, the caller must read one value."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self._lines = file, "", 0, 1
        self._decode = json.JSONDecoder(strict=False).raw_decode

    def peek(self) -> str:
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if len(self._text) - self._at > _LARGEST_VALUE or not self._read_on():
                    raise self._damaged(error.pos) from None
            else:
                # A number may go on in the next chunk.
                if len(self._text) - end > 2 or not self._read_on():
                    self._at = end
                    return value

    def keys(self) -> Iterator[str]:
        for _ in self._members("{", "}"):
            key = self.value()
            self._take(":")
            yield key

    def elements(self) -> Iterator[None]:
        return self._members("[", "]")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._damaged(self._at)
        self._at += 1

    def _read_on(self) -> bool:
        if more := self._file.read(max(_CHUNK, len(self._text) - self._at)):
            self._lines += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _damaged(self, position: int) -> Refused:
        line = self._lines + self._text.count("\n", 0, position)
        return Refused(f"The JSON is damaged or cut short at line {line:,}. Export it again, to its end.")
