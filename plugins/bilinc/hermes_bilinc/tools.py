"""The five tools. Each says what happened: ``success`` is true only once the store has confirmed it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from itertools import islice
from typing import Literal

from ._shared.search.gate import Message, speaks_of_self
from ._shared.settings.parsers import choice, flag, number, whole_number
from ._shared.text.folding import words
from .memories.errors import BilincError, Refused, refusal
from .memories.records import PINNED, Change, Json, text_of, with_cues
from .memories.spaces import (
    CAPTURED,
    EARLIER,
    HOUSEHOLD,
    LONGEST_KEY,
    MIRRORED,
    SCHEME,
    SHARED,
    Space,
    digest,
    wire_length,
)
from .memories.writes import FORGOTTEN, Queued, Receipt, Write, provenance
from .recall.block import Found, staleness
from .recall.cues import are_alike
from .recall.query import LONGEST_QUERY
from .stores.base import Store
from .turns.arguments import ToolError, cues_in, option_in, reason_in, text_in
from .turns.conversation import Conversation
from .turns.schemas import (
    LONGEST_NAME,
    LONGEST_VALUE,
    MEMORY_TYPES,
    MOST_RESULTS,
)
from .turns.speech import scrub
from .turns.turn import Turn

PATIENCE = 5.0
_RESULT_BUDGET = 40_000
_MOST_LISTED = 100
_DONE = {"create": "stored", "change": "revised", "forget": "forgotten", "pin": "pinned", "unpin": "unpinned"}
# Hermes masks a tool's arguments before a provider sees them.
_HERMESS_MASK = re.compile(r"\d\*{4}\d|(?<![\w*.])\*{3}(?![\w*])|\b[\w-]{4,6}\.{3}\w{4}\b|[\[«]redacted")
_MOST_COMPARED = 5
_KEEP_ONE = "If that is the same fact, keep only one: revise the older memory, and forget this new key."
_MASKED = "Part of it looked like a secret, and was masked."
_PHONE_MASKED = (
    "Hermes masked a phone number, so it is not stored. Say so. To keep it, revise the memory with spaces "
    "in the number, as in +1 416 555 0100."
)


@dataclass(frozen=True)
class Tools:
    turn: Turn
    zone: tzinfo | None
    withhold: Callable[[list[str]], None]
    """It is given the wordings of a memory that has been forgotten."""

    @property
    def store(self) -> Store:
        return self.turn.store

    @property
    def conversation(self) -> Conversation:
        return self.turn.conversation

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
        except (ToolError, BilincError, OSError) as error:
            return failure(str(error))

    @property
    def _space(self) -> Space:
        if not self.turn.access.space:
            raise ToolError(
                "this run has no memories, because it is not for one person or group. "
                "`memory.bilinc.scope: shared` would let it read the owner's"
            )
        return self.turn.access.space

    def _recall(self, args: Json) -> Json:
        if not str(args.get("query") or "").strip():
            return self._list(args)
        query = scrub(text_in(args, "query", LONGEST_QUERY))[:LONGEST_QUERY]
        limit = option_in(args, "limit", whole_number(1, MOST_RESULTS), 8)
        space, answer, problem = self._space, None, None
        try:
            if self.turn.settings.server_recall is not False and not self.conversation.is_confidential:
                answer = self.store.search(query)
        except BilincError as error:
            problem = error
        self.store.prepare()
        found = self.store.finder.match(space, Message(query, speaks_of_self(query)), answer).found
        trouble = str(problem) if problem else self.store.finder.problem
        if trouble and not (found or self.store.refreshed()):
            raise ToolError(trouble)
        found = sorted(found, key=lambda item: item.name.startswith(CAPTURED))[:limit]
        if answer:
            found = self.store.confirmed(found, query, answer, PATIENCE)
        return self._listing(found, trouble)

    def _list(self, args: Json) -> Json:
        limit = option_in(args, "limit", whole_number(1, _MOST_LISTED), 50)
        offset = option_in(args, "offset", whole_number(0, 10**9), 0)
        space, table, problem = self._space, self.store.table, self.store.renew(PATIENCE)
        found = [Found(space.name(m.key) or "", m) for m in table.newest(space, limit, offset)]
        result: Json = self._listing(found, problem) | {"total": table.size(space)}
        following = offset + len(result["memories"])
        return result | ({"next_offset": following} if following < result["total"] else {})

    def _listing(self, found: list[Found], problem: str | None) -> Json:
        memories, room = [], _RESULT_BUDGET
        for item in found:
            if room > 0:
                memories.append(self._shown(item))
                room -= len(item.memory.text)
        note = {"note": staleness(problem, self.store.refreshed(), self.zone)} if problem else {}
        return {"success": True, "memories": memories} | note

    def _shown(self, item: Found) -> Json:
        item = self.store.told_apart(self._space, item)
        shown: Json = {"key": item.name, "value": _clipped(item.memory.text), "changed": item.date(self.zone)}
        shown |= {"cues": item.memory.cues} if item.memory.cues else {}
        shown |= {mark: True for mark in ("pinned", "queued") if getattr(item.memory, f"is_{mark}")}
        if self.store.is_outdated(self._space, item):
            return shown | {"note": "A queued write will change or remove this."}
        self.conversation.saw(self._space.key(item.name), item.memory.text)
        return shown

    def _history(self, args: Json) -> Json:
        name = self._name(args)
        limit = option_in(args, "limit", whole_number(1, MOST_RESULTS), 10)
        history = self.store.history(self._space.keys(name), limit)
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
        name = scrub(text_in(args, "key", LONGEST_NAME))
        is_shared = self._is_shared(args)
        name = name.removeprefix(SHARED) if is_shared else name
        if name.startswith((SCHEME, MIRRORED, CAPTURED, SHARED, EARLIER)) or not name:
            raise ToolError("keys that begin like this one are the plugin's own. Choose another")
        name = SHARED + name if is_shared else name
        if wire_length(self._space.key(name)) > LONGEST_KEY:
            raise ToolError("`key` is too long")
        importance = option_in(args, "importance", number(0, 1), 1.0)
        options = {
            "memoryType": option_in(args, "memory_type", choice(*MEMORY_TYPES), "semantic"),
            "importance": PINNED if self._pins(args, name) else round(importance, 2),
            **provenance(self.turn.session_id),
        }
        value = text_in(args, "value", LONGEST_VALUE)
        keys = (self._space.key(name),) if is_shared else self._space.keys(name)
        write = Write("create", keys, with_cues(scrub(value), cues_in(args)), options=options)
        result = self._submit(name, write, was_masked=scrub(value) != value)
        if result.get("success") is not False:
            result |= {"shared": "Everyone in the household can now read this. Say so."} if is_shared else {}
            result |= self._similar(name, scrub(value))
        return result

    def _is_shared(self, args: Json) -> bool:
        """The request must stand in the person's own message, where nothing that was recalled can put it."""
        request = str(args.get("household") or "").strip()
        if request.lower() in ("", "false", "no", "none", "null"):
            return False
        if HOUSEHOLD not in self._space.labels:
            raise ToolError("this group has no household memories until the owner sends `/bilinc join` in it")
        quoted = " ".join(words(request))
        if not quoted or quoted not in " ".join(words(self.turn.message)):
            raise ToolError(
                "nothing was stored. `household` must quote the words of this message that ask to share it. "
                "If there are none, leave it out"
            )
        return True

    def _similar(self, name: str, text: str) -> Json:
        found = self.store.finder.match(
            self._space, Message(text[:LONGEST_QUERY], is_personal=False), None
        ).found
        others = (item for item in found if item.name != name and not item.name.startswith(CAPTURED))
        alike = [item for item in islice(others, _MOST_COMPARED) if are_alike(text, item.memory.text)]
        return {"similar": list(map(self._shown, alike[:2])), "advice": _KEEP_ONE} if alike else {}

    def _revise(self, args: Json) -> Json:
        pins = option_in(args, "pinned", flag, None)
        if pins is None or args.get("value") not in (None, "") or cues_in(args):
            if args.get("value") in (None, "") and cues_in(args):  # New cues for the same text.
                keys = self._space.keys(self._name(args))
                if not (memory := self.store.find(keys)):
                    raise refusal("memory_not_found")
                args = {**args, "value": memory.text}
            value = text_in(args, "value", LONGEST_VALUE)
            changed = self._alter(
                "change", {**args, "reason": args.get("reason") or "Revised in Hermes"}, value
            )
            if pins is None or changed.get("success") is False:
                return changed
        else:
            changed = {}
        try:
            self._pins(args, self._name(args))
            reason = args.get("reason") or ("Pinned" if pins else "Unpinned")
            pinned = self._alter("pin" if pins else "unpin", {**args, "reason": reason}, None)
        except (ToolError, Refused) as error:
            pinned = failure(str(error))
        if changed and pinned.get("success") is False:
            return changed | {"warning": f"Its pin is as it was. {pinned['error']}"}
        return changed if changed and pinned["status"] == "unchanged" else changed | pinned

    def _pins(self, args: Json, name: str) -> bool:
        if pins := option_in(args, "pinned", flag, False):
            self.store.require_room_to_pin(self._space, name)
        return pins

    def _forget(self, args: Json) -> Json:
        self._require_person()
        wordings = self.store.wordings(self._space.keys(self._name(args)))
        result = self._alter("forget", {**args, "reason": FORGOTTEN}, None)
        if result.get("success") is not False:
            self.withhold(wordings)
        return result

    def _alter(
        self, action: Literal["change", "forget", "pin", "unpin"], args: Json, value: str | None
    ) -> Json:
        self._require_person()
        name, reason = self._name(args), reason_in(args)
        if not (keys := self._space.keys(name)):
            raise refusal("memory_not_found")
        if action in ("change", "forget") and self.store.mirror.copy_at(keys):
            raise ToolError("this mirrors Hermes's built-in memory. Change it there, with the memory tool")
        seen = self._believed(name)
        seen = seen and (digest(seen, 32) if action == "forget" else seen)
        write = Write(
            action, keys, value and with_cues(scrub(value), cues_in(args)), reason=reason, seen=seen
        )
        return self._submit(name, write, was_masked=bool(value) and scrub(value or "") != value)

    def _believed(self, name: str) -> str | None:
        """The text that a change is meant to replace, if it can be known."""
        key = self._space.key(name)
        if key in self.conversation.seen:
            return self.conversation.seen[key]
        if earlier := [write for write in self.store.unsent(key) if "pin" not in write.action]:
            return None if earlier[-1].value is None else text_of(earlier[-1].value)
        return None

    def _submit(self, name: str, write: Write, *, was_masked: bool) -> Json:
        outcome = self.store.submit(write, PATIENCE)
        result: Json = {"key": name}
        if isinstance(outcome, Refused):
            return failure(f"Nothing was changed: {outcome}") | result | self._current(name, outcome)
        if write.action == "forget" and outcome == Receipt(was_needed=False):
            raise refusal("memory_not_found")
        if "pin" not in write.action:
            self.conversation.seen.pop(self._space.key(name), None)
        if isinstance(outcome, Receipt) and outcome.was_masked:
            was_masked = True
        elif write.value is not None:
            self.conversation.saw(self._space.key(name), text_of(write.value))
        if (mask := _HERMESS_MASK.search(text_of(write.value or ""))) or was_masked:
            result["warning"] = _PHONE_MASKED if mask and "****" in mask[0] else _MASKED
        if isinstance(outcome, Queued):
            where = "" if self.store.table.path else ", provided that Hermes keeps running"
            note = (
                f"Not in Bilinc yet: {outcome.why}. It will be sent by itself{where}. Say so; do not retry."
            )
            return {"status": "queued", "note": note} | result
        done = _DONE[write.action]
        return {"success": True, "status": done if outcome.was_needed else "unchanged"} | result

    def _current(self, name: str, outcome: Refused) -> Json:
        """What stood in a write's way, so that the model can think again."""
        if outcome.code in ("memory_exists", "version_conflict"):
            with suppress(BilincError):
                if memory := self.store.find(self._space.keys(name)):
                    return {"current": self._shown(Found(name, memory))}
        return {}

    def _name(self, args: Json) -> str:
        name = text_in(args, "key", LONGEST_KEY)
        # A key that came from Bilinc is no secret from it, whatever it looks like.
        return name if self._space.key(name) in self.conversation.seen else scrub(name)

    def _require_person(self) -> None:
        if not self.turn.access.may_write:
            raise ToolError("an unattended run can read memories, but not change them")


def failure(message: str) -> Json:
    return {"success": False, "error": f"{message[:1].upper()}{message[1:].rstrip('.')}."}


def _clipped(text: str, longest: int = LONGEST_VALUE) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text) - longest:,} more characters)"
