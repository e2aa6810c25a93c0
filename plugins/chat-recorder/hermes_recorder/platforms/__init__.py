"""Hermes's live adapters. What is particular to a platform lies in the module of its name."""

from asyncio import AbstractEventLoop
from importlib import import_module
from typing import Any

from .connection import Connection

_CONNECTIONS = {
    "matrix": "MatrixConnection",
    "telegram": "TelegramConnection",
}
"""Each platform that has a module here, and the ``Connection`` in it."""


def connect(platform: str, adapter: Any, loop: AbstractEventLoop, native: Any) -> Connection:
    kind: type[Connection] = Connection
    if platform in _CONNECTIONS:
        kind = getattr(import_module(f"{__name__}.{platform}"), _CONNECTIONS[platform])
    return (Connection if kind.is_native and not native else kind)(platform, adapter, loop, native)
