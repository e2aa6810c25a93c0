"""The one interface under the provider, the tools and the commands. A profile's conversations share it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from ..memories.errors import BilincError, Refused
from ..memories.records import Batch, History, Memory, text_of
from ..memories.spaces import EARLIER, Space
from ..memories.writes import Queued, Receipt, Write
from ..mirror.copies import Mirror
from ..recall.block import MOST_PINNED, Found
from ..recall.finder import Finder
from ..recall.table import Table
from ..recall.upkeep import Upkeep

PATIENCE_WHILE_CHECKING, PATIENCE_WHILE_FILLING = 1.0, 5.0


class Store(ABC):
    """Failures are ``BilincError`` or ``OSError``. The defaults are those of a store without a server."""

    def __init__(self, table: Table, upkeep: Upkeep, mirror: Mirror) -> None:
        self.table, self.upkeep, self.mirror = table, upkeep, mirror
        self.finder = Finder(table, upkeep)
        self.profile = table.profile
        self.capture_seconds = 30 * 86_400.0

    def configure(self, mirrored: Collection[str], capture_days: int) -> None:
        self.mirror.targets, self.capture_seconds = mirrored, capture_days * 86_400.0

    @abstractmethod
    def submit(self, write: Write, patience: float) -> Receipt | Refused | Queued:
        """Make a write, and wait a while to tell its author what became of it."""

    @abstractmethod
    def add(self, write: Write) -> None:
        """Make a write for which nobody waits."""

    @abstractmethod
    def purge(self, keys: Collection[str]) -> None:
        """Forget a memory at once, with every trace that the store can erase."""

    @abstractmethod
    def erase(self, writes: Sequence[Write], patience: float) -> list[str]:
        """Make all of these removals and renewals, or none. It returns the copies that are out of reach."""

    @abstractmethod
    def pasts(self) -> Iterator[tuple[str, str]]:
        """With its key, each earlier value, reason and unsent text."""

    @abstractmethod
    def find(self, keys: Collection[str]) -> Memory | None: ...

    @abstractmethod
    def history(self, keys: Collection[str], limit: int | None = None) -> History:
        """Without a limit, all that the store will give. A key that was never used is refused."""

    @abstractmethod
    def memories(self, prefix: str = "") -> Iterator[Memory]:
        """Those whose full keys begin so, with all their fields."""

    @abstractmethod
    def follow_files(self, session_id: str) -> None:
        """Show any change to the built-in memory before this turn's recall."""

    def catch_up(self, session_id: str) -> None:
        """Start whatever is due."""
        self.follow_files(session_id)

    def flush(self, patience: float | None) -> None:
        """Send what can be sent now, and wait for that."""
        self.catch_up("")

    def settle(self, patience: float) -> None:
        """Give the background work a while to finish before the process ends."""
        self.upkeep.wake()
        self.upkeep.settle(patience)

    def prepare(self) -> bool:
        """Before a search: wait a moment for a table that may be behind, and say whether it is whole."""
        if not (is_whole := self._is_whole()) and self.upkeep.settle(0):
            self.upkeep.hasten()
        self.upkeep.wake()
        self.upkeep.await_round(self._patience_when_whole() if is_whole else PATIENCE_WHILE_FILLING)
        return is_whole or self._is_whole()

    def renew(self, patience: float) -> str | None:
        """Bring the table up to date for a listing, or say why it may not be."""
        return None

    def ask(self, query: str, patience: float) -> Batch | None:
        """A server's answer for a turn, unless it is paused, fails or is slow."""
        return None

    def search(self, query: str) -> Batch | None:
        """A server's answer for someone who asked for it. It raises what prevents one."""
        return None

    def confirmed(self, chosen: list[Found], query: str, answer: Batch, patience: float) -> list[Found]:
        return chosen

    def problem(self) -> str | None:
        """Why recall may be incomplete."""
        return self.finder.problem

    def refreshed(self) -> float | None:
        """When the table last matched a server."""
        return None

    def unsent(self, key: str | None = None) -> list[Write]:
        """The writes that wait, and without a key also those that were refused."""
        return []

    def is_outdated(self, space: Space, found: Found) -> bool:
        """Whether a change to it, or its removal, is still on its way."""
        return False

    def told_apart(self, space: Space, item: Found) -> Found:
        """The owner may have used one name both before and after being named the owner."""
        if item.memory.key != (own := space.key(item.name)):
            with self.finder.sparing():
                if any(row.is_live for row in self.table.rows([own]).values()):
                    return Found(EARLIER + item.name, item.memory)
        return item

    def wordings(self, keys: Collection[str]) -> list[str]:
        """All that a conversation may have been shown of a memory."""
        rows = self.table.rows(keys)
        texts = [text for row in rows.values() for text in (row.text, row.cues)]
        with suppress(BilincError):
            for change in self.history(keys).changes if keys and not self.problem() else ():
                texts += [change.after and text_of(change.after)]
        return list(dict.fromkeys(filter(None, texts)))

    def require_room_to_pin(self, space: Space, name: str) -> None:
        home = Space.holding(self.profile, space.key(name)) or space
        if sum(space.name(memory.key) != name for memory in self.table.pinned(home)) >= MOST_PINNED:
            raise Refused(f"{MOST_PINNED} memories are pinned already. Unpin one first")

    def _is_whole(self) -> bool:
        with self.finder.sparing():
            return self.table.is_indexed()
        return False

    def _patience_when_whole(self) -> float:
        return 0.0
