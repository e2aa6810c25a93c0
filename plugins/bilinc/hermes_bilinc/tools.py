"""The five tools. Each says what happened: ``success`` is true only once Bilinc has confirmed it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from typing import Literal, TypeVar

from ._shared.settings import choice, number, whole_number
from .recall.block import Found
from .recall.query import LONGEST_QUERY
from .server.delivery import Receipt
from .server.errors import BilincError, Refused, refusal
from .server.outbox import OutboxError, Write, provenance
from .server.records import Change, Json, text_of
from .server.sender import Queued
from .server.spaces import CAPTURED, LONGEST_KEY, MIRRORED, SCHEME, Space, wire_length
from .turns.access import Access
from .turns.conversation import Conversation
from .turns.profile import Profile
from .turns.schemas import LONGEST_NAME, LONGEST_REASON, LONGEST_VALUE, MEMORY_TYPES, MOST_RESULTS
from .turns.speech import scrub

T = TypeVar("T")

PATIENCE = 5.0
_RESULT_BUDGET = 40_000


class ToolError(Exception):
    pass


@dataclass(frozen=True)
class Tools:
    profile: Profile
    access: Access
    conversation: Conversation
    session_id: str
    zone: tzinfo | None

    def call(self, tool: str, args: Json) -> Json:
        handlers = {
            "bilinc_recall": self._recall,
            "bilinc_history": self._history,
            "bilinc_remember": self._remember,
            "bilinc_revise": self._revise,
            "bilinc_forget": self._forget,
        }
        try:
            return handlers[tool](args)
        except (ToolError, BilincError, OutboxError) as error:
            return failure(str(error))

    @property
    def _space(self) -> Space:
        if not self.access.space:
            raise ToolError(
                "Hermes does not say whom this run is for, so it has no memories. "
                "`memory.bilinc.scope: shared` would let it read the owner's"
            )
        return self.access.space

    def _recall(self, args: Json) -> Json:
        query = scrub(_text(args, "query", LONGEST_QUERY))[:LONGEST_QUERY]
        limit = _option(args, "limit", whole_number(1, MOST_RESULTS), 8)
        found = self.profile.matches(self._space, query)
        self.profile.connection.confirm()
        memories, room = [], _RESULT_BUDGET
        for item in sorted(found, key=lambda item: item.name.startswith(CAPTURED))[:limit]:
            if room > 0:
                memories.append(self._shown(item))
                room -= len(item.memory.text)
        return {"success": True, "memories": memories}

    def _shown(self, item: Found) -> Json:
        shown: Json = {"key": item.name, "value": _clipped(item.memory.text), "changed": item.date(self.zone)}
        if self.profile.is_outdated(self._space, item):
            return shown | {"note": "A queued write will change or remove this."}
        self.conversation.saw(self._space.key(item.name), item.memory.text)
        return shown

    def _history(self, args: Json) -> Json:
        name = self._name(args)
        limit = _option(args, "limit", whole_number(1, MOST_RESULTS), 10)
        history = self.profile.history(self._space.keys(name), limit)
        if (latest := history.changes[0].after) is not None:
            self.conversation.saw(self._space.key(name), text_of(latest))
        changes = [self._described(change) for change in history.changes]
        return {"success": True, "key": name, "changes": changes, "more": history.truncated}

    def _described(self, change: Change) -> Json:
        values = {"before": change.before, "after": change.after}
        return {
            "action": change.action,
            "at": change.at and change.at.astimezone(self.zone).isoformat(timespec="minutes"),
            "reason": change.reason,
            **{side: _clipped(text_of(value), 2000) for side, value in values.items() if value is not None},
        }

    def _remember(self, args: Json) -> Json:
        self._require_person()
        name = scrub(_text(args, "key", LONGEST_NAME))
        if name.startswith((SCHEME, MIRRORED, CAPTURED)):
            raise ToolError("keys that begin like this one are the plugin's own. Choose another")
        if wire_length(self._space.key(name)) > LONGEST_KEY:
            raise ToolError("`key` is too long")
        options = {
            "memoryType": _option(args, "memory_type", choice(*MEMORY_TYPES), "semantic"),
            "importance": _option(args, "importance", number(0, 1), 1.0),
            **provenance(self.session_id),
        }
        value = _text(args, "value", LONGEST_VALUE)
        write = Write("create", self._space.keys(name), scrub(value), options=options)
        return self._submit(name, write, was_masked=write.value != value)

    def _revise(self, args: Json) -> Json:
        value = _text(args, "value", LONGEST_VALUE)
        return self._alter("change", {**args, "reason": args.get("reason") or "Revised in Hermes"}, value)

    def _forget(self, args: Json) -> Json:
        return self._alter("forget", args, None)

    def _alter(self, action: Literal["change", "forget"], args: Json, value: str | None) -> Json:
        self._require_person()
        name, reason = self._name(args), wire_reason(_text(args, "reason", LONGEST_REASON))
        if not (keys := self._space.keys(name)):
            raise refusal("memory_not_found")
        if self.profile.mirror.copy_at(keys):
            raise ToolError("this mirrors Hermes's built-in memory. Change it there, with the memory tool")
        write = Write(action, keys, value and scrub(value), reason=reason, seen=self._believed(name))
        return self._submit(name, write, was_masked=write.value != value)

    def _believed(self, name: str) -> str | None:
        """The text that a change is meant to replace, if it can be known."""
        key = self._space.key(name)
        if key in self.conversation.seen:
            return self.conversation.seen[key]
        if earlier := self.profile.outbox.waiting(key):
            return None if earlier[-1].value is None else text_of(earlier[-1].value)
        return None

    def _submit(self, name: str, write: Write, *, was_masked: bool) -> Json:
        outcome = self.profile.sender.submit(write, PATIENCE)
        result: Json = {"key": name}
        if isinstance(outcome, Refused):
            return failure(f"Nothing was changed: {outcome}") | result | self._current(name, outcome)
        if write.action == "forget" and outcome == Receipt(was_needed=False):
            raise refusal("memory_not_found")
        self.conversation.seen.pop(self._space.key(name), None)
        if isinstance(outcome, Receipt) and outcome.was_masked:
            was_masked = True
        elif write.value is not None:
            self.conversation.saw(self._space.key(name), write.value)
        if was_masked:
            result["warning"] = "Part of it looked like a secret, and was masked."
        if isinstance(outcome, Queued):
            where = "" if self.profile.outbox.path else ", provided that Hermes keeps running"
            note = f"Not in Bilinc yet: {outcome.why}. It will be sent by itself{where}. Do not repeat it."
            return {"status": "queued", "note": note} | result
        done = {"create": "stored", "change": "revised", "forget": "forgotten"}[write.action]
        return {"success": True, "status": done if outcome.was_needed else "unchanged"} | result

    def _current(self, name: str, outcome: Refused) -> Json:
        """What stood in a write's way, so that the model can think again."""
        if outcome.code in ("memory_exists", "version_conflict"):
            with suppress(BilincError):
                if memory := self.profile.find(self._space.keys(name)):
                    return {"current": self._shown(Found(name, memory))}
        return {}

    def _name(self, args: Json) -> str:
        name = _text(args, "key", LONGEST_KEY)
        # A key that came from Bilinc is no secret from it, whatever it looks like.
        return name if self._space.key(name) in self.conversation.seen else scrub(name)

    def _require_person(self) -> None:
        if not self.access.may_write:
            raise ToolError("an unattended run can read memories, but not change them")


def failure(message: str) -> Json:
    return {"success": False, "error": f"{message[:1].upper()}{message[1:].rstrip('.')}."}


def wire_reason(text: str) -> str:
    """A reason that Bilinc accepts. It reserves those that begin with ``dream:``."""
    reason = scrub(text)
    if wire_length(reason) > LONGEST_REASON:
        raise ToolError(f"`reason` is longer than {LONGEST_REASON} characters")
    return f'"{reason}"' if reason.lower().startswith("dream:") else reason


def _text(args: Json, name: str, longest: int) -> str:
    text = "" if args.get(name) is None else text_of(args[name]).strip()
    if not text:
        raise ToolError(f"`{name}` is required")
    if len(text) > longest:
        raise ToolError(f"`{name}` has {len(text):,} characters, and the limit is {longest:,}")
    return text


def _option(args: Json, name: str, parse: Callable[[object], T], default: T) -> T:
    try:
        return default if args.get(name) in (None, "") else parse(args[name])
    except ValueError as accepts:
        raise ToolError(f"`{name}` must be {accepts}") from None


def _clipped(text: str, longest: int = LONGEST_VALUE) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text) - longest:,} more characters)"
