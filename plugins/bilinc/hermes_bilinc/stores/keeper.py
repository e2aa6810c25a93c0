"""bilinc's part in ``/forget``: the memories that hold some words, now or anywhere in their history."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from .._shared.forgetting.keepers import Sought, Trace
from .._shared.hermes.caller import Caller
from ..memories.errors import BilincError
from ..memories.records import Memory
from ..memories.spaces import CAPTURED, Space
from ..memories.writes import FORGOTTEN, Write
from .base import Store

PATIENCE = 20.0


@dataclass(frozen=True)
class MemoryKeeper:
    refusal: Callable[[Caller], str | None]
    open_store: Callable[[], tuple[Store, Space]]
    """It gives the owner's space too."""

    def find(self, sought: Sought) -> Iterable[Trace]:
        """Other people's private memories are neither shown nor changed."""
        store, owner = self.open_store()
        if not sought.chat:
            store.renew(PATIENCE)
        rows = [row for row in store.table.live_rows() if (row.updated or 0) >= sought.since]
        wordings: defaultdict[str, list[str]] = defaultdict(list)
        for row in rows:
            wordings[row.key] += _wordings(row.memory, store.profile)
        problem = None
        try:
            for key, text in () if sought.chat else store.pasts():
                wordings[key].append(text)
        except BilincError as error:
            problem = error
        traces = []
        for key, texts in wordings.items():
            space = Space.holding(store.profile, key)
            is_groups = bool(space and space.label.startswith("group-") and not sought.chat)
            # Nobody is asked when a letter is sealed, so a fact that it happens to repeat stays.
            is_open = (owner.name(key) or is_groups) and (not sought.chat or CAPTURED in key)
            if is_open and (held := next(filter(sought.sentences_in, texts), None)):
                traces.append(
                    Trace(key, "bilinc", held, "someone in a group" * (is_groups and CAPTURED in key))
                )
        if problem and not traces:
            raise OSError(str(problem))
        return traces

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        """A memory that held the words only in its past starts again from its present text."""
        store, _ = self.open_store()
        rows = store.table.rows(keys)
        writes = []
        for key in keys:
            writes.append(Write("forget", (key,), reason=FORGOTTEN, options={"purge": True}))
            memory = rows[key].memory if key in rows and rows[key].is_live else None
            if memory and not any(map(sought.sentences_in, _wordings(memory, store.profile))):
                options = {"importance": 1.0 if memory.importance is None else memory.importance}
                writes.append(Write("create", (key,), memory.value, options=options | {"source": "hermes"}))
            else:
                store.mirror.let_go(key)
        return store.erase(writes, PATIENCE)


def _wordings(memory: Memory, profile: str) -> list[str]:
    name = (Space.holding(profile, memory.key) or Space(profile)).name(memory.key) or ""
    return [memory.text, memory.cues, "" if "::" in name else name.replace("_", " ")]
