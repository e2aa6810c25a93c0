"""A change to a memory, and the rules that both stores apply to it."""

import time
import uuid
from dataclasses import dataclass, field
from typing import Any, Literal

from .errors import refusal
from .records import PINNED, Json, Memory, cues_of, text_of, with_cues
from .spaces import digest

FORGOTTEN = "Forgotten on request"
"""The only reason given for forgetting: any other could repeat the very words that are to go."""


@dataclass(frozen=True)
class Write:
    action: Literal["create", "change", "forget", "pin", "unpin"]
    keys: tuple[str, ...]
    """Where the memory may be. A new one goes under the first."""
    value: Any = None
    origin: Literal["request", "mirror", "capture"] = "request"
    reason: str = ""
    options: Json = field(default_factory=dict)
    """Further fields of a commit."""
    seen: str | None = None
    """The text that the author believes is stored. A removal keeps only its digest."""
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    """The idempotency key."""
    queued_at: float = field(default_factory=time.time)
    request: tuple[str, Json] | None = None
    """The verb and body, fixed before the first try so that each repeat is the same."""
    chokes: int = 0
    refusal: str = ""

    @property
    def key(self) -> str:
        return self.keys[0]

    def value_after(self, stored: Memory | None) -> Any:
        """A new text keeps the cues of the old one, unless it brings its own."""
        if stored and self.value is None:
            return stored.value
        keeps_cues = stored and self.action == "change" and isinstance(self.value, str)
        return with_cues(self.value, stored.cues) if stored and keeps_cues else self.value

    def importance_after(self, stored: Memory | None) -> float | None:
        kept = self.options.get("importance", stored and stored.importance)
        return {"pin": PINNED, "unpin": 1.0}.get(self.action, kept)

    def is_done(self, stored: Memory | None) -> bool:
        if stored is None or self.action == "forget":
            return stored is None and self.action == "forget"
        if self.action in ("pin", "unpin"):
            return stored.is_pinned == (self.action == "pin")
        has_cues = self.action == "create" or cues_of(self.value_after(stored)) == stored.cues
        return has_cues and stored.text == text_of(self.value)

    def check(self, stored: Memory | None) -> None:
        """Raise a refusal if this would trample what is stored, or has nothing to change."""
        if self.origin == "mirror":  # Its files are the truth, whatever is stored.
            return
        if stored is None:
            if self.action != "create":
                raise refusal("memory_not_found")
        elif self.action == "create":
            raise refusal("memory_exists")
        elif self.action in ("change", "forget") and self._is_behind(stored):
            raise refusal("version_conflict")

    def _is_behind(self, stored: Memory) -> bool:
        if self.seen is not None:
            return self.seen not in (stored.text, digest(stored.text, 32))
        return stored.updated is not None and stored.updated.timestamp() > self.queued_at


@dataclass(frozen=True)
class Receipt:
    was_needed: bool = True
    """False when the store already held what the write says."""
    was_masked: bool = False
    """Whether Bilinc replaced something that it took for a secret."""


@dataclass(frozen=True)
class Queued:
    why: str


def sendable_reason(reason: str) -> str:
    """Bilinc reserves those that begin with ``dream:``."""
    return f'"{reason}"' if reason.lower().startswith("dream:") else reason


def provenance(session_id: str) -> Json:
    """The fields of a commit that say where it came from."""
    return {"source": "hermes", **({"sessionId": session_id} if session_id else {})}
