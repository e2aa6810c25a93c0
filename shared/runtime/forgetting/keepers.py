"""How a plugin offers the words that it keeps. This is all that plugins of different versions share.

The plugin that was asked hands its ``Sought`` to every ``Keeper``, so that all match alike. Attributes may be
added to these types. Any other change needs a new ``peers.TOPIC``.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Protocol

from ..hermes.caller import Caller


class Sought(Protocol):
    @property
    def query(self) -> str:
        """What to ask an index for candidates. It is empty where ``chat`` and ``since`` narrow the search."""

    @property
    def chat(self) -> str:
        """Only what was said in this chat: ``platform:id``, or ``local``. Empty means anywhere."""

    @property
    def since(self) -> float: ...

    def sentences_in(self, text: str) -> list[str]:
        """Those that hold the words. A text matches if there is any."""


@dataclass(frozen=True)
class Trace:
    """One message, memory or page that holds the words."""

    key: str
    place: str
    """As the owner reads it in a list: "Bilinc", or "Family Chat in the vault"."""
    text: str
    author: str = ""
    """Someone other than the owner or the agent. Their words go only when they are picked."""


class Keeper(Protocol):
    def refusal(self, caller: Caller) -> str | None: ...

    def find(self, sought: Sought) -> Iterable[Trace]:
        """It may block, and changes nothing."""

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        """Leave no byte of these traces. Returns the copies that are out of reach: "exported sites"."""
