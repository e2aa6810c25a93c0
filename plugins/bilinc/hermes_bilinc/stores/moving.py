"""Moving a profile's memories to Bilinc and home again. Until the last step, the old store stays in use."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import takewhile

from ..memories.errors import Refused
from ..memories.records import History, Memory
from ..memories.spaces import Space, moved
from ..memories.writes import Write
from ..server.local_copy import erase
from .choice import ChoiceFile
from .hosted import HostedStore
from .local import LocalStore, apply
from .memory_file import PROFILE, MemoryFile, Record, Step, Upload
from .upload import Outcome, Uploader, free_keys, version_of

_SAME_MOMENT = 2.0
_PATIENCE_WITH_SENDER = 60.0


def connect(
    local: LocalStore,
    hosted: HostedStore,
    choice: ChoiceFile,
    uploader: Uploader,
    progress: Callable[[], object],
) -> Outcome:
    """The file stays, since Bilinc cannot be given its dates. What is forgotten there leaves it too."""

    def switch() -> bool:
        with local.file.opened(writing=True):
            if local.file.edition() != uploader.edition:
                return False
            hosted.mirror.take_over(local.mirror)
            choice.switch("hosted")
            local.mirror.forget_record()
        local.file.index.clear()
        return True

    return uploader.run(progress, switch)


def disconnect(
    hosted: HostedStore,
    local: LocalStore,
    choice: ChoiceFile,
    progress: Callable[[], object],
    *,
    from_copy: bool,
) -> None:
    """``from_copy`` does without Bilinc, and so without the history that only Bilinc has."""
    file = local.file
    with hosted.outbox.sending(_PATIENCE_WITH_SENDER):  # So that nothing changes in Bilinc meanwhile.
        if from_copy:
            for row in hosted.copy.live_rows():
                if row.standing != "queued":
                    _fetch(file, row.memory, lambda: History([], False), row.expires)
        else:
            _fetch_all(hosted, file, progress)
        with hosted.outbox.transaction():
            with file.opened(writing=True):
                apply_unsent(file, hosted.unsent())
                local.mirror.take_over(hosted.mirror)
            choice.switch("local")
            hosted.outbox.clear()
    erase(choice.folder)
    file.tidy()


def _fetch_all(hosted: HostedStore, file: MemoryFile, progress: Callable[[], object]) -> None:
    api = hosted.connection.api
    hosted.refresher.update(in_full=True)
    listed = {moved(m.key, PROFILE): m for m in api.memories() if Space.holding(hosted.profile, m.key)}
    rows = hosted.copy.rows(memory.key for memory in listed.values())
    for memory in listed.values():
        row = rows.get(memory.key)
        if not row or row.is_live or row.standing == "queued":  # Bilinc goes on listing what has expired.
            _fetch(file, memory, lambda key=memory.key: api.history(key), row.expires if row else None)  # type: ignore[misc]
        progress()
    for record in file.records():
        # That a key is missing proves nothing: it may be another account's.
        if record.key not in listed and file.upload(record.key):
            changes = api.history(moved(record.key, hosted.profile), 1).changes
            if changes and changes[0].action == "forgotten":
                file.erase_uploaded([record.key])


def _fetch(
    file: MemoryFile, memory: Memory, history_of: Callable[[], History], expires: float | None
) -> None:
    key = moved(memory.key, PROFILE)
    upload = file.upload(key)
    if upload and upload.version == version_of(memory):
        return
    record, mine = record_of(memory, history := history_of(), expires), file.record(key)
    with file.opened(writing=True):
        if mine and upload and upload.at is not None:
            since = upload.at
            if any(c.action == "forgotten" and c.at and c.at.timestamp() > since for c in history.changes):
                file.forget(key)
            news = [step for step in record.steps if step.at > since]
            if news and news[0].at < since + _SAME_MOMENT and news[0][::2] == mine.steps[-1][:3:2]:
                news.pop(0)  # Bilinc dates a memory and its history a moment apart.
            file.append(replace(record, steps=news or record.steps[-1:]))
        elif take(file, record) not in (None, key):
            return
        if taken := file.record(key):
            updated = memory.updated.timestamp() if memory.updated else None
            file.note_upload(key, Upload(taken.steps[-1].id, version_of(memory), updated))


def record_of(memory: Memory, history: History, expires: float | None) -> Record:
    """A memory in Bilinc's terms, with what its history shows since it was last forgotten."""
    updated = memory.updated.timestamp() if memory.updated else 0.0
    changes = list(takewhile(lambda change: change.action != "forgotten", history.changes))[::-1]
    steps = [
        Step(c.after, c.at.timestamp() if c.at else updated, c.reason) for c in changes if c.after is not None
    ]
    if changes and steps and changes[0].before is not None:  # The history is cut short here.
        steps.insert(0, Step(changes[0].before, memory.time_of("createdAt") or steps[0].at))
    if not steps or steps[-1].value != memory.value:
        steps.append(Step(memory.value, updated))
    importance = float(memory.importance) if isinstance(memory.importance, int | float) else 1.0
    kind, source = memory.fields.get("memoryType") or "semantic", memory.fields.get("source") or "hermes"
    return Record(moved(memory.key, PROFILE), steps, importance, expires, str(kind), str(source))


def take(file: MemoryFile, record: Record) -> str | None:
    """Add what the file lacks of a record. It returns the key that took it, or None if nothing was new."""
    values = [step.value for step in record.steps]
    for key in free_keys(record.key):
        if not (mine := file.record(key)):
            file.append(replace(record, key=key))
            return key
        latest = mine.steps[-1]
        if latest.value in values[:-1] and latest.value != values[-1] and latest.at <= record.steps[-1].at:
            known = len(values) - values[::-1].index(latest.value)
            file.append(replace(record, key=key, steps=record.steps[known:]))
            return key
        if values[-1] in [step.value for step in mine.steps]:
            return None
    raise AssertionError


def apply_unsent(file: MemoryFile, writes: Iterable[Write]) -> None:
    """The words of a write that no longer fits are kept as a memory of their own."""
    for unsent in writes:
        write = replace(unsent, keys=tuple(moved(key, PROFILE) for key in unsent.keys))
        try:
            apply(write, file)
        except Refused:
            if write.value is not None:
                stored = file.find(write.keys)
                take(file, Record(stored.key if stored else write.key, [Step(write.value, write.queued_at)]))
