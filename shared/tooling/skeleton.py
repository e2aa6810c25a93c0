"""The shape that all five packages share, and the check that holds them to it.

``python -m shared.tooling.skeleton FOLDER`` prints what is out of place.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from .manifests import discover

WAYS_IN = frozenset(
    {"settings", "hooks", "commands", "cli", "tools", "doctor", "host", "provider", "platforms"}
)
MOST_ROOT_MODULES = 12
_MAY_IMPORT_HERMES = frozenset({"host", "platforms", "provider", "_shared"})
_HERMES = frozenset(
    {"agent", "cron", "gateway", "model_tools", "plugins", "pm", "toolsets", "tools", "tui_gateway"}
)


def faults(package: Path, imports: list[tuple[str, str]]) -> Iterator[str]:
    """``imports`` pairs each module of the package with one that it imports."""
    modules = {path.stem for path in package.glob("*.py")}
    folders = {path.parent.name for path in package.glob("[!_]*/__init__.py")}
    if len(modules) > MOST_ROOT_MODULES:
        yield f"the root has {len(modules)} modules, and may have {MOST_ROOT_MODULES}"
    if folders - WAYS_IN:  # A package without subject folders is small enough to stay flat.
        for stray in sorted(modules - WAYS_IN - {"__init__"}):
            yield f"{stray}.py is no way in, so it belongs in a subject's folder"
    for importer, imported in imports:
        source, (top, target, *_) = f"{importer}.".split(".")[1], f"{imported}.".split(".")
        if top != package.name:
            is_hermes = top in _HERMES or top.startswith("hermes_")
            if is_hermes and source not in _MAY_IMPORT_HERMES:
                yield f"{importer} imports {top}, which only host.py and platforms/ may"
        elif source and source not in WAYS_IN and (not target or target in WAYS_IN):
            yield f"{importer} imports {imported}, but imports point from the root into the subjects"


def main(folder: str) -> int:
    import grimp

    plugin = discover()[folder]
    sys.path.insert(0, str(plugin.path))
    graph = grimp.build_graph(plugin.package.name, include_external_packages=True, cache_dir=None)
    imports = sorted(
        (m, other) for m in graph.modules for other in graph.find_modules_directly_imported_by(m)
    )
    found = list(faults(plugin.package, imports))
    for fault in found:
        print(f"{folder}: {fault}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
