"""A private file for the messages that the vault cannot take yet. Its room is taken before the disk is full.

After its header come records: a length, a checksum, and a compressed message. A record that has reached the
vault is overwritten with zeros. Each process holds a spool of its own, and adopts those that nobody holds.
"""

import os
import struct
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from .._shared.storage.files import locked, private

RESERVE = 2**20
_HEADER = b"chat-recorder spool 1\n"
_HEAD = struct.Struct(">II")


class Spool:
    def __init__(self, path: Path) -> None:
        """It raises TimeoutError if another writer holds the file."""
        self.path, self._sizes, self._end = path, dict[int, int](), len(_HEADER)
        with ExitStack() as stack:
            stack.enter_context(locked(path.with_suffix(".lock"), timeout=0))
            descriptor = private(str(path), os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0))
            self._file = stack.enter_context(os.fdopen(descriptor, "r+b", buffering=0))
            self.close = stack.pop_all().close

    @property
    def is_empty(self) -> bool:
        return not self._sizes

    def scan(self, on_damage: Callable[[str], None]) -> list[int]:
        """Where the records are that an earlier run left. A spool that cannot be read whole is copied."""
        self._file.seek(0)
        content, offset = self._file.read(), len(_HEADER)
        is_whole = is_ours = _HEADER.startswith(content[:offset].rstrip(b"\0"))
        while is_ours and offset + _HEAD.size <= len(content):
            size, checksum = _HEAD.unpack_from(content, offset)
            if not size:
                break
            record = content[offset + _HEAD.size :][:size]
            if zlib.crc32(record) == checksum and len(record) == size:
                self._sizes[offset] = size
            elif checksum:
                is_whole = False
            offset += _HEAD.size + size
            self._end = offset if len(record) == size else self._end
        if not is_whole:
            copy = self.path.with_suffix(f".damaged-{time.time():.0f}")
            with open(copy, "wb", opener=private) as file:
                file.write(content)
            on_damage(f"part of the spool cannot be read, and is kept in {copy}")
        if self.is_empty and content[len(_HEADER) :].strip(b"\0"):
            self._end = len(content)
            self._reset()
        return list(self._sizes)

    def reserve(self) -> None:
        """Most file systems let these bytes be overwritten when they have no room for new ones."""
        if (size := self._file.seek(0, os.SEEK_END)) < RESERVE:
            self._write(size, bytes(RESERVE - size))

    def add(self, content: bytes) -> int:
        record, offset = zlib.compress(content), self._end
        if self.is_empty:
            self._write(0, _HEADER)
        # The head goes last, so that a write that fails halfway leaves no record.
        self._write(offset + _HEAD.size, record + bytes(_HEAD.size))
        self._write(offset, _HEAD.pack(len(record), zlib.crc32(record)))
        self._sizes[offset], self._end = len(record), offset + _HEAD.size + len(record)
        return offset

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def read(self, offset: int) -> bytes:
        self._file.seek(offset + _HEAD.size)
        return zlib.decompress(self._file.read(self._sizes[offset]))

    def remove(self, offset: int) -> None:
        size = self._sizes[offset]
        self._write(offset, _HEAD.pack(size, 0) + bytes(size))
        del self._sizes[offset]
        if self.is_empty:
            self._reset()

    def _reset(self) -> None:
        self._write(0, _HEADER + bytes(min(self._end, RESERVE) - len(_HEADER)))
        self._end = len(_HEADER)
        if self._file.seek(0, os.SEEK_END) > RESERVE:
            self._file.truncate(RESERVE)

    def _write(self, offset: int, content: bytes) -> None:
        self._file.seek(offset)
        while content:
            content = content[self._file.write(content) :]


def waiting_in(folder: Path) -> Iterator[bytes]:
    """The messages in every spool, read without holding it."""
    for path in folder.glob("*.spool"):
        content, offset = path.read_bytes() + bytes(_HEAD.size), len(_HEADER)
        while offset + _HEAD.size <= len(content) and (head := _HEAD.unpack_from(content, offset))[0]:
            record = content[offset + _HEAD.size : (offset := offset + _HEAD.size + head[0])]
            if zlib.crc32(record) == head[1]:
                yield zlib.decompress(record)


def free_spools(folder: Path, held: list[Spool]) -> Iterator[Spool]:
    """The spools that no writer holds, and a new one if this writer would else have none."""
    folder.mkdir(0o700, exist_ok=True)
    for number in count():
        path = folder / f"{number}.spool"
        if held and not path.with_suffix(".lock").exists():
            return
        if path not in [spool.path for spool in held] and (not held or number == 0 or _holds_something(path)):
            try:
                yield Spool(path)
            except TimeoutError:
                continue


def _holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
