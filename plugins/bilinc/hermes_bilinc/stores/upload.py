"""Sending whole memories to Bilinc, each step of a history as one write, so that any try can be resumed.

The file notes how far each memory has got. Where a reply was lost, Bilinc's text shows how far.
"""

import re
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from ..memories.errors import Refused, Unavailable
from ..memories.records import Json, Memory, cues_of, text_of
from ..memories.spaces import Space, moved
from ..memories.writes import FORGOTTEN, sendable_reason
from ..server.client import Api
from .memory_file import PROFILE, MemoryFile, Record, Step, Upload

_MOST_ROUNDS = 6
_OVERTAKEN = ("memory_exists", "memory_not_found", "version_conflict")


@dataclass(frozen=True)
class Job:
    record: Record
    key: str
    """The record's own, or a free one where Bilinc holds something else under that."""
    steps: Sequence[Step]
    stored: Memory | None = None


@dataclass
class Outcome:
    """Each is by key."""

    sent: set[str] = field(default_factory=set)
    renamed: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    masked: set[str] = field(default_factory=set)


def free_keys(key: str) -> Iterator[str]:
    """Two memories that want one key are both kept."""
    yield key
    yield from (f"{key}-{number}" for number in count(2))


def version_of(memory: Memory) -> str:
    return str(memory.version or memory.updated)


class Uploader:
    def __init__(self, file: MemoryFile, api: Api, profile: str) -> None:
        self._file, self._api, self._profile = file, api, profile
        self.outcome = Outcome()
        self.jobs: list[Job] = []
        self.stale: list[Memory] = []
        """What an earlier upload left in Bilinc, and has since been forgotten here."""
        self.edition: object = None
        """The file's, when it was last compared with Bilinc."""
        self.compare()

    @property
    def cost(self) -> int:
        return len(self.stale) + sum(len(job.steps) for job in self.jobs)

    def compare(self) -> None:
        """Work out what is due, with Bilinc's free calls."""
        there = {
            moved(m.key, PROFILE): m for m in self._api.memories() if Space.holding(self._profile, m.key)
        }
        self.edition = self._file.edition()
        with self._file.opened():
            stale = [
                key for key, m in there.items() if (self._file.upload(key) or ())[:2] == (0, version_of(m))
            ]
            self.stale = [there.pop(key) for key in stale]
            records = [record for record in self._file.records() if record.key not in self.outcome.refused]
            self.jobs = [job for record in records if (job := self._job(record, there))]

    def run(self, progress: Callable[[], object], finish: Callable[[], bool]) -> Outcome:
        """Send until Bilinc lists all of it, and ``finish`` finds that nothing has been written meanwhile."""
        for _ in range(_MOST_ROUNDS):
            if not self.cost and (self.outcome.refused or finish()):
                return self.outcome
            for memory in self.stale:
                self._api.write("forget", {"key": memory.key, "reason": FORGOTTEN}, str(uuid.uuid4()))
                self._file.note_upload(moved(memory.key, PROFILE), None)
                progress()
            for job in self.jobs:
                self._send(job, progress)
            self.compare()
        raise Unavailable("the memories kept changing while they were sent")

    def _job(self, record: Record, there: dict[str, Memory]) -> Job | None:
        for key in free_keys(record.key):
            if key != record.key and self._file.rows([key]):
                continue
            if not (stored := there.get(key)):
                return Job(record, key, record.steps)
            upload = self._file.upload(key)
            due = [step for step in record.steps if not upload or step.id > upload.change]
            if not (upload and upload.version == version_of(stored)):
                if not due or (not upload and self._is_outdated(record, stored)):
                    return None
                if (landed := self._landed(due, stored)) is None:
                    continue
                upload, due = Upload(due[landed].id, version_of(stored), None), due[landed + 1 :]
            if key == record.key and upload.at is None and stored.updated:
                self._file.note_upload(key, upload._replace(at=stored.updated.timestamp()))
            return Job(record, key, due, stored) if due else None
        raise AssertionError

    def _is_outdated(self, record: Record, stored: Memory) -> bool:
        """Whether Bilinc has had this very value, and has since been given another."""
        latest = record.steps[-1]
        if _is_same(latest, stored) or not (stored.updated and stored.updated.timestamp() > latest.at):
            return False
        if any(_is_same(step, stored) for step in record.steps):
            return False
        return any(change.after == latest.value for change in self._api.history(stored.key).changes)

    def _landed(self, due: list[Step], stored: Memory) -> int | None:
        """Which of the steps Bilinc holds. A value can come twice in a history."""
        places = [place for place, step in enumerate(due) if _is_same(step, stored)]
        if len(places) < 2:
            return places[0] if places else None
        times = sum(change.after == stored.value for change in self._api.history(stored.key).changes)
        return places[min(max(times, 1), len(places)) - 1]

    def _send(self, job: Job, progress: Callable[[], object]) -> None:
        record, steps = job.record, job.steps
        if job.key != record.key:
            if not (renamed := self._file.rename(record.key, job.key)):
                return
            self.outcome.renamed[record.key] = job.key
            record, steps = renamed, renamed.steps[len(record.steps) - len(steps) :]
        stored = job.stored
        for step in steps:
            try:
                stored = self._send_step(record, step, stored)
            except Refused as error:
                if error.code in _OVERTAKEN:
                    return  # The next round looks again.
                if step is steps[-1]:  # An earlier value that Bilinc refuses just stays here.
                    self.outcome.refused[record.key] = str(error)
            else:
                self._file.note_upload(record.key, Upload(step.id, version_of(stored), None))
                self.outcome.sent.add(record.key)
            progress()

    def _send_step(self, record: Record, step: Step, stored: Memory | None) -> Memory:
        key = moved(record.key, self._profile)
        body: Json = {"key": key, "value": step.value, "importance": record.importance}
        if stored:
            body |= {"strategy": "recency"} | ({"expectedVersion": stored.version} if stored.version else {})
            body |= {"reason": sendable_reason(step.reason)} if step.reason else {}
        else:
            body |= {"ifAbsent": True, "memoryType": record.kind, "source": record.source}
            body |= {"ttl": max(round(record.expires - time.time()), 1)} if record.expires else {}
        reply = self._api.write("revise" if stored else "commit", body, str(uuid.uuid4()))
        if reply.get("warnings"):
            self.outcome.masked.add(record.key)
        return replace(Memory.of(reply | {"key": key}), updated=None)


def _is_same(step: Step, stored: Memory) -> bool:
    """Bilinc may have masked part of it."""
    text, unmasked = text_of(step.value), re.split(r"(?i)\[redacted[^\]]*\]", stored.text)
    is_masked = len(unmasked) > 1 and all(part in text for part in unmasked)
    return (stored.text == text or is_masked) and stored.cues == cues_of(step.value)
