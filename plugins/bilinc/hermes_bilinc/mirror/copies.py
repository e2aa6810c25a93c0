"""Keeping the store's copy of the built-in memory true.

The files are compared with a record of what this installation has copied, never with all that the store
holds. So an entry is forgotten only if it was here, and then left.
"""

import itertools
import logging
import re
import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from ..memories.records import Memory
from ..memories.spaces import CAPTURED, MIRRORED, SCHEME, Space, digest, moved
from ..memories.writes import Write, provenance
from .builtin import FILES, BuiltinMemory
from .edits import compare

_NOTE = "mirror"
_CONTENT_HASH = re.compile(r"[\W_][0-9a-f]{8,64}$")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Copy:
    key: str
    target: str
    text: str
    is_missing: bool = False
    """Its entry vanished with the rest of its file. The copy is kept until the owner decides."""


class Journal(Protocol):
    """What takes the mirror's writes and its record, in one transaction."""

    path: Path | None

    def transaction(self) -> AbstractContextManager[object]: ...
    def add(self, write: Write) -> object: ...
    def is_mirroring(self) -> bool: ...
    def note(self, name: str) -> Any: ...
    def set_note(self, name: str, value: object) -> None: ...


class Listing(Protocol):
    def memories(self, prefix: str = "") -> Iterator[Memory]: ...


