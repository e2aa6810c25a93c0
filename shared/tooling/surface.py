"""The released surface of a package: each module, function, class, method and argument, a line each.

``python surface.py PACKAGE`` prints it. ``python surface.py PACKAGE LIST`` prints the lines of LIST that a
program can no longer rely on. It runs in a host's Python, because some modules import Hermes.
"""

import inspect
import pkgutil
import sys
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from inspect import Parameter
from pathlib import Path
from typing import Any

_STARS: dict[object, str] = {
    Parameter.VAR_POSITIONAL: "*",
    Parameter.VAR_KEYWORD: "**",
    Parameter.KEYWORD_ONLY: ":",
}


def _arguments(function: Any) -> list[str]:
    """Each argument: ``name``, ``name=`` if it is optional, and ``:name`` if it is keyword-only."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [_STARS.get(p.kind, "") + p.name + ("" if p.default is p.empty else "=") for p in parameters]


def describe(package: str) -> Iterator[str]:
    found = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    for module in (package, *(entry.name for entry in found if "._" not in entry.name)):
        yield module
        for name, value in vars(import_module(module)).items():
            if name[0] == "_" or not callable(value) or getattr(value, "__module__", None) != module:
                continue
            yield " ".join([f"{module}:{name}", *_arguments(value)])
            for member, kind in vars(value).items() if inspect.isclass(value) else ():
                if member[0] != "_" and (
                    inspect.isroutine(kind) or isinstance(kind, property | cached_property)
                ):
                    yield " ".join([f"{module}:{name}.{member}", *_arguments(getattr(value, member))])


def _accepts(now: list[str], before: list[str]) -> bool:
    """Whether every call that suited the arguments ``before`` suits them ``now``."""
    positional = [[a.rstrip("=") for a in arguments if a[0] not in "*:"] for arguments in (now, before)]
    named = [[a for a in arguments if a[0] != "*"] for arguments in (now, before)]
    names = [{a.strip(":=") for a in arguments} for arguments in named]
    required = [{a.strip(":") for a in arguments if a[-1] != "="} for arguments in named]
    stars = [{a.count("*") for a in arguments if a[0] == "*"} for arguments in (now, before)]
    return (
        positional[0][: len(positional[1])] == positional[1]
        and names[0] >= names[1]
        and required[0] <= required[1]
        and stars[0] >= stars[1]
    )


def broken(released: list[str]) -> Iterator[str]:
    for line in released:
        path, *before = line.split()
        try:
            value = pkgutil.resolve_name(path if ":" in path else f"{path}:")
        except (ImportError, AttributeError) as error:
            yield f"{line}: {error}"
        else:
            if not _accepts(now := _arguments(value), before):
                yield f"{line}: it now takes {' '.join(now)}"


if __name__ == "__main__":
    package, *listed = sys.argv[1:]
    for row in (
        broken(Path(listed[0]).read_text(encoding="utf-8").splitlines()) if listed else describe(package)
    ):
        print(row)
