"""Generates each plugin's ``_shared/``: the runtime's packages that it imports, and those that they import.

``python -m shared.tooling.vendor [--check] [FOLDER ...]``
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from .environments import ROOT
from .manifests import Plugin, discover

REPAIR = "python3 noxfile.py -s vendor"
_RELATIVE_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (?:\(\s*)?([\w, ]+)", re.MULTILINE)


def expected_files(plugin: Plugin) -> dict[str, bytes]:
    """By their paths within ``_shared/``."""
    repository = plugin.path.parents[1]
    runtime = repository / "shared/runtime"
    own_code = (path for path in plugin.package.rglob("*.py") if not path.is_relative_to(plugin.shared))
    wanted = [subject for path in own_code for subject in _subjects(path, plugin.shared)]
    sources = {
        "__init__.py": runtime / "__init__.py",
        "_hatch_hook.py": runtime.parent / "tooling/hatch_hook.py",
    }
    while wanted:
        if f"{(subject := wanted.pop())}/__init__.py" not in sources:
            for path in _files(runtime / subject):
                sources[path.relative_to(runtime).as_posix()] = path
                wanted += _subjects(path, runtime) if path.suffix == ".py" else ()
    return {name: _marked(path, repository) for name, path in sources.items()}


def _subjects(path: Path, runtime: Path) -> Iterator[str]:
    """The packages in the folder ``runtime`` that a file imports."""
    for dots, name, members in _RELATIVE_IMPORT.findall(path.read_text(encoding="utf-8")):
        module = path.parents[len(dots) - 1].joinpath(*name.split("."))
        for imported in (module / member.split()[0] for member in members.split(",") if member.strip()):
            if imported.is_relative_to(runtime):
                yield imported.relative_to(runtime).parts[0]


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__"]


def _marked(path: Path, repository: Path) -> bytes:
    mark = f"# Generated from {path.relative_to(repository).as_posix()} by `nox -s vendor`. Do not edit.\n"
    return (mark.encode() if path.suffix in (".py", ".toml") else b"") + path.read_bytes()


def drift(plugin: Plugin) -> dict[Path, str]:
    """Each file of ``_shared/`` that is "changed", "missing" or "extra"."""
    expected = {plugin.shared / name: content for name, content in expected_files(plugin).items()}
    found = set(_files(plugin.shared))
    return {
        path: "missing" if path not in found else "extra" if path not in expected else "changed"
        for path in sorted(found | expected.keys())
        if path not in found or path.read_bytes() != expected.get(path)
    }


def vendor(plugin: Plugin) -> None:
    expected = expected_files(plugin)
    for path, fault in drift(plugin).items():
        if fault == "extra":
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(expected[path.relative_to(plugin.shared).as_posix()])


def main() -> int:
    plugins = discover()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail on any difference")
    parser.add_argument("folders", nargs="*", default=list(plugins))
    args = parser.parse_args()
    chosen = [plugins[folder] for folder in args.folders]
    if not args.check:
        for plugin in chosen:
            vendor(plugin)
    faults = [
        f"{fault}: {path.relative_to(ROOT)}" for plugin in chosen for path, fault in drift(plugin).items()
    ]
    if faults:
        print(*faults, f"Run `{REPAIR}` and commit the result.", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
