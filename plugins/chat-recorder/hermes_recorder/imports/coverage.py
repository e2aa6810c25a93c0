"""One export of a chat among the others: whether it is the newest, and what they show to be deleted."""

import heapq
from array import array
from collections.abc import Iterator
from datetime import tzinfo

from .._shared.privacy.markers import CONCEALED
from ..messages import Chat, Message
from ..vault import Vault, entries
from ..vault.sections import Section
from . import omissions
from .holdings import Holdings, moment
from .model import PastChat, Source
from .omissions import Standing
from .spans import Span, SpanFile, mark, packed
from .staging import Extent, Known


class Coverage:
    """It is told of the vault's messages, then ``begin``s, and is then told of the export's."""

    def __init__(
        self, source: Source, about: PastChat, chat: Chat, vault: Vault, zone: tzinfo | None
    ) -> None:
        self._source, self._about, self._chat, self._vault, self._zone = source, about, chat, vault, zone
        self._file, self._is_dry_run = SpanFile(vault.data, chat, source.name), source.hints.is_dry_run
        self._held, self._own = array("Q"), array("Q")
        self._imported = Extent()
        self._unwritten: list[Standing] = []

    def holds(self, known: Known, section: Section) -> None:
        self._held.append(mark(known.id))
        if section.fields.get("imported") == self._source.name:
            self._imported.include(moment(entries.time_of(section, known.day), self._zone))
            self._imported.threads.add(section.fields.get("thread", ""))

    def begin(self, extent: Extent, shift: int) -> None:
        """``shift`` is how far the extent's clock is ahead of the vault's."""
        # A chat whose notes were removed starts afresh.
        earlier, imported = self._file.read() if self._held else [], self._imported
        if earlier is None and imported.last:
            messages = packed(self._held) if self._about.is_complete else b""
            earlier = [self._span(imported, 0).model_copy(update={"messages": messages, "is_inferred": True})]
        self._earlier, self._own_span = earlier or [], self._span(extent, shift)
        self._reach = self._own_span.last + 59 * (not extent.last % 60)  # Some clocks have no seconds.

    def _span(self, extent: Extent, shift: int) -> Span:
        return Span(
            first=extent.first - shift,
            last=extent.last - shift,
            threads=None if self._about.has_all_threads else frozenset(extent.threads),
            holes=[(start - shift, end - shift) for start, end in extent.holes],
        )

    def is_newest(self, at: float | None = None) -> bool:
        """Whether none reached further, of the exports that had a message of that time."""
        return all(span.last <= self._reach for span in self._earlier if at is None or span.first - 60 < at)

    def has(self, message_id: str) -> None:
        if self._about.is_complete:
            self._own.append(mark(message_id))

    def adds(self, new: Message) -> None:
        """A dry run cannot find it in the notes afterwards."""
        at = new.time.timestamp()
        if self._is_dry_run and any(span.covers(at, new.thread) for span in self._earlier):
            about = new.id, new.sender, new.sender_id, new.thread, new.album, new.is_outbound
            self._unwritten.append(
                Standing(at, new.time.date().isoformat(), *about, is_live=False, is_expected=True)
            )

    def deleted(self) -> list[Standing]:
        """Those that are not yet noted so. From here on the export counts among the earlier ones."""
        own = self._own_span.model_copy(update={"messages": packed(self._own)})
        others = [span for span in self._earlier if span.meets(own)]
        holdings = Holdings(self._vault, self._chat, self._zone)
        can_tell = self._held and any(span.messages for span in (own, *others))
        standing = heapq.merge(self._standing(holdings), self._unwritten) if can_tell else ()
        ours, *theirs = omissions.compare([own, *others], standing)
        needless = [
            each.span
            for each in theirs
            if own.includes(each.span)
            and not ours.is_filtered()
            and (each.is_filtered() or not any(own.has(mark(lacked.id)) for lacked in each.lacking()))
        ]
        kept = (span for span in self._earlier if span not in needless and span != own)
        self._earlier = [*kept, own]
        gone = {one.id: one for each in (ours, *theirs) if not each.is_filtered() for one in each.lacking()}
        return [each for each in gone.values() if not holdings.is_deleted(each.id)]

    def keep(self) -> None:
        """Also before the first note, or what a killed import leaves would pass for an earlier release's."""
        if not self._is_dry_run:
            self._file.save(self._earlier)

    def _standing(self, holdings: Holdings) -> Iterator[Standing]:
        for known, section in holdings.scan():
            fields, is_outbound = section.fields, section.stage == "sent"
            source = fields.get("imported", "")
            is_recorded = not (source or is_outbound or known.id.startswith("syn:"))
            is_expected = source == self._source.name or (is_recorded and self._about.ids != "none")
            if is_recorded and is_expected and ("\n/" in section.text or CONCEALED[1:-1] in section.text):
                # On some platforms a command is no message.
                is_expected = not entries.entry_of(section, known.day).text.startswith(("/", CONCEALED))
            if known.block_id:
                yield Standing(
                    moment(entries.time_of(section, known.day), self._zone),
                    known.day,
                    known.id,
                    known.sender,
                    fields.get("sender_id", ""),
                    fields.get("thread", ""),
                    fields.get("album", ""),
                    is_outbound=is_outbound,
                    is_live=not source,
                    is_expected=is_expected,
                )
