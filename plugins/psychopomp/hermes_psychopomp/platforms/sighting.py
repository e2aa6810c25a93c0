"""What a platform's module tells the door, of messages that its adapter may drop or never see.

Each module has ``listen(native, adapter, ear)``, which returns what undoes it. One whose platform keeps
messages for a gateway that is down may have ``missed(native, adapter, chat_id)``.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..storage.roster import Roster

Undo = Callable[[], object]
HISTORY = 20
"""How many of a chat's latest messages are looked at."""


@dataclass(frozen=True)
class Sighting:
    user_id: str
    chat_id: str = ""
    is_private: bool = False
    text: str | None = None
    """Empty for a picture or a voice note. None for what can only be a sign of life, such as a reaction."""
    message_id: str = ""
    at: float = 0
    is_dropped: bool = False
    """The adapter will certainly not pass it on."""


class Ear(Protocol):
    @property
    def roster(self) -> Roster | None: ...

    async def see(self, sightings: Sequence[Sighting]) -> None:
        """It never raises."""

    def await_backlog(self) -> Undo:
        """Keep the watch still until what is returned has been called."""
