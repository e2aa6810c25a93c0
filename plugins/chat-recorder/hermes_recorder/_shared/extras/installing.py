# Generated from shared/runtime/extras/installing.py by `nox -s vendor`. Do not edit.
"""An extra goes into a folder of its own, because Hermes manages its environment and may replace it."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import invalidate_caches
from importlib.machinery import PathFinder
from pathlib import Path

from ..storage.files import locked

_LONGEST_INSTALL = 1800


class SetupError(OSError):
    """What went wrong, in words for the user."""


def shared_folder(data_dir: Path, name: str) -> Path:
    """The one folder of that name for every plugin and profile, given any plugin's data folder."""
    if data_dir.parent.name != "plugin-data":
        return data_dir / "extras" / name
    home = data_dir.parents[1]
    return (home.parents[1] if home.parent.name == "profiles" else home) / "plugin-data" / "extras" / name


def agrees() -> bool:
    """Ask at the terminal, after saying what will be done. No answer is no."""
    try:
        return input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


@dataclass(frozen=True)
class Extra:
    folder: Path
    """As ``shared_folder`` gives it."""
    libraries: Mapping[str, str]
    """The requirement for each name that is imported."""

    @property
    def path(self) -> Path:
        # `hermes backup` passes over a folder called site-packages.
        return self.folder / "site-packages" / str(sys.implementation.cache_tag)

    def is_available(self) -> bool:
        """Whether the libraries are in its folder, or in Hermes's own environment."""
        invalidate_caches()
        return all(PathFinder.find_spec(name, [str(self.path), *sys.path]) for name in self.libraries)

    def install(self) -> None:
        """Call it only once the user has agreed. After a failure, what was there before still is."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (
            locked(self.folder / "install.lock", _LONGEST_INSTALL),
            tempfile.TemporaryDirectory(dir=self.path.parent) as scratch,
        ):
            if uv := shutil.which("uv"):
                installer = [uv, "pip", "install", "--compile-bytecode", "--python", sys.executable]
            else:
                complete([sys.executable, "-m", "venv", f"{scratch}/pip"], "neither uv nor pip is available")
                python = f"{scratch}/pip/{'Scripts' if sys.platform == 'win32' else 'bin'}/python"
                installer = [python, "-m", "pip", "install"]
            draft = Path(scratch, "new")
            command = [*installer, "--only-binary", ":all:", "--target", str(draft), *self.libraries.values()]
            complete(command, "the libraries were not installed")
            if self.path.exists():
                self.path.replace(Path(scratch, "old"))
            draft.replace(self.path)

    def activate(self) -> None:
        """Make the libraries importable here. They come last, so they hide nothing of Hermes's."""
        if self.path.is_dir() and str(self.path) not in sys.path:
            sys.path.append(str(self.path))
            invalidate_caches()  # A look before the install has noted that there is no such folder.

    def environment(self) -> dict[str, str]:
        """For a process of its own, which sees the libraries first, and then Hermes's."""
        path = [str(self.path), *filter(os.path.isabs, sys.path)]
        return {**os.environ, "PYTHONPATH": os.pathsep.join(path)}


def complete(command: list[str], failure: str, environment: Mapping[str, str] | None = None) -> None:
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        reason = " ".join(done.stderr.decode(errors="replace").strip().splitlines()[-3:])[-400:]
        raise SetupError(f"{failure} ({reason or f'exit code {done.returncode}'}).")