class Mirror:
    def __init__(self, builtin: BuiltinMemory, space: Space, journal: Journal) -> None:
        self.builtin, self._journal = builtin, journal
        self.targets: Collection[str] = ()
        """Which files to follow."""
        home = builtin.home.resolve()
        installation = digest(f"{socket.gethostname()} {home} {home.stat().st_ino}", 8)
        self._profile = space.profile
        self._every_mirror = space.key(MIRRORED)
        self._prefix = f"{self._every_mirror}{installation}-"
        self._lock = threading.Lock()
        self._reported: dict[str, dict[str, str | None]] = {target: {} for target in FILES}
        self._session_id = ""
        self._stamp: object = None
        self._verified_with: Listing | None = None

    def copies(self) -> list[Copy] | None:
        """The record, or None until the store has first been asked what it holds."""
        stored = self._journal.note(_NOTE)
        return None if stored is None else [Copy(**fields) for fields in stored]

    def copy_at(self, keys: Collection[str]) -> Copy | None:
        """The live entry that one of these keys mirrors."""
        copies = (self.copies() or []) if self.targets else []
        return next((copy for copy in copies if copy.key in keys and not copy.is_missing), None)

    def has_left_behind(self, memory: Memory) -> bool:
        """Whether this is a copy of an entry that has since been edited or removed."""
        may_be_a_copy = memory.key.startswith(self._every_mirror) or _is_the_originals(memory.key)
        if not (self.targets and may_be_a_copy) or (copies := self.copies()) is None:
            return False
        texts = {copy.key: copy.text for copy in copies}
        return (
            texts[memory.key] != memory.text if memory.key in texts else memory.key.startswith(self._prefix)
        )

    def report(self, target: str, before: str, after: str | None) -> None:
        """The memory tool edited or removed an entry, so what became of it need not be guessed."""
        if target in self.targets:
            with self._lock:
                scrub = self.builtin.scrub
                self._reported[target][scrub(before.strip())] = after and scrub(after.strip())

    def is_verified(self, listing: Listing) -> bool:
        return not self.targets or self._verified_with is listing

    def catch_up(self, session_id: str = "") -> bool:
        """Queue the writes that the files call for, and say whether there were any."""
        with self._lock:
            self._session_id = session_id or self._session_id
            stamp = (self.builtin.stamp(), self.targets)
            if not self.targets or stamp == self._stamp:
                return False
            with self._journal.transaction():
                if (before := self.copies()) is None:
                    return False
                copies, writes = self._follow(before)
                for write in writes:
                    self._journal.add(write)
                self._record(copies)
            self._stamp = None if self.builtin.problems else stamp
            self._reported = {target: {} for target in FILES}
        if missing := [copy for copy in copies if copy.is_missing and copy not in before]:
            logger.warning(
                "%d entries vanished from the built-in memory at once. Their copies are kept "
                "until you run `hermes bilinc sync --forget-missing`.",
                len(missing),
            )
        return bool(writes)

    def backlog(self) -> list[Write]:
        """The writes that ``catch_up`` would queue."""
        return self._follow(self.copies() or [])[1]

    def troubles(self) -> Iterator[tuple[str, str]]:
        """What keeps the store from matching the files, and the cure of each."""
        if (backlog := self.backlog()) and (self._journal.path or self.copies() is not None):
            changes = f"{len(backlog):,} change{'s' * (len(backlog) > 1)}"
            yield f"{changes} to copy at the next turn or `sync`", "Run `hermes bilinc sync`"
        yield from ((problem, "Save it as UTF-8 text that you can read") for problem in self.builtin.problems)
        if missing := sum(copy.is_missing for copy in self.copies() or ()):
            entries = "1 entry" if missing == 1 else f"{missing:,} entries"
            yield (
                f"{entries} vanished from the built-in memory at once. "
                "Their copies are kept until `hermes bilinc sync --forget-missing`",
                "Put them back, or run that",
            )

    def take_over(self, other: "Mirror") -> None:
        """The memories have moved here from the store of ``other``."""
        if (copies := other.copies()) is not None:
            self._record([replace(copy, key=moved(copy.key, self._profile)) for copy in copies])

    def let_go(self, key: str) -> None:
        """Its copy is being forgotten ahead of its entry."""
        with self._journal.transaction():
            if copies := self.copies():
                self._record([copy for copy in copies if copy.key != key])

    def forget_record(self) -> None:
        """The memories have moved away, so the record would keep entries that are removed later."""
        self._record([])

    def forget_missing(self) -> None:
        with self._journal.transaction():
            if copies := self.copies():
                for copy in copies:
                    if copy.is_missing:
                        self._journal.add(self._write(copy, None))
                self._record([copy for copy in copies if not copy.is_missing])

    def verify(self, listing: Listing) -> None:
        """Correct the record by what the store holds. The caller has the right to send, so that stays put."""
        if self._journal.is_mirroring():
            return
        known = self.copies()
        stored = {memory.key: memory.text for memory in listing.memories(self._every_mirror)}
        for stem in {
            _CONTENT_HASH.sub("", copy.key) for copy in known or [] if not copy.key.startswith(SCHEME)
        }:
            stored |= {memory.key: memory.text for memory in listing.memories(stem)}
        copies = list(self._still_stored(known or [], stored))
        if known is None:
            copies += self._made_by_the_original(listing, copies)
        with self._lock, self._journal.transaction():
            if self.copies() == known and not self._journal.is_mirroring():
                self._record(copies)
                self._stamp, self._verified_with = None, listing

    def _still_stored(self, known: list[Copy], stored: dict[str, str]) -> Iterator[Copy]:
        for copy in known:
            if (text := stored.pop(copy.key, None)) is None:
                continue
            if text == copy.text or "redacted" in text.lower():  # The server would only mask it again.
                yield copy
            elif copy.key.startswith(self._prefix):  # Else a clone of this home has taken it over.
                yield replace(copy, text=text)
        for key, text in stored.items():
            target = key.removeprefix(self._prefix).partition("-")[0]
            if key.startswith(self._prefix) and target in FILES:
                yield Copy(key, target, text)

    def _made_by_the_original(self, listing: Listing, copies: list[Copy]) -> Iterator[Copy]:
        """Carrying its copies on leaves no stale twin behind."""
        files = self.builtin.read(self.targets)
        wanted = {text: target for target, entries in files.items() for text in entries or []}
        for copy in copies:
            wanted.pop(copy.text, None)
        for memory in listing.memories() if wanted else ():
            if _is_the_originals(memory.key) and (target := wanted.pop(memory.text.strip(), None)):
                yield Copy(memory.key, target, memory.text)

    def _follow(self, copies: list[Copy]) -> tuple[list[Copy], list[Write]]:
        """The record and the writes that would match the files."""
        writes: list[Write] = []
        taken = {copy.key for copy in copies}
        for target, entries in self.builtin.read(self.targets).items():
            by_text: dict[str, Copy] = {}
            others = []
            for copy in copies:
                if copy.target != target or (copy.is_missing and copy.text.strip() not in (entries or ())):
                    others.append(copy)
                elif by_text.setdefault(copy.text.strip(), replace(copy, is_missing=False)).key != copy.key:
                    writes.append(self._write(copy, None))  # A twin.
            edits = compare(list(by_text), entries, self._reported[target])
            for before, after in edits.changed.items():
                writes.append(self._write(by_text[before], after))
                by_text[after] = replace(by_text[before], text=after)
            for text in edits.added:
                by_text[text] = Copy(self._new_key(target, text, taken), target, text)
                writes.append(replace(self._write(by_text[text], text), action="create"))
            writes += [self._write(by_text[text], None) for text in edits.removed]
            missing = [replace(by_text[text], is_missing=True) for text in edits.vanished]
            copies = [*others, *missing, *(by_text[text] for text in entries or ())]
        return copies, writes

    def _new_key(self, target: str, text: str, taken: set[str]) -> str:
        # Drawn from the first wording, so that a write repeated after losing the record lands in one place.
        keys = (f"{self._prefix}{target}-{digest(f'{n} {text}', 8)}" for n in itertools.count())
        taken.add(key := next(key for key in keys if key not in taken))
        return key

    def _write(self, copy: Copy, text: str | None) -> Write:
        file = FILES[copy.target]
        if text is None:
            return Write("forget", (copy.key,), origin="mirror", reason=f"Removed from {file}")
        return Write("change", (copy.key,), text, "mirror", f"Edited in {file}", provenance(self._session_id))

    def _record(self, copies: list[Copy]) -> None:
        self._journal.set_note(_NOTE, [asdict(copy) for copy in copies])


def _is_the_originals(key: str) -> bool:
    """Whether the original plugin may have mirrored an entry here. It ended such keys in a hash."""
    return not key.startswith((SCHEME, CAPTURED)) and bool(_CONTENT_HASH.search(key))
