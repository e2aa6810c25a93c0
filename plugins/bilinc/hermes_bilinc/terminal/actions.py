"""``hermes bilinc``: what each command does."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from .._shared.search import meaning_command
from .._shared.search.index import Index
from .._shared.search.meaning import ModelError
from ..memories.errors import BilincError
from ..memories.spaces import SCHEME, Space
from ..recall.block import Found
from ..server.outbox import Outbox, OutboxError
from ..server.sender import DELAY_NOTE
from ..stores.base import Store
from ..stores.editing import Editor, Rewrite
from ..stores.exports import exported
from ..stores.hosted import HostedStore
from .report import count, listing, memories, moment, print_lines, printable, story, write_lines

_PATIENCE = 60.0


@dataclass(frozen=True)
class Commands:
    """Each returns its exit code."""

    store: Store
    owner: Space
    zone: tzinfo | None
    rewrite_builtin: Rewrite
    withhold: Callable[[list[str]], None]

    @property
    def _editor(self) -> Editor:
        return Editor(self.store, self.rewrite_builtin, self.withhold, _PATIENCE)

    def status(self, _: Namespace) -> int:
        if isinstance(self.store, HostedStore):
            return self._hosted_status(self.store)
        self.store.table.check()
        self.store.follow_files("")
        troubles = self._mirror_troubles()
        print_lines([f"Store    this machine, in {self.store.table.path}"])
        print_lines([f"Holds    {memories(self.store.table.size())}", *troubles])
        return int(bool(troubles))

    def _mirror_troubles(self) -> tuple[str, ...]:
        return tuple(f"Mirror   {cause}" for cause, _ in self.store.mirror.troubles())

    def _hosted_status(self, store: HostedStore) -> int:
        api = store.connection.api
        try:
            plan = api.plan()
            line, is_well = f"Plan     {plan}", not plan.is_spent
        except BilincError as error:
            line, is_well = f"Problem  {error}", False
        print_lines([f"Server   {api.account.url}", line])
        try:
            store.outbox.check()
            troubles = [*self._unsent(store.outbox), *self._mirror_troubles()]
        except OutboxError as error:
            troubles = [f"Problem  {error}"]
        print_lines(troubles or ["Pending  nothing"])
        if not store.outbox.path:
            print_lines(
                ["durable_writes is off, so writes that wait inside a running Hermes do not show here."]
            )
        return 0 if is_well and not troubles else 1

    def _unsent(self, outbox: Outbox) -> Iterator[str]:
        if waiting := outbox.waiting():
            why = outbox.note(DELAY_NOTE) or "not tried yet. `hermes bilinc sync` sends now"
            yield f"Pending  {count(len(waiting), 'write')}: {why}"
            yield from write_lines(waiting, self.owner, self.zone)
        if refused := outbox.refused():
            yield f"Refused  {count(len(refused), 'write')}, kept in `export` until `sync --drop-refused`"
            yield from write_lines(refused, self.owner, self.zone)

    def sync(self, args: Namespace) -> int:
        if args.drop_refused and isinstance(self.store, HostedStore):
            self.store.outbox.drop_refused(*(write.key for write in self.store.outbox.refused()))
        self.store.flush(None)
        if args.forget_missing:
            self.store.mirror.forget_missing()
            self.store.flush(None)
        with suppress(BilincError):  # The status says what is wrong.
            self.store.upkeep.update(in_full=True)
        with suppress(ModelError):
            self.store.table.index.embed()
        return self.status(args)

    def meaning(self, args: Namespace) -> int:
        def filled_index() -> Index:
            try:
                self.store.upkeep.update()
            except BilincError as error:
                _warn(f"{error}. What the local copy lacks is indexed later")
            return self.store.table.index

        assert self.store.table.meaning
        return meaning_command.run(args, self.store.table.meaning, filled_index)

    def list(self, args: Namespace) -> int:
        try:
            found = list(self._all(args, args.prefix))
        except BilincError as error:
            if args.all or not (refreshed := self.store.refreshed()):
                raise
            _warn(f"{error}. This is the local copy of {moment(refreshed, self.zone)}")
            self.store.renew(0)
            found = [Found(self.owner.name(m.key) or "", m) for m in self.store.table.newest(self.owner)]
        found = [item for item in found if item.name.startswith(args.prefix)]
        print_lines(
            listing(found if args.all else [self.store.told_apart(self.owner, i) for i in found], self.zone)
        )
        return 0

    def export(self, args: Namespace) -> int:
        named = ((item.name, item.memory) for item in self._all(args))
        entries, unsent = exported(self.store, named, with_history=args.history), None
        try:
            unsent = [
                {"action": w.action, "key": w.key, "value": w.value, "refused": w.refusal or None}
                for w in self.store.unsent()
                if args.all or self.owner.name(w.key)
            ]
        except OutboxError as error:
            _warn(f"unsent writes are left out, because {error}")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        heading = {"version": 1, "exported_at": now, "profile": self.store.profile}
        json.dump(heading | {"memories": entries, "unsent": unsent}, sys.stdout, indent=2)
        print()
        return 0

    def _all(self, args: Namespace, prefix: str = "") -> Iterator[Found]:
        # The bare prefix finds the keys that lie outside the scheme.
        starts = [prefix] if args.all or not prefix else {prefix, *self.owner.keys(prefix)}
        for start in (one for one in starts if not any(one != o and one.startswith(o) for o in starts)):
            for memory in self.store.memories(start):
                if name := memory.key if args.all else self.owner.name(memory.key):
                    yield Found(name, memory)

    def pin(self, args: Namespace) -> int:
        self._editor.pin(self._keys(args), pins=args.verb == "pin")
        print_lines([f"{args.verb.capitalize()}ned {args.key}."])
        return 0

    unpin = pin

    def history(self, args: Namespace) -> int:
        print_lines(story(self.store.history(self._keys(args)), self.zone))
        return 0

    def restore(self, args: Namespace) -> int:
        text = self._editor.restore(self._keys(args), args.to)
        print_lines([f"Restored {args.key}:", text])
        return 0

    def forget(self, args: Namespace) -> int:
        self._editor.forget(self._keys(args), purging=args.purge)
        print_lines([f"{'Purged' if args.purge else 'Forgot'} {args.key}."])
        return 0

    def _keys(self, args: Namespace) -> tuple[str, ...]:
        """A full key reaches any space: whoever is at this shell can read them all anyway."""
        name = args.key.strip()
        return (name,) if name.startswith(SCHEME) else self.owner.keys(name) if name else ()


def _warn(message: str) -> None:
    print(f"bilinc: {printable(message)}.", file=sys.stderr)
