"""Walking a JSON document that is too large to hold. Hermes ships no library for that."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from .bundles import STRAY_BYTES, Refused

_CHUNK = 2**20
LARGEST_JSON = 4 * 2**30
_LARGEST_VALUE = 4 * 2**20
_DEEPEST = 100
_MOST_SKIPPED = 500_000
_LONGEST_ESCAPE = 8
# Telegram Desktop 4 wrote control characters as C does.
_C_ESCAPE = re.compile(r"\\(?:\\|x([0-9A-Fa-f]{2}))")
_SPACE = re.compile(r"[\s\ufeff]*")


class JsonStream:
    """At each step of ``keys`` or ``elements``, the caller must read one value."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self._lines = file, "", 0, 1
        self._depth = self._skipped = 0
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
            except RecursionError:
                raise self._too_deep() from None
            except ValueError as error:
                position = getattr(error, "pos", self._at)
                is_cut = "Unterminated" in str(error) or len(self._text) - position < 2 * _LONGEST_ESCAPE
                if is_cut and len(self._text) - self._at > _LARGEST_VALUE:
                    raise Refused(
                        f"The entry at line {self._line(self._at):,} is larger than "
                        f"{_LARGEST_VALUE // 2**20} MB, which no chat app writes."
                    ) from None
                if not (is_cut and self._read_on()):
                    raise self._damaged(position) from None
            else:
                # A number may go on in the next chunk.
                if len(self._text) - end > 2 or not self._read_on():
                    if end - self._at > 2 * _DEEPEST and _is_too_deep(value):
                        raise self._too_deep()
                    self._at = end
                    return value

    def skip(self) -> None:
        """Pass a value of any size."""
        self.count_skipped()
        if self.peek() in ("{", "["):
            for _ in self.keys() if self.peek() == "{" else self.elements():
                self.skip()
        else:
            self.value()

    def count_skipped(self) -> None:
        self._skipped += 1
        if self._skipped > _MOST_SKIPPED:
            raise Refused(
                f"The JSON holds over {_MOST_SKIPPED:,} values outside its messages. Export only chats."
            )

    def keys(self) -> Iterator[str]:
        for _ in self._members("{", "}"):
            key = str(self.value())
            self._take(":")
            yield key

    def elements(self) -> Iterator[None]:
        return self._members("[", "]")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._too_deep()
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)
        self._depth -= 1

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._damaged(self._at)
        self._at += 1

    def _read_on(self) -> bool:
        parts = [self._file.read(min(max(_CHUNK, len(self._text) - self._at), _LARGEST_VALUE))]
        while "\\" in parts[-1][-_LONGEST_ESCAPE:] and len(parts) < _LARGEST_VALUE // _LONGEST_ESCAPE:
            parts.append(self._file.read(_LONGEST_ESCAPE))  # No escape may be cut in two.
        if more := "".join(parts):
            if "\\x" in more:
                more = _C_ESCAPE.sub(lambda found: f"\\u00{found[1]}" if found[1] else found[0], more)
            more = STRAY_BYTES.sub("", more) if "\ufffd" in more else more
            self._lines = self._line(self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _line(self, position: int) -> int:
        return self._lines + self._text.count("\n", 0, position)

    def _damaged(self, position: int) -> Refused:
        line = self._line(position)
        return Refused(f"The JSON is damaged or cut short at line {line:,}. Export it again, to its end.")

    def _too_deep(self) -> Refused:
        line = self._line(self._at)
        return Refused(f"The JSON at line {line:,} is nested over {_DEEPEST} deep, which no chat app writes.")


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        inner = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        if not (level := [part for parts in inner for part in parts if isinstance(part, dict | list)]):
            return False
    return True
