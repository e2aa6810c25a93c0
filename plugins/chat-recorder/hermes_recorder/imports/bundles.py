"""The files of an export, in a folder or a zip archive. Nothing outside it is ever read."""

import io
import zipfile
from pathlib import Path, PureWindowsPath
from typing import IO, Protocol

LARGEST_ARCHIVE = 20 * 2**30
MOST_FILES = 200_000
# A chat's text packs to about a fifth, and media hardly at all.
_HIGHEST_RATIO = 200
_RATIO_FROM = 32 * 2**20


class Refused(Exception):
    """Why an import cannot be made, and what to do about it."""


class Bundle(Protocol):
    def names(self) -> list[str]:
        """The files at its top, and in an archive all others too."""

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
    return io.TextIOWrapper(bundle.open(name), "utf-8-sig")


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()

    def names(self) -> list[str]:
        return sorted(path.name for path in self._path.iterdir() if path.is_file())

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
        self._archive, members = archive, archive.infolist()
        if len(members) > MOST_FILES or sum(member.file_size for member in members) > LARGEST_ARCHIVE:
            limits = f"{MOST_FILES:,} files or {LARGEST_ARCHIVE // 2**30} GB"
            raise Refused(f"The archive holds more than {limits}. Unpack it, and import its folder.")
        for member in members:
            check_inside(member.filename)
            if member.file_size > max(_RATIO_FROM, _HIGHEST_RATIO * member.compress_size):
                raise Refused(
                    f"{member.filename!r} is too large: it unpacks to over {_HIGHEST_RATIO} times its size."
                )
            if member.flag_bits & 1:
                raise Refused("The archive has a password. Unpack it, and import its folder.")
        self._files = {m.filename: m for m in members if not m.is_dir() and "__MACOSX/" not in m.filename}

    def names(self) -> list[str]:
        return sorted(self._files)

    def size(self, name: str) -> int | None:
        return self._files[name].file_size if name in self._files else None

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._files[name])
