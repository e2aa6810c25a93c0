"""What a recorder leaves on an adapter for the one that a reload of the plugin brings.

The two may be of different versions, so they pass on what Hermes gave them, and no ``Message``.
"""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from .._shared.hermes.protocols import Undo
from .connection import Connection

T = TypeVar("T")

_LONGEST_RELOAD_SECONDS = 60


class Handover:
    """Between two recorders, the first one's wrappers stay in place, and what they see waits here."""

    def __init__(self) -> None:
        self._lock = threading.RLock()  # A plugin is unloaded from another thread.
        self._takers: Mapping[str, Callable[..., object]] = {}
        self._waiting: list[tuple[str, tuple[Any, ...]]] | None = None
        self._undos: list[Undo] = []

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def give(self, kind: str, *facts: Any) -> None:
        with self._lock:
            if kind in self._takers:
                self._takers[kind](*facts)
            elif self._waiting is not None:
                self._waiting.append((kind, facts))

    def take(self, **takers: Callable[..., object]) -> None:
        with self._lock:
            waiting, self._takers = self._waiting or [], takers
            self._end(self._undos)
            for kind, facts in waiting:
                self.give(kind, *facts)

    def leave(self, connection: Connection, undos: list[Undo]) -> None:
        """If no recorder comes, the plugin has been turned off, and what has waited is dropped."""
        with self._lock:
            self._takers, self._waiting, self._undos = {}, [], undos
        if loop := connection.loop:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(loop.call_later, _LONGEST_RELOAD_SECONDS, self._end, undos)

    def _end(self, undos: list[Undo]) -> None:
        with self._lock:
            if undos is self._undos:
                self._waiting, self._undos = None, []
                for undo in undos:
                    undo()


def on(connection: Connection) -> Handover:
    return kept(connection, "handover_1", Handover())


def kept(connection: Connection, name: str, new: T) -> T:
    """What an earlier recorder has left under this name, or else ``new``, which is left in its place."""
    found: T = vars(connection.platform.adapter).setdefault(f"_chat_recorder_{name}", new)
    return found
