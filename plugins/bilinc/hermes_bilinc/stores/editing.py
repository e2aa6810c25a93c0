"""What a person does to a memory by command, at the terminal or in a chat."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..memories.errors import BilincError, Refused, refusal
from ..memories.records import History, Memory, text_of
from ..memories.spaces import Space
from ..memories.writes import FORGOTTEN, Queued, Write
from ..mirror.copies import Copy
from .base import Store

Rewrite = Callable[[str, str, str | None], str | None]
"""Replaces or removes an entry of the built-in memory, or says why not."""


@dataclass(frozen=True)
class Editor:
    store: Store
    rewrite_builtin: Rewrite
    withhold: Callable[[list[str]], None]
    """It is given the wordings of a memory that has been forgotten."""
    patience: float

    def pin(self, keys: tuple[str, ...], *, pins: bool) -> None:
        if not keys:
            raise refusal("memory_not_found")
        if pins and (space := Space.holding(self.store.profile, keys[0])):
            self.store.require_room_to_pin(space, space.name(keys[0]) or "")
        self._submit(Write("pin" if pins else "unpin", keys, reason="Pinned" if pins else "Unpinned"))
        self.store.renew(self.patience)

    def restore(self, keys: tuple[str, ...], number: int | None) -> str:
        """Undo the last change, or return to a numbered one. It returns the text."""
        self.store.flush(self.patience)
        history = self.store.history(keys)
        if not (memory := self.store.find(keys)):
            raise Refused("this memory was forgotten, and its values went with it")
        value = _earlier_value(history, number, memory)
        if copy := self.store.mirror.copy_at([memory.key]):
            self._rewrite(copy, text_of(value))
        else:
            self._submit(
                Write("change", (memory.key,), value, reason="Restored an earlier value", seen=memory.text)
            )
        return text_of(value)

    def forget(self, keys: tuple[str, ...], *, purging: bool = False) -> None:
        self.store.flush(self.patience)
        wordings = self.store.wordings(keys)
        try:
            if copy := self.store.mirror.copy_at(keys):
                self._rewrite(copy, None)
            if purging:
                self.store.purge(keys)
            elif not (copy or (keys and self._submit(Write("forget", keys, reason=FORGOTTEN))) or wordings):
                raise refusal("memory_not_found")
        except Unconfirmed:
            self.withhold(wordings)
            raise
        self.withhold(wordings)
        self.store.table.tidy()

    def _rewrite(self, copy: Copy, text: str | None) -> None:
        """Changed in the store alone, it would no longer be a mirror."""
        if problem := self.rewrite_builtin(copy.target, copy.text, text):
            raise Refused(problem)
        self.store.mirror.report(copy.target, copy.text, text)
        self.store.follow_files("")
        self.store.flush(self.patience)
        if self.store.unsent(copy.key):
            raise Unconfirmed("done in the built-in memory, but not yet in Bilinc. It is queued")

    def _submit(self, write: Write) -> bool:
        outcome = self.store.submit(write, self.patience)
        if isinstance(outcome, Refused):
            raise outcome
        if isinstance(outcome, Queued):
            fate = "It is queued" if self.store.table.path else "Try again later"
            raise Unconfirmed(f"not confirmed: {outcome.why}. {fate}")
        return outcome.was_needed


class Unconfirmed(BilincError):
    """The change waits in the outbox."""


def _earlier_value(history: History, number: int | None, memory: Memory) -> Any:
    if number is None:
        value = next((c.before for c in history.changes if c.before not in (None, c.after)), None)
    else:
        value = history.changes[-number].after if 1 <= number <= len(history.changes) else None
    if value is None:
        raise Refused("there is no such earlier value. `history` shows those there are")
    if value == memory.value:
        raise Refused("that is already its value")
    return value
