"""``hermes bilinc``: what each command does."""

import json
import sys
import uuid
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Any

from ..recall.block import Found
from ..server.client import PAGE
from ..server.errors import BilincError, Refused, refusal
from ..server.outbox import Write
from ..server.records import History, Json, Memory, text_of
from ..server.sender import DELAY_NOTE, Queued
from ..server.spaces import SCHEME, Space
from ..turns.profile import Profile
from .report import count, listing, printable, story, write_lines

_PATIENCE = 60.0


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class Commands:
    """Each returns its exit code."""

    profile: Profile
    zone: tzinfo | None
    rewrite_builtin: Callable[[str, str, str], str | None]
    """Replaces an entry of the built-in memory, or says why not."""

    @property
    def _owner(self) -> Space:
        return Space(self.profile.name)

    def status(self, _: Namespace) -> int:
        api = self.profile.connection.api
        try:
            plan = api.plan()
            line, is_well = f"Plan     {plan}", not plan.is_spent
        except BilincError as error:
            line, is_well = f"Problem  {error}", False
        _print([f"Server   {api.account.url}", line])
        troubles = [*self._unsent(), *self._mirror_troubles()]
        _print(troubles or ["Pending  nothing"])
        if not self.profile.outbox.path:
            _print(["durable_writes is off, so writes that wait inside a running Hermes do not show here."])
        return 0 if is_well and not troubles else 1

    def _unsent(self) -> Iterator[str]:
        outbox = self.profile.outbox
        if waiting := outbox.waiting():
            why = outbox.note(DELAY_NOTE) or "not tried yet. `hermes bilinc sync` sends now"
            yield f"Pending  {count(len(waiting), 'write')}: {why}"
            yield from write_lines(waiting, self._owner, self.zone)
        if refused := outbox.refused():
            yield f"Refused  {count(len(refused), 'write')}, kept in `export` until `sync --drop-refused`"
            yield from write_lines(refused, self._owner, self.zone)

    def _mirror_troubles(self) -> Iterator[str]:
        mirror = self.profile.mirror
        backlog = mirror.backlog()
        if backlog and (self.profile.outbox.path or mirror.copies() is not None):
            yield f"Mirror   {count(len(backlog), 'change')} to copy at the next turn or `sync`"
        yield from (f"Mirror   {problem}" for problem in mirror.builtin.problems)
        if missing := sum(copy.is_missing for copy in mirror.copies() or ()):
            yield (
                f"Mirror   {count(missing, 'entry', 'entries')} vanished from the built-in memory at once. "
                "Bilinc keeps them until `hermes bilinc sync --forget-missing`"
            )

    def sync(self, args: Namespace) -> int:
        for write in self.profile.outbox.refused() if args.drop_refused else ():
            self.profile.outbox.remove(write)
        self._send()
        if args.forget_missing:
            self.profile.mirror.forget_missing()
            self._send()
        return self.status(args)

    def _send(self) -> None:
        self.profile.sender.wake(urgent=True)
        self.profile.sender.settle(None)

    def list(self, args: Namespace) -> int:
        _print(listing([item for item in self._all(args) if item.name.startswith(args.prefix)], self.zone))
        return 0

    def export(self, args: Namespace) -> int:
        memories = [self._exported(item, with_history=args.history) for item in self._all(args)]
        outbox = self.profile.outbox
        unsent = [
            {"action": write.action, "key": write.key, "value": write.value, "refused": write.refusal or None}
            for write in (*outbox.waiting(), *outbox.refused())
            if args.all or self._owner.name(write.key)
        ]
        now = datetime.now(UTC).isoformat(timespec="seconds")
        json.dump(
            {"version": 1, "exported_at": now, "memories": memories, "unsent": unsent}, sys.stdout, indent=2
        )
        print()
        return 0

    def _exported(self, item: Found, *, with_history: bool) -> Json:
        fields = {"name": item.name, **item.memory.fields}
        if with_history:
            history = self.profile.connection.api.history(item.memory.key)
            fields["history"] = [
                vars(change) | {"at": change.at and change.at.isoformat()} for change in history.changes
            ]
            fields["history_truncated"] = history.truncated
        return fields

    def _all(self, args: Namespace) -> Iterator[Found]:
        for memory in self.profile.connection.api.memories():
            if name := memory.key if args.all else self._owner.name(memory.key):
                yield Found(name, memory)

    def history(self, args: Namespace) -> int:
        _print(story(self.profile.history(self._keys(args), PAGE), self.zone))
        return 0

    def restore(self, args: Namespace) -> int:
        self._send()
        history = self.profile.history(self._keys(args), PAGE)
        if not (memory := self.profile.find(self._keys(args))):
            raise CommandError("this memory was forgotten, and Bilinc hides a forgotten memory's values")
        value = _earlier_value(history, args.to, memory)
        if copy := self.profile.mirror.copy_at([memory.key]):
            # Restored in Bilinc alone, it would no longer be a mirror.
            if problem := self.rewrite_builtin(copy.target, copy.text, text_of(value)):
                raise CommandError(problem)
            self.profile.mirror.report(copy.target, copy.text, text_of(value))
            self._send()
            if self.profile.outbox.outdates(memory.key):
                raise CommandError("restored in the built-in memory, but not yet in Bilinc. See `status`")
        else:
            reason = "Restored an earlier value"
            self._submit(Write("change", (memory.key,), value, reason=reason, seen=memory.text))
        _print([f"Restored {args.key}:", text_of(value)])
        return 0

    def forget(self, args: Namespace) -> int:
        keys, reason = self._keys(args), "Forgotten at the command line"
        self._send()
        if self.profile.mirror.copy_at(keys):
            raise CommandError("this mirrors an entry of the built-in memory. Remove it there first")
        if args.purge:
            self._purge(keys, reason)
        elif memory := self.profile.find(keys):
            self._submit(Write("forget", (memory.key,), reason=reason, seen=memory.text))
        else:
            raise refusal("memory_not_found")
        _print([f"{'Purged' if args.purge else 'Forgot'} {args.key}."])
        return 0

    def _purge(self, keys: tuple[str, ...], reason: str) -> None:
        """Never queued: what cannot be undone should happen while its author watches."""
        api = self.profile.connection.api
        if any(map(self.profile.outbox.waiting, keys)):
            raise CommandError("a write to this memory is pending. Run `hermes bilinc sync` first")
        if not (known := [key for key in keys if api.history(key, 1).changes]):
            raise refusal("memory_not_found")
        for key in known:
            reply = api.write("forget", {"key": key, "reason": reason, "purge": True}, str(uuid.uuid4()))
            if not isinstance(reply.get("purged"), dict):
                raise CommandError("Bilinc forgot the memory, but did not confirm purging it")

    def _keys(self, args: Namespace) -> tuple[str, ...]:
        """A full key reaches any space: whoever is at this shell holds the API key anyway."""
        name = args.key.strip()
        return (name,) if name.startswith(SCHEME) else self._owner.keys(name) if name else ()

    def _submit(self, write: Write) -> None:
        outcome = self.profile.sender.submit(write, _PATIENCE)
        if isinstance(outcome, Refused):
            raise outcome
        if isinstance(outcome, Queued):
            fate = "It is queued" if self.profile.outbox.path else "Try again later"
            raise CommandError(f"not confirmed: {outcome.why}. {fate}")


def _earlier_value(history: History, number: int | None, memory: Memory) -> Any:
    if number is None:
        value = next(
            (change.before for change in history.changes if change.before not in (None, change.after)), None
        )
    else:
        value = history.changes[-number].after if 1 <= number <= len(history.changes) else None
    if value is None:
        raise CommandError("there is no such earlier value. `hermes bilinc history` shows those there are")
    if text_of(value) == memory.text:
        raise CommandError("that is already its value")
    return value


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))
