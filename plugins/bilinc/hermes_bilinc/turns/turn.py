"""The automatic work of one turn: recall before it, and capture after it."""

import queue
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Protocol

from .._shared.host import start_thread
from ..recall.block import Found, choose, render
from ..recall.query import query_for
from ..server.errors import BilincError, Choked, Refused, Unavailable
from ..server.outbox import Write, provenance
from ..server.spaces import CAPTURED, MIRRORED, Space
from .access import Access
from .conversation import Conversation
from .profile import Profile

DEADLINE = 2.0
_LONGEST_CAPTURED = 6000


class Preferences(Protocol):
    @property
    def auto_recall(self) -> bool: ...
    @property
    def recall_limit(self) -> int: ...
    @property
    def capture_turns(self) -> bool: ...
    @property
    def capture_ttl_days(self) -> int: ...


@dataclass(frozen=True)
class Turn:
    profile: Profile
    settings: Preferences
    access: Access
    conversation: Conversation
    session_id: str

    def recall(self, words: str, zone: tzinfo | None, is_blocked: Callable[[str], bool]) -> str:
        """The block to add to the message, or nothing. ``is_blocked`` judges mirrored entries."""
        space, conversation = self.access.space, self.conversation
        if not (space and self.settings.auto_recall) or conversation.is_drafting:
            return ""
        query = query_for(words, conversation.turn_before)
        if not query or not (found := self._search_in_time(space, query)):
            return ""
        held = conversation.text()

        def is_fit(item: Found) -> bool:
            text = item.memory.text
            if self.profile.is_outdated(space, item):
                return False
            if item.is_in(held):
                conversation.saw(space.key(item.name), text)
                return False
            return not (item.name.startswith(MIRRORED) and is_blocked(text))

        chosen = choose(found, query, self.settings.recall_limit, is_fit)
        for item in chosen:
            conversation.saw(space.key(item.name), item.memory.text)
        return render(chosen, zone)

    def _search_in_time(self, space: Space, query: str) -> list[Found]:
        connection = self.profile.connection
        if connection.pause_left:
            return []
        answers: queue.SimpleQueue[list[Found] | BilincError] = queue.SimpleQueue()

        def search() -> None:
            try:
                answers.put(
                    self.profile.matches(space, query) if connection.is_open() else BilincError("paused")
                )
            except BilincError as error:
                answers.put(error)

        # No socket timeout covers looking up the name, connecting and reading together.
        start_thread(search, "bilinc-recall")
        try:
            answer = answers.get(timeout=DEADLINE)
        except queue.Empty:
            connection.pause(Unavailable(f"Bilinc did not answer within {DEADLINE:g} seconds"))
            return []
        if isinstance(answer, Choked | Refused):
            connection.pause(answer)
        if isinstance(answer, BilincError):
            return []
        connection.confirm()
        return answer

    def capture(self, words: str, reply: str) -> None:
        space = self.access.space
        is_wanted = self.settings.capture_turns and self.access.may_write and words and reply
        if space and is_wanted and not self.conversation.is_confidential:
            key = space.key(f"{CAPTURED}{self.session_id}::{uuid.uuid4().hex[:12]}")
            options = {
                "memoryType": "episodic",
                "importance": 0.3,
                "ttl": self.settings.capture_ttl_days * 86_400,
                **provenance(self.session_id),
            }
            value = f"User: {_cut(words)}\nAssistant: {_cut(reply)}"
            self.profile.outbox.add(Write("create", (key,), value, "capture", options=options))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CAPTURED else f"{text[:_LONGEST_CAPTURED]}… (cut)"
