"""A memory and its history, in Bilinc's terms. Its replies mix two casings and two ways to write a time."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self, TypeAlias

Json: TypeAlias = dict[str, Any]

PINNED = 0.999
"""The importance that marks a pinned memory. Bilinc gives no other field back that a revision can set."""


def text_of(value: object) -> str:
    """A stored value as text. Ours are strings, but other clients store any JSON."""
    if isinstance(value, dict):
        value = next((value[name] for name in ("text", "content") if isinstance(value.get(name), str)), value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def cues_of(value: object) -> str:
    cues = value.get("cues") if isinstance(value, dict) else None
    return cues if isinstance(cues, str) else ""


def with_cues(text: str, cues: str) -> object:
    """Cues travel inside the value, because Bilinc gives no other field back."""
    return {"text": text, "cues": cues} if cues else text


def iso(epoch: float) -> str:
    return datetime.fromtimestamp(epoch, UTC).isoformat().replace("+00:00", "Z")


def _moment(value: object) -> datetime | None:
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        moment = datetime.fromisoformat(str(value))
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Memory:
    key: str
    text: str
    updated: datetime | None = None
    version: str | None = None
    importance: float | None = None
    cues: str = ""
    """Other words under which it should come up, with commas between them."""
    fields: Json = field(default_factory=dict, compare=False)
    """All that the store said about it."""
    is_queued: bool = False
    """This is what a queued write will make of it."""

    @property
    def value(self) -> Any:
        return self.fields.get("value", with_cues(self.text, self.cues))

    @property
    def is_pinned(self) -> bool:
        return isinstance(self.importance, float) and round(self.importance, 4) == PINNED

    def time_of(self, *names: str) -> float | None:
        """The first of these fields that holds a time."""
        moment = next(filter(None, (_moment(self.fields.get(name) or "") for name in names)), None)
        return moment.timestamp() if moment else None

    @classmethod
    def of(cls, fields: Json) -> Self:
        times = (fields.get(name) for name in ("updatedAt", "updated_at", "createdAt", "created_at"))
        return cls(
            str(fields["key"]),
            text_of(fields.get("value", "")),
            _moment(next(filter(None, times), None)),
            fields.get("entryVersion") or fields.get("entry_version"),
            fields.get("importance"),
            cues_of(fields.get("value")),
            fields,
        )


@dataclass(frozen=True)
class Batch:
    memories: list[Memory]
    state: str | None = None
    """It changes whenever the project does."""
    total: int | None = None
    cursor: str | None = None

    @classmethod
    def of(cls, fields: Json, entries: str) -> Self:
        state, total = fields.get("stateVersion") or fields.get("state_version"), fields.get("total")
        return cls(
            list(map(Memory.of, fields[entries])),
            state and str(state),
            total if isinstance(total, int) else None,
            fields.get("nextCursor"),
        )


@dataclass(frozen=True)
class Change:
    """One step of a history. ``before`` and ``after`` are stored values, and None where there is none."""

    action: str
    at: datetime | None
    reason: str
    before: Any
    after: Any

    @classmethod
    def of(cls, fields: Json) -> Self:
        op = str(fields.get("op"))
        verbs = {"create": "created", "commit": "stored", "update": "changed", "confirm": "confirmed"}
        action = "forgotten" if op in ("forget", "delete") else verbs.get(op, op)
        reason = str(fields.get("reason") or "")
        return cls(action, _moment(fields.get("at")), reason, fields.get("before"), fields.get("after"))


@dataclass(frozen=True)
class History:
    changes: list[Change]
    """Newest first."""
    truncated: bool


@dataclass(frozen=True)
class Plan:
    name: str
    credits: float | None

    @classmethod
    def of(cls, fields: Json) -> Self:
        balance = fields.get("credits") or {}
        credits = balance.get("availableTotalCredits", balance.get("monthlyRemainingCredits"))
        return cls(str(fields["plan"]["key"]), None if credits is None else float(credits))

    @property
    def is_spent(self) -> bool:
        return self.credits is not None and self.credits < 1

    def __str__(self) -> str:
        return self.name if self.credits is None else f"{self.name}, {self.credits:,.0f} credits left"
