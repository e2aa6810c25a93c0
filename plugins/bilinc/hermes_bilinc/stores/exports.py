"""The JSON that ``export`` writes and ``import`` reads."""

import json
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ..memories.errors import FileError
from ..memories.records import Change, History, Json, Memory, iso
from ..memories.spaces import CAPTURED, Space, moved, profile_of
from ..memories.writes import Write
from .base import Store
from .memory_file import PROFILE, MemoryFile, Record
from .moving import apply_unsent, record_of, take

_LARGEST_FILE, _MOST_FIELDS = 128 * 2**20, 4_000_000
_Key = Annotated[str, Field(min_length=1, max_length=1024)]


class _Change(BaseModel):
    action: str
    at: datetime | None = None
    reason: str = ""
    before: Any = None
    after: Any = None


class _Memory(BaseModel, extra="allow"):
    key: _Key
    value: Any
    importance: Annotated[float, Field(ge=0, le=1)] | None = None
    history: list[_Change] = []


class _Unsent(BaseModel):
    action: Literal["create", "change", "forget", "pin", "unpin"]
    key: _Key
    value: Any = None
    refused: str | None = None


class Export(BaseModel):
    version: Literal[1]
    profile: str | None = None
    memories: list[_Memory] = Field(fail_fast=True)
    unsent: list[_Unsent] | None = None


def exported(store: Store, named: Iterable[tuple[str, Memory]], *, with_history: bool) -> list[Json]:
    entries, expiries = [], {}
    with store.finder.sparing():
        expiries = store.table.expiries()
    for name, memory in named:
        fields = {"name": name, **memory.fields}
        if memory.key in expiries:
            fields.setdefault("expiresAt", iso(expiries[memory.key]))
        if with_history:
            history = store.history([memory.key])
            fields["history"] = [vars(c) | {"at": c.at and c.at.isoformat()} for c in history.changes]
            fields["history_truncated"] = history.truncated
        entries.append(fields)
    return entries


def read(path: Path) -> Export:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}") from None
    if len(content) > _LARGEST_FILE or content.count(b",") > _MOST_FIELDS:
        raise FileError(f"{path} is over the limit of {_LARGEST_FILE >> 20} MB or {_MOST_FIELDS:,} fields")
    try:
        return Export.model_validate(json.loads(content))  # From bytes, it also reads PowerShell's UTF-16.
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("version",) and isinstance(fault["input"], int):
            raise FileError(f"a newer version of the plugin wrote {path}. Update the plugin") from None
        cause = f"{'.'.join(map(str, fault['loc'])) or 'the whole'}: {fault['msg'].lower()}"
    except (ValueError, RecursionError) as error:
        cause = f"it is not JSON, at line {error.lineno}" if hasattr(error, "lineno") else "it is not JSON"
    raise FileError(f"{path} is not what `hermes bilinc export` writes ({cause})")


def profiles_in(export: Export) -> list[str]:
    return sorted({profile for entry in export.memories if (profile := profile_of(entry.key))})


def staged(export: Export, profile: str, capture_seconds: float) -> MemoryFile:
    """One profile's memories with the unsent writes applied, in a file that lives in memory."""
    file = MemoryFile(None, None)
    with file.opened(writing=True):
        for entry in export.memories:
            if Space.holding(profile, entry.key) and entry.value is not None:
                take(file, _record(entry, capture_seconds))
        apply_unsent(
            file,
            (
                Write(w.action, (moved(w.key, PROFILE),), w.value, options=_ttl(w.key, capture_seconds))
                for w in export.unsent or ()
                if Space.holding(profile, w.key)
                and (w.value is not None if w.action in ("create", "change") else not w.refused)
            ),
        )
    return file


def _ttl(key: str, capture_seconds: float) -> Json:
    return {"ttl": capture_seconds} if CAPTURED in key else {}


def _record(entry: _Memory, capture_seconds: float) -> Record:
    memory = Memory.of({"updatedAt": time.time(), **dict(entry)})
    changes = [
        Change(c.action, c.at and c.at.replace(tzinfo=c.at.tzinfo or UTC), c.reason, c.before, c.after)
        for c in entry.history
    ]
    expires = memory.time_of("expiresAt")
    if expires is None and CAPTURED in entry.key:
        expires = (memory.time_of("createdAt") or time.time()) + capture_seconds
    return record_of(memory, History(changes, False), expires)
