"""Putting a kit and its cards into a folder: all of them whole, or nothing."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .._shared.storage.files import locked, private
from ..model.kit import Kit
from ..model.refusal import Refusal

_PATIENCE = 120
_DRAFT = ".psychopomp-{}.tmp"


@contextmanager
def one_at_a_time(data_folder: Path) -> Iterator[None]:
    """Whoever changes the kit's record holds this from reading it to writing it."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(data_folder / "kit.lock", _PATIENCE))
        except TimeoutError:
            raise Refusal("Another kit is being made just now. Try again in a few minutes.") from None
        yield


def adopt_name(folder: Path, kit: Kit) -> list[Path]:
    """Release 1.1.0 renamed the kit with its owner, so its cards name the oldest file. Returns the others."""
    found = folder.glob(f"Words-*-{kit.cards.identifier.upper()}.html") if kit.unlisted_until else ()
    if paths := sorted(found, key=lambda path: path.stat().st_mtime):
        kit.file_name = paths[0].name
    return paths[1:]


@contextmanager
def drafted(folder: Path, files: Mapping[str, Iterable[bytes]]) -> Iterator[Callable[[], None]]:
    """Write the files, and give the step that makes them appear. A failure takes back those that are new."""
    for stray in folder.glob(_DRAFT.format("*")):
        stray.unlink()
    new = [folder / name for name in files if not (folder / name).exists()]
    with ExitStack() as drafts:
        steps = [drafts.enter_context(_draft(folder / name, content)) for name, content in files.items()]

        def publish() -> None:
            for step in steps:
                step()

        try:
            yield publish
        except BaseException:
            for path in new:
                path.unlink(missing_ok=True)
            raise


@contextmanager
def _draft(path: Path, content: Iterable[bytes]) -> Iterator[Callable[[], None]]:
    """It waits in a file without a name, of which a kill leaves nothing and a sync sees nothing."""
    draft = path.with_name(_DRAFT.format(os.urandom(4).hex()))

    def publish() -> None:
        nameless.seek(0)
        with open(draft, "xb", opener=private) as file:
            shutil.copyfileobj(nameless, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)

    try:
        with tempfile.TemporaryFile(dir=path.parent) as nameless:
            nameless.writelines(content)
            nameless.flush()
            yield publish
    finally:
        draft.unlink(missing_ok=True)
