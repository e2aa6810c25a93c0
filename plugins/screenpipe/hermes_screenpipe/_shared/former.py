# Generated from shared/runtime/former.py by `python3 noxfile.py -s vendor`. Do not edit.
"""Keeping released names importable at their former paths.

A package appends its ``_compat`` folder to ``__path__``, so ``_compat/notes.py`` is imported as
``package.notes``. Where a live module has taken the former one's name, ``moved`` forwards single names.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def moved(module: str, *names: str) -> Callable[[str], Any]:
    """A ``__getattr__`` for ``package.x`` that finds ``names`` in ``_compat/former_x.py`` on first use."""
    package, _, leaf = module.rpartition(".")

    def find(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.former_{leaf}"), name)

    return find
