# Generated from shared/runtime/guard/places.py by `nox -s vendor`. Do not edit.
"""The files and folders that are closed to someone."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..hermes.host import hermes_home
from ..settings.config import config_value

PLUGIN_IDS = ("bilinc", "chat_recorder", "command-ledger", "psychopomp", "screenpipe")
_BACKUP = re.compile(r"hermes-backup.*\.zip", re.IGNORECASE)
_INSTRUCTIONS = re.compile(r"(?:agents(?:\.override)?|claude|hermes|soul)\.md", re.IGNORECASE)


@dataclass(frozen=True)
class Places:
    closed: Sequence[Path]
    readable: Sequence[Path] = ()
    """Exceptions within ``closed``."""

    def bars(self, path: Path) -> bool:
        """Whether ``path`` lies in a closed folder, holds one, or is a hard link into one."""
        if any(path.is_relative_to(place) for place in self.readable):
            return False
        if self.encloses(path) or any(place.exists() and _is_within(place, path) for place in self.closed):
            return True
        is_linked = os.path.isfile(path) and path.stat().st_nlink > 1  # noqa: PTH113
        folders = (place for place in self.closed if is_linked and _is_same_disk(place, path))
        return any(_is_same(path, file) for folder in folders for file in folder.rglob("*"))

    def encloses(self, path: Path) -> bool:
        is_backup = bool(self.closed and _BACKUP.fullmatch(path.name))
        return is_backup or any(_is_within(path, place) for place in self.closed)

    def around(self, path: Path) -> Iterator[Path]:
        """What a search of ``path`` would read, without what is closed. It skips links and hidden names."""
        if not self.bars(path):
            yield path
        elif path.is_dir() and not self.encloses(path):
            for entry in sorted(path.iterdir()):
                if (entry.is_dir() or entry.is_file()) and not (entry.name[0] == "." or entry.is_symlink()):
                    yield from self.around(entry)


def homes() -> set[Path]:
    """Every profile's: one gateway serves them all, as one user of the machine."""
    from hermes_constants import get_default_hermes_root

    root = Path(get_default_hermes_root())
    return {home.resolve() for home in (hermes_home(), root, *root.glob("profiles/*"))}


def data_of(plugin_id: str) -> Iterator[Path]:
    """A plugin's data folders, and the folders that its settings name, whether it is loaded or not."""
    # The optional libraries are code that the plugins run.
    yield from ((home / "plugin-data" / name).resolve() for home in homes() for name in (plugin_id, "extras"))
    entry = ("plugins", "entries", plugin_id, "settings")
    for block in (config_value(*entry), config_value("plugins", plugin_id), config_value(plugin_id)):
        for key, value in block.items() if isinstance(block, Mapping) else ():
            if re.search(r"(?i)(?:root|folder)\s*$", str(key)) and isinstance(value, str) and value.strip():
                yield (hermes_home() / Path(value.strip()).expanduser()).resolve()


def history() -> Iterator[Path]:
    """Hermes's own record of every chat."""
    for home in homes():
        yield from (home / "sessions", home / "logs", home / "cron", *home.glob("state.db*"))


def machine() -> Iterator[Path]:
    """Outside Hermes's home: Screenpipe's recordings, and the memory and open files of running programs."""
    yield from (Path("~/.screenpipe").expanduser().resolve(), Path("/proc"))


def is_obeyed(path: Path) -> bool:
    """Whether Hermes, Python or a shell would run a file there, or brief the owner's agent with it."""
    import hermes_constants

    programs = os.environ.get("PATH", "").split(os.pathsep)
    code = (sys.prefix, sys.base_prefix, Path(hermes_constants.__file__).parent, Path(__file__).parents[2])
    folders = {Path(str(folder)).resolve() for folder in (*programs, *code, *sys.path) if folder}
    is_module = path.suffix in (".py", ".pth") and Path.cwd() in folders
    return (
        any(_is_within(path, folder) for folder in folders if is_module or folder != Path.cwd())
        or any(part.startswith(".") for part in path.parts)
        or bool(_INSTRUCTIONS.fullmatch(path.name))
    )


def _is_within(path: Path, folder: Path) -> bool:
    if path.is_relative_to(folder):
        return True
    # By name is not enough where the disk ignores letter case.
    step = Path(*path.parts[: len(folder.parts)])
    return str(step).casefold() == str(folder).casefold() and _is_same(step, folder)


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def _is_same_disk(one: Path, other: Path) -> bool:
    return one.exists() and one.stat().st_dev == other.stat().st_dev
