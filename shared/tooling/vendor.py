"""Generates each plugin's ``_shared/``: the runtime modules it imports, and those that they import.

``python -m shared.tooling.vendor [--check] [FOLDER ...]``
"""

import argparse
import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from .environments import ROOT
from .manifests import Plugin, discover

REPAIR = "python3 noxfile.py -s vendor"


def expected_files(plugin: Plugin) -> dict[str, str]:
    shared = plugin.path.parents[1] / "shared"
    own_code = (path for path in plugin.package.rglob("*.py") if "_shared" not in path.parts[-2:])
    wanted = ["__init__", *(module for path in own_code for module in _imports(path, ("_shared",)))]
    sources = {"_hatch_hook.py": shared / "tooling/hatch_hook.py"}
    while wanted:
        if (name := f"{wanted.pop()}.py") not in sources:
            sources[name] = shared / "runtime" / name
            wanted += _imports(sources[name], ())
    return {
        name: f"# Generated from {path.relative_to(shared.parent).as_posix()} by `{REPAIR}`. Do not edit.\n"
        + path.read_text(encoding="utf-8")
        for name, path in sources.items()
    }


def _imports(path: Path, package: tuple[str, ...]) -> Iterator[str]:
    """The modules of ``package`` that a file imports relatively."""
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.ImportFrom) and node.level:
            parts = tuple(node.module.split(".")) if node.module else ()
            if parts == package:
                yield from (alias.name for alias in node.names)
            elif parts[:-1] == package and parts:
                yield parts[-1]


def drift(plugin: Plugin) -> dict[Path, str]:
    """Each file of ``_shared/`` that is "changed", "missing" or "extra"."""
    folder = plugin.package / "_shared"
    expected = {folder / name: content.encode() for name, content in expected_files(plugin).items()}
    found = {path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__"}
    return {
        path: "missing" if path not in found else "extra" if path not in expected else "changed"
        for path in sorted(found | expected.keys())
        if path not in found or path.read_bytes() != expected.get(path)
    }


def vendor(plugin: Plugin) -> None:
    expected = expected_files(plugin)
    (plugin.package / "_shared").mkdir(exist_ok=True)
    for path, fault in drift(plugin).items():
        if fault == "extra":
            path.unlink()
        else:
            path.write_bytes(expected[path.name].encode())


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
