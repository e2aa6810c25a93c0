# Generated from shared/runtime/platforms/registry.py by `nox -s vendor`. Do not edit.
"""The platforms that have a module in ``known``. Adding the module is all that it takes."""

import inspect
import pkgutil
from functools import cache
from importlib import import_module

from ..hermes.protocols import Adapter, Client
from . import backlog, known
from .base import Platform


@cache
def names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(known.__path__))


def facts(name: str) -> type[Platform]:
    """A platform's class, or the plain one."""
    return getattr(import_module(f"{known.__name__}.{name}"), name.title()) if name in names() else Platform


def connect(client: Client, adapter: Adapter, listener: str) -> Platform:
    """The plain class serves where this Hermes lacks something that the platform's own one needs."""
    kind = facts(name := str(adapter.platform.value))
    can_serve = (client or not kind.needs_client) and all(hasattr(adapter, each) for each in needs(kind))
    return (kind if can_serve else Platform)(name, adapter, client, listener)


def needs(kind: type[Platform]) -> list[str]:
    protocol = inspect.get_annotations(kind).get("adapter")
    return [name for name in inspect.get_annotations(protocol) if name[0] == "_"] if protocol else []


def private_names() -> dict[str, str]:
    """For ``doctor``: each private name that the platforms rely on, and what follows when it is gone."""
    return backlog.PRIVATE_NAMES | {
        f"{facts(name).adapter_class}.{each}": f"on {name} only what reaches Hermes is seen, and no history"
        for name in names()
        for each in needs(facts(name))
    }
