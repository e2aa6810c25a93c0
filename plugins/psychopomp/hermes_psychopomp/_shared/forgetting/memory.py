# Generated from shared/runtime/forgetting/memory.py by `nox -s vendor`. Do not edit.
"""Hermes's own memory, which is a part of every request."""

from collections.abc import Collection, Iterable

from ..hermes.caller import current_caller
from .history import stop_replaying
from .keepers import Sought, Trace


class BuiltInMemory:
    def find(self, sought: Sought) -> Iterable[Trace]:
        from tools.memory_tool import load_on_disk_store

        store = load_on_disk_store()
        return [
            Trace(f"{target}:{entry}", "Hermes's memory", entry)
            for target, entries in (("memory", store.memory_entries), ("user", store.user_entries))
            for entry in entries
            if sought.sentences_in(entry)
        ]

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        from tools.memory_tool import load_on_disk_store

        store, entries = load_on_disk_store(), [key.partition(":")[::2] for key in keys]
        results = [store.remove(target, entry, matched_entry=entry) for target, entry in entries]
        stop_replaying([entry for _, entry in entries], current_caller())
        is_done = all(result.get("success") for result in results)
        return [] if is_done else ["an entry of Hermes's memory that has changed since the list was made"]
