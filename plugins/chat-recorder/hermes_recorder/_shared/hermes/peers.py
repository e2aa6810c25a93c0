# Generated from shared/runtime/hermes/peers.py by `nox -s vendor`. Do not edit.
"""How the plugins of one profile find each other, though none imports another and their versions may differ.

They share one list, which hangs on a hook's callback, so it ends when they are unloaded. Each plugin has its
own copy of every class, so a peer is known by its attributes. One of another shape needs a new ``TOPIC``.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

HOOK, TOPIC = "pre_gateway_dispatch", "suite_peers_1"


class Peer(Protocol):
    plugin_id: str
    release: str
    version: int
    """Raised when the shared work improves."""
    named_owners: Callable[[], Sequence[str]]
    """Its ``owners`` setting."""
    owners: Callable[[], Sequence[str]]
    """Those, and any that it knows of besides."""
    folders: Callable[[], Iterable[Path]]
    """Those that it keeps outside its data folder."""
    holds_words: bool
    diagnose: Callable[[], list[Any]]
    open_keeper: Callable[[], Any] | None
    """Gives its ``Keeper``, if it has words for ``/forget`` to search."""

    @property
    def enforcer(self) -> Any: ...


def peers() -> list[Peer]:
    """Those of the active profile. Under isolation a plugin sees none, and works alone."""
    from hermes_cli.plugins import iter_hook_callbacks

    return next((getattr(each, TOPIC) for each in iter_hook_callbacks(HOOK) if hasattr(each, TOPIC)), [])


def leader(among: Iterable[Peer]) -> Peer:
    """The one that does the work that is to be done once: the newest, and of those the first."""
    return max(among, key=lambda peer: peer.version)


def keepers_among(among: Iterable[Peer]) -> list[Peer]:
    return [peer for peer in among if peer.open_keeper]


def open_keepers(among: Iterable[Peer]) -> dict[str, Any]:
    return {peer.plugin_id: peer.open_keeper() for peer in among if peer.open_keeper}
