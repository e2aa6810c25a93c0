"""What all of a profile's conversations share: one link, one outbox, one mirror and one courier."""

import logging
from collections.abc import Collection

from ._shared.failures import Outage
from .builtin import BuiltinMemory
from .courier import Courier
from .errors import BilincError, refusal
from .link import Link
from .mirror import Mirror
from .outbox import Outbox, OutboxError
from .recall import Found
from .records import History, Memory
from .settings import Account
from .spaces import Space


class Profile:
    def __init__(self, name: str, link: Link, outbox: Outbox, builtin: BuiltinMemory) -> None:
        self.name, self.link, self.outbox = name, link, outbox
        self.mirror = Mirror(builtin, Space(name), outbox)
        self.courier = Courier(link, outbox, self._verify_mirror)
        self._mirror_outage = Outage(logging.getLogger(__name__), "Bilinc's mirror")

    def configure(self, account: Account, mirrored: Collection[str]) -> None:
        self.link.use(account)
        self.mirror.targets = mirrored

    def follow_files(self, session_id: str) -> None:
        if self.mirror.catch_up(session_id):
            self.courier.wake()

    def catch_up(self, session_id: str) -> None:
        """Have whatever is due sent, without waiting for it."""
        self.mirror.catch_up(session_id)
        if self.outbox.next() or not self.mirror.is_verified(self.link.api):
            self.courier.wake()

    def matches(self, space: Space, query: str) -> list[Found]:
        """The space's matches, for one credit."""
        with self.link.watching() as api:
            memories = api.recall(query)
        return [Found(name, memory) for memory in memories if (name := space.name(memory.key))]

    def find(self, keys: Collection[str]) -> Memory | None:
        with self.link.watching() as api:
            return next(filter(None, map(api.find, keys)), None)

    def history(self, keys: Collection[str], limit: int) -> History:
        with self.link.watching() as api:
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
            return False  # Recall goes on, and the courier reports the fault.

    def _verify_mirror(self) -> bool:
        if not (self.mirror.is_verified(self.link.api) or self.link.is_down):
            try:
                with self.link.watching() as api:
                    self.mirror.verify(api)
                self._mirror_outage.ended()
            except BilincError as error:
                if str(error) != self.link.problem:
                    self._mirror_outage.began(str(error))
        self.mirror.catch_up()
        return self.mirror.is_verified(self.link.api)
