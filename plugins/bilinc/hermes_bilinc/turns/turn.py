"""The automatic work of one turn: recall before it, and capture after it."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Protocol

from .._shared.search.gate import Message, speaks_of_self
from ..memories.records import Memory
from ..memories.spaces import CAPTURED, MIRRORED, SHARED, Space
from ..memories.writes import Write, provenance
from ..recall.block import MOST_PINNED, Found, fitting, render, staleness
from ..recall.query import is_about_sender, query_for
from ..stores.base import Store
from .access import Access
from .conversation import Conversation

DEADLINE = 2.0
_FILLING = "not all memories are ready for search yet"
_MOST_OVERVIEWED = 40
_LONGEST_CAPTURED = 6000


class Preferences(Protocol):
    @property
    def auto_recall(self) -> bool: ...
    @property
    def server_recall(self) -> bool | None: ...
    @property
    def recall_limit(self) -> int: ...
    @property
    def capture_turns(self) -> bool: ...
    @property
    def capture_ttl_days(self) -> int: ...


@dataclass(frozen=True)
class Turn:
    store: Store
    settings: Preferences
    access: Access
    conversation: Conversation
    session_id: str
    speaker: str = ""
    message: str = ""

    def recall(
        self, words: str, zone: tzinfo | None, is_blocked: Callable[[str], bool], *, may_leave: bool = True
    ) -> str:
        """The block to add to the message, or nothing. ``is_blocked`` judges what others may have written."""
        if not (space := self.access.space):
            return ""
        self.conversation.lacks_memories = not self.store.prepare()
        finder, conversation, began = self.store.finder, self.conversation, time.monotonic()
        is_overview = is_about_sender(words)
        query = self.settings.auto_recall and not is_overview and query_for(words, conversation.turn_before)
        may_ask = may_leave and self.settings.server_recall and not conversation.is_drafting
        answer = self.store.ask(query, DEADLINE) if query and may_ask else None
        pinned, found = self.pinned(is_blocked), []
        if query:
            is_vague = len(query) > len(words)
            question = Message(query, is_vague or speaks_of_self(words), self.speaker, is_vague)
            found = finder.match(space, question, answer).convincing
        elif is_overview and self.settings.auto_recall:
            with finder.sparing():
                found = _named(space, self.store.table.newest(space, _MOST_OVERVIEWED))
        chosen = pinned + self._unheld(space, [item for item in found if item not in pinned], is_blocked)
        if query and answer:
            chosen = self.store.confirmed(chosen, query, answer, began + DEADLINE - time.monotonic())
        chosen = [self.store.told_apart(space, item) for item in chosen]
        for item in chosen:
            conversation.saw(space.key(item.name), item.memory.text)
        return render(chosen, zone)

    def pinned(self, is_blocked: Callable[[str], bool]) -> list[Found]:
        if space := self.access.space:
            with self.store.finder.sparing():
                found = _named(space, self.store.table.pinned(space)[: MOST_PINNED * len(space.labels)])
                return [item for item in found if self._is_sound(space, item, is_blocked)]
        return []

    def notice(self, zone: tzinfo | None) -> str:
        """That recall may be incomplete, once in a conversation for each outage."""
        problem = self.store.problem() or (_FILLING if self.conversation.lacks_memories else None)
        was_told, self.conversation.knows_of_outage = self.conversation.knows_of_outage, bool(problem)
        if not problem or was_told or not (self.access.space and self.settings.auto_recall):
            return ""
        return f"{staleness(problem, self.store.refreshed(), zone)} Say so if it matters."

    def _unheld(self, space: Space, found: list[Found], is_blocked: Callable[[str], bool]) -> list[Found]:
        """The best of what the model does not have already."""
        held = self.conversation.text() if found else ""

        def is_fit(item: Found) -> bool:
            if not self._is_sound(space, item, is_blocked):
                return False
            if is_held := item.is_in(held):
                self.conversation.saw(space.key(item.name), item.memory.text)
            return not is_held

        return fitting(found, self.settings.recall_limit, is_fit)

    def _is_sound(self, space: Space, item: Found, is_blocked: Callable[[str], bool]) -> bool:
        is_hostile = item.name.startswith((MIRRORED, SHARED)) and is_blocked(item.memory.text)
        return not (is_hostile or self.store.is_outdated(space, item))

    def capture(self, words: str, reply: str) -> None:
        space = self.access.space
        is_wanted = self.settings.capture_turns and self.access.may_write and words and reply
        if space and is_wanted and not (self.conversation.is_confidential or self.conversation.is_forgetting):
            key = space.key(f"{CAPTURED}{self.session_id}::{uuid.uuid4().hex[:12]}")
            options = {
                "memoryType": "episodic",
                "importance": 0.3,
                "ttl": self.settings.capture_ttl_days * 86_400,
                **provenance(self.session_id),
            }
            value = f"User: {_cut(words)}\nAssistant: {_cut(reply)}"
            self.store.add(Write("create", (key,), value, "capture", options=options))


def _named(space: Space, memories: list[Memory]) -> list[Found]:
    return [Found(space.name(memory.key) or "", memory) for memory in memories]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CAPTURED else f"{text[:_LONGEST_CAPTURED]}… (cut)"
