# Generated from shared/runtime/storage/files.py by `nox -s vendor`. Do not edit.
"""Files that only their user can read, and that survive a kill, a full disk and a second process."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def private(path: str, flags: int) -> int:
    """An ``opener`` for ``open()`` that creates files for their user alone."""
    return os.open(path, flags, 0o600)


def make_private(folder: Path) -> None:
    """Close a folder and all in it to other users. Unpacking a backup leaves them open."""
    for path in (folder, *folder.rglob("*")):
        with suppress(FileNotFoundError):
            if not path.is_symlink() and (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


@contextmanager
def locked(lock_file: Path, timeout: float = 10.0) -> Iterator[None]:
    """Exclude other threads and processes, or raise TimeoutError. A killed holder frees the lock."""
    deadline = time.monotonic() + timeout
    with open(lock_file, "ab", buffering=0, opener=private) as file:
        while not _try_lock(file.fileno()):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{lock_file} is held by another process")
            time.sleep(0.001)
        yield


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace a file, so that after any failure it holds either its old content or all of the new."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=private) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
