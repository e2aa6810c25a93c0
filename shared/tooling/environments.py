"""Virtual environments under ``.nox``, built on first use and again when their recipe changes."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

from shared.runtime.storage.files import locked

ROOT = Path(__file__).resolve().parents[2]
WORK = (ROOT / ".nox").resolve()
_REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def executable(environment: Path, name: str = "python") -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def built_once(folder: Path, recipe: str, build: Callable[[], object]) -> Path:
    """Run ``build`` to fill an empty ``folder``, unless it was last filled, whole, from this recipe."""
    stamp = folder / ".recipe"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with locked(folder.with_name(f"{folder.name}.lock"), timeout=1800):
        if not stamp.exists() or stamp.read_text(encoding="utf-8") != f"{folder}\n{recipe}":
            print(f"Setting up {folder.name} in {folder.parent} (once) …", file=sys.stderr, flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build()
            stamp.write_text(f"{folder}\n{recipe}", encoding="utf-8")
    return folder


def tool(name: str = "python") -> Path:
    """A program of the environment that ``requirements.txt`` describes."""
    requirements = _REQUIREMENTS.read_text(encoding="utf-8")
    # Each recipe has its own folder, so that work trees can share `.nox`.
    folder = WORK / f"tools-{hashlib.sha256(requirements.encode()).hexdigest()[:8]}"

    def build() -> None:
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        python = executable(folder)
        uv_pin = next(line for line in requirements.splitlines() if line.startswith("uv=="))
        subprocess.run([python, "-m", "pip", "install", "-qq", uv_pin], check=True)
        subprocess.run(
            [python, "-m", "uv", "pip", "install", "-q", "-r", _REQUIREMENTS, "-p", python], check=True
        )

    return executable(built_once(folder, requirements, build), name)


def uv(*args: str | Path) -> None:
    subprocess.run([tool("uv"), "--quiet", *args], check=True)


def install(environment: Path, *args: str | Path) -> None:
    uv("pip", "install", "--compile-bytecode", "--python", executable(environment), *args)


def environment(name: str, *requirements: str) -> Path:
    """The Python of a separate environment, for a program whose dependencies must stay apart."""
    folder = WORK / "environments" / name

    def build() -> None:
        uv("venv", "--python", tool(), folder)
        install(folder, *requirements)

    return executable(built_once(folder, "\n".join(requirements), build))
