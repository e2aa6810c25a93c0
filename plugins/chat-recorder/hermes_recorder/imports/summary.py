"""What became of each entry of a source."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..text.plurals import counted
from ..vault import markup

_CHATS_LISTED, _ENTRIES_NAMED = 20, 10


@dataclass
class Summary:
    """Each entry is counted once: in ``messages``, ``updated`` or ``skipped``."""

    source: str
    entries: int = 0
    messages: int = 0
    withheld: int = 0
    files: int = 0
    gone: int = 0
    chats: Counter[str] = field(default_factory=Counter)
    updated: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)
    files_left: Counter[str] = field(default_factory=Counter)
    named: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The first few entries that a reason or a remark is about."""
    notes: list[str] = field(default_factory=list)

    def name(self, reason: str, where: str) -> None:
        if where and len(self.named[reason]) < _ENTRIES_NAMED:
            self.named[reason].append(where)

    def lines(self, *, is_dry_run: bool) -> Iterator[str]:
        verb = "Would import" if is_dry_run else "Imported"
        yield f"{verb} {counted(self.messages, 'message')} and {counted(self.files, 'file')}."
        yield from self._rows(Counter(dict(self.chats.most_common(_CHATS_LISTED))))
        if (more := len(self.chats) - _CHATS_LISTED) > 0:
            yield f"{'':>9}  and {counted(more, 'more chat')}"
        if self.withheld:
            yield f"Confidential, and so kept without words: {counted(self.withheld, 'message')}."
        parts = {"Updated": self.updated, "Skipped": self.skipped, "Files not copied": self.files_left}
        for heading, counts in (parts | {"Note": self.remarks}).items():
            yield from (f"{heading}:", *self._rows(+counts)) if +counts else ()
        if self.gone:
            yield f"Noted as deleted, since an export lacks them: {counted(self.gone, 'message')}."
        yield from self.notes
        yield f"Read {counted(self.entries, 'entry', 'entries')} of {self.source}."
        if is_dry_run:
            yield "Nothing was written."

    def _rows(self, counts: Counter[str]) -> Iterator[str]:
        for name, count in counts.most_common():
            yield f"{count:>9,}  {markup.name(name)}"
            yield from (f"{'':>13}{markup.name(where)}" for where in self.named.get(name, ()))
