"""What all of a profile's conversations share: its connection, outbox, mirror and local copy."""

import logging
from collections.abc import Collection
from operator import attrgetter

from .._shared.hermes.failures import Outage
from .._shared.search.meaning import Meaning
from ..mirror.builtin import BuiltinMemory
from ..mirror.copies import Mirror
from ..recall.block import MOST_PINNED, Found
from ..recall.finder import Finder
from ..recall.local_copy import LocalCopy
from ..recall.refresher import Refresher
from ..server.account import Account
from ..server.connection import Connection
from ..server.delivery import Receipt
from ..server.errors import BilincError, Refused, refusal
from ..server.outbox import Outbox, OutboxError, Write
from ..server.records import History, Memory
from ..server.sender import Queued, Sender
from ..server.spaces import Space


class Profile:
    def __init__(
        self,
        name: str,
        connection: Connection,
        outbox: Outbox,
        builtin: BuiltinMemory,
        meaning: Meaning | None = None,
    ) -> None:
        self.name, self.connection, self.outbox = name, connection, outbox
        self.mirror = Mirror(builtin, Space(name), outbox)
        self.sender = Sender(connection, outbox, self._verify_mirror, self._on_delivered)
        self.copy = LocalCopy(name, outbox.path and outbox.path.parent, meaning)
        self.refresher = Refresher(self.copy, connection, outbox)
        self.finder = Finder(self.copy, self.refresher, connection)
        self._account: Account | None = None
        self._mirror_outage = Outage(logging.getLogger(__name__), "Bilinc's mirror")

    # Their names in the first release.
    link = property(attrgetter("connection"))
    courier = property(attrgetter("sender"))

    def configure(self, account: Account, mirrored: Collection[str]) -> None:
        self.connection.use(account)
        self.mirror.targets = mirrored
        if account != self._account:
            with self.finder.sparing():
                self.refresher.claim()
                self._account = account
            self.refresher.hasten()

    def follow_files(self, session_id: str) -> None:
        if self.mirror.catch_up(session_id):
            self.show_queued()
            self.sender.wake()

    def catch_up(self, session_id: str) -> None:
        """Have whatever is due sent, without waiting for it."""
        self.mirror.catch_up(session_id)
        if is_waiting := self.outbox.next():
            self.refresher.hasten()
        if is_waiting or not self.mirror.is_verified(self.connection.api):
            self.sender.wake()

    def show_queued(self, *, erasing: bool = False) -> None:
        """Bring the local copy into line with the outbox at once."""
        self.refresher.hasten()
        with self.finder.sparing():
            self.refresher.follow_outbox()
            if erasing:
                self.copy.tidy()

    def submit(self, write: Write, patience: float) -> Receipt | Refused | Queued:
        outcome = self.sender.submit(write, patience)
        self.show_queued(erasing=write.action == "forget")
        return outcome

    def require_room_to_pin(self, space: Space, name: str) -> None:
        if sum(space.name(memory.key) != name for memory in self.copy.pinned(space)) >= MOST_PINNED:
            raise Refused(f"{MOST_PINNED} memories are pinned already. Unpin one first")

    def refreshed(self) -> float | None:
        """When the local copy last matched Bilinc."""
        with self.finder.sparing():
            return self.copy.note("refreshed") or None
        return None

    def matches(self, space: Space, query: str) -> list[Found]:
        """The space's matches, for one credit."""
        with self.connection.watching() as api:
            memories = api.recall(query)
        return [Found(name, memory) for memory in memories if (name := space.name(memory.key))]

    def find(self, keys: Collection[str]) -> Memory | None:
        with self.connection.watching() as api:
            return next(filter(None, map(api.find, keys)), None)

    def history(self, keys: Collection[str], limit: int) -> History:
        with self.connection.watching() as api:
            for key in keys:
                if (history := api.history(key, limit)).changes:
                    return history
        raise refusal("memory_not_found")

    def is_outdated(self, space: Space, found: Found) -> bool:
        """Whether a change to it, or its removal, is still on its way."""
        try:
            is_behind = not found.memory.is_queued and self.outbox.outdates(*space.keys(found.name))
            return is_behind or self.mirror.has_left_behind(found.memory)
        except OutboxError:
            return False  # Recall goes on, and the sender reports the fault.

    def _on_delivered(self, write: Write) -> None:
        self.refresher.hasten()
        with self.finder.sparing():
            self.copy.apply(write)
            if write.action == "forget" and not self.outbox.next(frozenset({write.key})):
                self.copy.tidy()

    def _verify_mirror(self) -> bool:
        if not (self.mirror.is_verified(self.connection.api) or self.connection.is_down):
            try:
                with self.connection.watching() as api:
                    self.mirror.verify(api)
                self._mirror_outage.ended()
            except BilincError as error:
                if str(error) != self.connection.problem:
                    self._mirror_outage.began(str(error))
        self.mirror.catch_up()
        return self.mirror.is_verified(self.connection.api)
