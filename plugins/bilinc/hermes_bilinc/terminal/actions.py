"""``hermes bilinc``: what each command does."""

import json
import sys
import uuid
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Any

from .._shared.search import meaning_command
from .._shared.search.index import Index
from .._shared.search.meaning import ModelError
from ..recall.block import Found
from ..server.client import PAGE
from ..server.errors import BilincError, Refused, refusal
from ..server.outbox import OutboxError, Write
from ..server.records import History, Json, Memory, text_of
from ..server.sender import DELAY_NOTE, Queued
from ..server.spaces import SCHEME, Space
from ..turns.profile import Profile
from .report import count, listing, moment, printable, story, write_lines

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
        try:
            self.profile.outbox.check()
            troubles = [
                *self._unsent(),
                *(f"Mirror   {cause}" for cause, _ in self.profile.mirror.troubles()),
            ]
        except OutboxError as error:
            troubles = [f"Problem  {error}"]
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

    def sync(self, args: Namespace) -> int:
        for write in self.profile.outbox.refused() if args.drop_refused else ():
            self.profile.outbox.remove(write)
        self._send()
        if args.forget_missing:
            self.profile.mirror.forget_missing()
            self._send()
        with suppress(BilincError):  # The status says what is wrong.
            self.profile.refresher.update(in_full=True)
        with suppress(ModelError):
            self.profile.copy.index.embed()
        return self.status(args)

    def meaning(self, args: Namespace) -> int:
        def filled_index() -> Index:
            try:
                self.profile.refresher.update()
            except BilincError as error:
                _warn(f"{error}. What the local copy lacks is indexed later")
            return self.profile.copy.index

        assert self.profile.copy.meaning
        return meaning_command.run(args, self.profile.copy.meaning, filled_index)

    def _send(self) -> None:
        self.profile.sender.wake(urgent=True)
        self.profile.sender.settle(None)

    def list(self, args: Namespace) -> int:
        try:
            found = list(self._all(args, args.prefix))
        except BilincError as error:
            if args.all or not (refreshed := self.profile.refreshed()):
                raise
            _warn(f"{error}. This is the local copy of {moment(refreshed, self.zone)}")
            self.profile.show_queued()
            found = [Found(self._owner.name(m.key) or "", m) for m in self.profile.copy.newest(self._owner)]
        _print(listing([item for item in found if item.name.startswith(args.prefix)], self.zone))
        return 0

    def export(self, args: Namespace) -> int:
        memories = [self._exported(item, with_history=args.history) for item in self._all(args)]
        outbox, unsent = self.profile.outbox, None
        try:
            unsent = [
                {"action": w.action, "key": w.key, "value": w.value, "refused": w.refusal or None}
                for w in (*outbox.waiting(), *outbox.refused())
                if args.all or self._owner.name(w.key)
            ]
        except OutboxError as error:
            _warn(f"unsent writes are left out, because {error}")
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

    def _all(self, args: Namespace, prefix: str = "") -> Iterator[Found]:
        # The bare prefix finds the keys that lie outside the scheme.
        ours = self._owner.key(prefix)
        for start in [prefix] if args.all or ours.startswith(prefix) else [ours, prefix]:
            for memory in self.profile.connection.api.memories(start):
                if name := memory.key if args.all else self._owner.name(memory.key):
                    yield Found(name, memory)

    def pin(self, args: Namespace) -> int:
        if not (keys := self._keys(args)):
            raise refusal("memory_not_found")
        if args.verb == "pin" and (space := Space.holding(self.profile.name, keys[0])):
            self.profile.require_room_to_pin(space, space.name(keys[0]) or "")
        done = f"{args.verb.capitalize()}ned"
        self._submit(Write(args.verb, keys, reason=f"{done} at the command line"))
        with suppress(BilincError):
            self.profile.refresher.update()
        _print([f"{done} {args.key}."])
        return 0

    unpin = pin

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
            self.profile.copy.drop(keys)  # Another client may have forgotten it.
            self.profile.copy.tidy()
            raise refusal("memory_not_found")
        _print([f"{'Purged' if args.purge else 'Forgot'} {args.key}."])
        return 0

    def _purge(self, keys: tuple[str, ...], reason: str) -> None:
        """Never queued: what cannot be undone should happen while its author watches."""
        api = self.profile.connection.api
        if any(map(self.profile.outbox.waiting, keys)):
            raise CommandError("a write to this memory is pending. Run `hermes bilinc sync` first")
        for write in self.profile.outbox.refused():
            if set(write.keys) & set(keys):
                self.profile.outbox.remove(write)
        if not (known := [key for key in keys if api.history(key, 1).changes]):
            raise refusal("memory_not_found")
        for key in known:
            reply = api.write("forget", {"key": key, "reason": reason, "purge": True}, str(uuid.uuid4()))
            self.profile.copy.apply(Write("forget", (key,)))
            self.profile.copy.tidy()
            if not isinstance(reply.get("purged"), dict):
                raise CommandError("Bilinc forgot the memory, but did not confirm purging it")

    def _keys(self, args: Namespace) -> tuple[str, ...]:
        """A full key reaches any space: whoever is at this shell holds the API key anyway."""
        name = args.key.strip()
        return (name,) if name.startswith(SCHEME) else self._owner.keys(name) if name else ()

    def _submit(self, write: Write) -> None:
        outcome = self.profile.submit(write, _PATIENCE)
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


def _warn(message: str) -> None:
    print(f"bilinc: {printable(message)}.", file=sys.stderr)


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))
