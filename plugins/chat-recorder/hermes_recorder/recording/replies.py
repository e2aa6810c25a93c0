"""Getting back the replies that were delivered, but not yet written, when the gateway was killed.

Hermes keeps a ledger of its final replies, so a turn needs no write of ours beforehand.
"""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from .._shared.privacy.markers import CONCEALED
from .._shared.text.folding import words
from ..messages import Message, privacy
from ..text.model import plain
from ..vault import Vault, entries, forgotten, notes
from ..vault.entries import Entry
from .archive import Archive
from .coverage import Coverage, Replied
from .writer import Writer

_NOTES_SEARCHED = 3
_SECONDS_TO_NOTE = 2
"""Between a reply's delivery and its reaching the writer."""


@dataclass(frozen=True)
class Delivery:
    message: Message
    """Its time is when the platform had taken it."""
    began: float


ReadLedger: TypeAlias = Callable[[list[int], float, float], list[Delivery]]
"""What the gateways with these process ids delivered between two times, oldest first."""


class Replies:
    """Any thread may call ``began`` and ``ended``, and change ``catching_up``. The rest is the writer's."""

    def __init__(
        self, archive: Archive, writer: Writer, coverage: Coverage, admit: Callable[[Message], None]
    ) -> None:
        self.catching_up: set[str] = set()
        """The platforms that have older messages to bring, which may belong before a reply."""
        self._archive, self._writer, self._coverage, self._admit = archive, writer, coverage, admit
        self._owed: dict[str, list[Message]] = {}

    def began(self, platform: str, read: ReadLedger) -> None:
        until = time.time()

        def note_run() -> None:
            covered = self._coverage.of(platform)
            before = covered.replied or Replied(until, [])
            covered.replied = Replied(before.until, [*{*before.pids, os.getpid()}])
            self._coverage.save()
            self._writer.submit(f"{platform} replies", partial(find, before))

        def find(before: Replied) -> None:
            missing = (
                self._missing(lambda since: read(before.pids, since, until), before.until)
                if before.pids
                else []
            )
            self._owed.setdefault(platform, missing)

        self._writer.ask(note_run)

    def ended(self, *platforms: str) -> None:
        """After an orderly end nothing is owed, whatever Hermes sends until the recorder's next start."""

        def end() -> None:
            for platform in platforms or list(self._owed):
                if self._owed.pop(platform, None) == [] and not self._writer.unsaved:
                    self._coverage.of(platform).replied = None

        self._writer.ask(end)

    def record_before(self, message: Message, record: Callable[[Message], object]) -> None:
        owed = self._owed.get(message.chat.platform, [])
        for reply in [each for each in owed if each.chat.id == message.chat.id and each.time < message.time]:
            record(reply)
            owed.remove(reply)

    def tick(self) -> None:
        for platform, owed in self._owed.items():
            if platform in self.catching_up or not self._writer.is_idle:
                continue
            if not owed:
                self._coverage.of(platform).replied = Replied(time.time() - _SECONDS_TO_NOTE, [os.getpid()])
            while owed:
                self._admit(owed.pop(0))

    def _missing(self, read: Callable[[float], list[Delivery]], since: float) -> list[Message]:
        vault = self._archive.open(self._archive.load_settings())
        # A reply that is not in the vault may be one that the owner has had forgotten.
        if vault.data and (file := vault.data / forgotten.FILE).exists():
            since = max(since, file.stat().st_mtime)
        sent: dict[str, list[Entry]] = {}
        missing = []
        for delivery in read(since):
            message = delivery.message
            if message.chat.id not in sent:
                sent[message.chat.id] = _sent_in(vault, message)
            if twin := next((each for each in sent[message.chat.id] if _is_record_of(delivery, each)), None):
                sent[message.chat.id].remove(twin)
            else:
                missing.append(message)
        return missing


def _sent_in(vault: Vault, message: Message) -> list[Entry]:
    found, address = [], (known := vault.as_known(message.chat)).address
    for path in vault.notes_of(known)[:_NOTES_SEARCHED]:
        chat = entries.chat_of(note := notes.read(path))
        own = (
            each
            for each in entries.read(note, path.stem)
            if each.fields.get("chat", chat and chat.address) == address
        )
        found += [each for each in own if each.stage == "sent"]
    return found


def _is_record_of(delivery: Delivery, entry: Entry) -> bool:
    """The ledger has no message ids. Hermes puts a line before a reply that it has to send again."""
    message = delivery.message
    if not math.floor(delivery.began) <= entry.time.timestamp() <= message.time.timestamp():
        return False
    said, recorded = ("".join(words(text)) for text in (plain(privacy.screened(message).content), entry.text))
    return entry.id == message.id or entry.text == CONCEALED or said in recorded
