"""Trying a file again: one that a stop left pending, or one that failed."""

import queue
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from ..media import from_file
from ..media.processor import Processor, Read, Task
from ..messages import Attachment, Fetch
from ..vault import Place, Vault, continuations, failures, notes, sections
from ..vault.sections import Outcome, Section

Refetch: TypeAlias = Callable[[Mapping[str, str]], Fetch | None]
"""How to download a file again, given its section's fields."""

_CLOSING_SECONDS = 5


def request_for(data: Path, platform: str) -> Path:
    """While this file exists, the gateway is asked to repair what only its connection can download."""
    return data / f"repair-{sections.digest(platform, length=8)}"


def task_for(place: Place, section: Section, limit: int, refetch: Refetch = lambda _: None) -> Task:
    fields = section.fields
    name = fields.get("file_name", "")
    task = Task(place, section.kind, Attachment(name), limit)
    places = (place.note.parent / task.copy, Path(fields.get("media_path", "")))
    fetch = next((from_file(path) for path in places if path.is_file()), None) or refetch(fields)
    has_words = section.stage == "received" or section.stage.endswith("_failed")
    return replace(task, attachment=Attachment(name, fetch, has_words=has_words))


def failed(root: Path) -> Iterator[tuple[str, Place, Section]]:
    """Each failed message's platform, place and first section. The original plugin's are never rewritten."""
    for path in notes.all_in(root):
        text = notes.read(path)
        found = {section.block_id: section for section in sections.parse(text) if section.block_id}
        for block_id, section in found.items():
            last = found.get(continuations.block_id_after(block_id), section)
            if "continues" not in section.fields and failures.has_failed(last):
                address = section.fields.get("chat") or sections.address_in_frontmatter(text)
                yield address.partition(":")[0], Place(path, block_id), section


def run(vault: Vault, tasks: list[Task], read: Read) -> None:
    """Do the tasks in this process, and wait for them."""
    finished: queue.SimpleQueue[tuple[Place, Outcome]] = queue.SimpleQueue()
    processor = Processor(lambda *result: finished.put(result), read)
    try:
        for task in tasks:
            processor.start(task)
        for _ in tasks:
            vault.complete(*finished.get())
    finally:
        processor.close(_CLOSING_SECONDS)
