"""The files of an export, in a folder or a zip archive. Nothing outside it is ever read."""

import codecs
import io
import os
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Protocol

LARGEST_ARCHIVE = 20 * 2**30
LARGEST_TEXT = 2**30
LONGEST_MESSAGE = 2**20
MOST_FILES = 200_000
# A chat's text packs to about a fifth, and media hardly at all.
_HIGHEST_RATIO = 200
_RATIO_FROM = 32 * 2**20
_SAMPLE = 2**16
# Some versions of Telegram Desktop write two stray bytes after each of these.
STRAY_BYTES = re.compile(r"(?<=\\u202[89])\ufffd\ufffd")


class Refused(Exception):
    """Why an import cannot be made, and what to do about it."""


class Bundle(Protocol):
    name: str
    is_named: bool
    """Whether the owner gave the bundle, and not one file that happens to lie in it."""

    def names(self) -> list[str]:
        """All its files."""

    def size(self, name: str) -> int | None:
        """None if it has no such file."""

    def open(self, name: str) -> IO[bytes]: ...


def check_inside(name: str) -> None:
    path = PureWindowsPath(name)  # It knows both kinds of separator.
    if path.anchor or ".." in path.parts or "\0" in name:
        raise Refused(f"The export names a path that leaves its folder: {name!r}.")


def text_of(bundle: Bundle, name: str, largest: int) -> IO[str]:
    if (bundle.size(name) or 0) > largest:
        raise Refused(f"{name} is larger than {largest // 2**20:,} MB. Export a shorter period.")
    start = STRAY_BYTES.sub("", start_of(bundle, name))
    # A bad byte here and there is damage, and costs one letter. A file with little else has another encoding.
    if 2 * start.count("\ufffd") > len(start) - len(start.encode("ascii", "ignore")):
        raise Refused(f"{name} is not UTF-8 text. Save it as UTF-8, or export it again.")
    return io.TextIOWrapper(bundle.open(name), "utf-16" if is_utf16(bundle, name) else "utf-8-sig", "replace")


def is_utf16(bundle: Bundle, name: str) -> bool:
    with bundle.open(name) as file:
        return _encoding_of(file.read(2)) == "utf-16"


def numbered_lines(bundle: Bundle, name: str) -> Iterator[tuple[int, str]]:
    with text_of(bundle, name, LARGEST_TEXT) as file:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_MESSAGE + 1), ""), 1):
            if len(line) > LONGEST_MESSAGE:
                raise Refused(f"Line {number:,}: a message is longer than {LONGEST_MESSAGE:,} characters.")
            yield number, line.lstrip("\ufeff") if number == 1 else line


def start_of(bundle: Bundle, name: str) -> str:
    with bundle.open(name) as file:
        start = file.read(_SAMPLE)
    text = codecs.getincrementaldecoder(_encoding_of(start[:2]))("replace").decode(start)
    return re.sub(r"\r\n?", "\n", text).lstrip("\ufeff \t\n")


def _encoding_of(mark: bytes) -> str:
    return "utf-16" if mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"


class Folder:
    def __init__(self, path: Path, *, is_named: bool = False) -> None:
        self._path = path.resolve()
        self.name, self.is_named = self._path.name, is_named

    def names(self) -> list[str]:
        found: list[str] = []
        for folder, _, files in os.walk(self._path):
            inside = Path(folder).relative_to(self._path).as_posix()
            found += (f"{inside}/{name}".removeprefix("./") for name in files)
            if len(found) > 5 * MOST_FILES:
                raise Refused(f"{self._path} holds over {5 * MOST_FILES:,} files. Name one export in it.")
        return sorted(found)

    def size(self, name: str) -> int | None:
        try:
            path = (self._path / name).resolve()
            return path.stat().st_size if path.is_relative_to(self._path) and path.is_file() else None
        except (OSError, ValueError):  # No file could have that name.
            return None

    def open(self, name: str) -> IO[bytes]:
        return (self._path / name).open("rb")


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.name, self.is_named = Path(archive.filename or "").name, True
        self._archive, members = archive, archive.infolist()
        if len(members) > MOST_FILES or sum(member.file_size for member in members) > LARGEST_ARCHIVE:
            limits = f"{MOST_FILES:,} files or {LARGEST_ARCHIVE // 2**30} GB"
            raise Refused(f"The archive holds more than {limits}. Unpack it, and import its folder.")
        swollen = (each.file_size for each in members if each.file_size > _HIGHEST_RATIO * each.compress_size)
        if sum(swollen) > _RATIO_FROM:
            raise Refused(
                f"The archive is too large: over {_RATIO_FROM // 2**20} MB of it unpacks to more than "
                f"{_HIGHEST_RATIO} times its size. If you trust it, unpack it and import its folder."
            )
        for member in members:
            check_inside(member.filename)
            if member.flag_bits & 1:
                raise Refused("The archive has a password. Unpack it, and import its folder.")
        self._files = {m.filename: m for m in members if not m.is_dir() and "__MACOSX/" not in m.filename}

    def names(self) -> list[str]:
        return sorted(self._files)

    def size(self, name: str) -> int | None:
        return self._files[name].file_size if name in self._files else None

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._files[name])
