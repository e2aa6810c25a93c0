"""What all of a profile's conversations share: one connection, one outbox, one mirror and one sender."""

import logging
from collections.abc import Collection
from operator import attrgetter

from .._shared.failures import Outage
from ..mirror.builtin import BuiltinMemory
from ..mirror.copies import Mirror
from ..recall.block import Found
from ..server.account import Account
from ..server.connection import Connection
from ..server.errors import BilincError, refusal
from ..server.outbox import Outbox, OutboxError
from ..server.records import History, Memory
from ..server.sender import Sender
from ..server.spaces import Space


class Profile:
    def __init__(self, name: str, connection: Connection, outbox: Outbox, builtin: BuiltinMemory) -> None:
        self.name, self.connection, self.outbox = name, connection, outbox
        self.mirror = Mirror(builtin, Space(name), outbox)
        self.sender = Sender(connection, outbox, self._verify_mirror)
        self._mirror_outage = Outage(logging.getLogger(__name__), "Bilinc's mirror")

    # Their names in the first release.
    link = property(attrgetter("connection"))
    courier = property(attrgetter("sender"))

    def configure(self, account: Account, mirrored: Collection[str]) -> None:
        self.connection.use(account)
        self.mirror.targets = mirrored

    def follow_files(self, session_id: str) -> None:
        if self.mirror.catch_up(session_id):
            self.sender.wake()

    def catch_up(self, session_id: str) -> None:
        """Have whatever is due sent, without waiting for it."""
        self.mirror.catch_up(session_id)
        if self.outbox.next() or not self.mirror.is_verified(self.connection.api):
            self.sender.wake()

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
            is_queued = self.outbox.outdates(*space.keys(found.name))
            return is_queued or self.mirror.has_left_behind(found.memory)
        except OutboxError:
            return False  # Recall goes on, and the sender reports the fault.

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
