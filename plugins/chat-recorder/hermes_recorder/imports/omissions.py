"""Which messages were deleted, where an export leaves no trace of them.

Nothing that is deleted comes back. So a message that one export lacks, between two that it has, is deleted,
whichever export came first.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .spans import Span, mark

FEW_GONE = 10


class Standing(NamedTuple):
    """A message of the vault."""

    at: float
    day: str
    id: str
    sender: str
    sender_id: str
    thread: str
    album: str
    is_outbound: bool
    is_live: bool
    is_expected: bool
    """An export would have it. Of any other message that is known only once one has had it."""

    def marks(self) -> list[int]:
        # An entry that was passed over has only the export's own number.
        return [mark(each) for each in {self.id, self.id.rpartition("@")[0], self.album} if each]


@dataclass
class Omissions:
    """What one export lacks. It is told of the vault's messages in their order."""

    span: Span
    _runs: list[list[Standing]] = field(default_factory=list)
    _lacked: int = 0
    _between: int = 0
    """The messages that it has, since the first that it lacks."""
    _interleaved: int = 0
    _senders: set[str] = field(default_factory=set)
    _previous_day: str = ""
    _is_in_run: bool = False
    _has_live: bool = False

    def has(self, message: Standing) -> None:
        is_long = self._is_in_run and len(self._runs[-1]) > FEW_GONE
        # Exports are cut at midnight, so that may be a period between two of them.
        if is_long and self.span.is_inferred and self._previous_day != message.day:
            self._lacked -= len(self._runs.pop())
        self._senders.add(message.sender_id or message.sender)
        self._between += bool(self._runs)
        self._has_live |= message.is_live
        self._previous_day, self._is_in_run = message.day, False

    def lacks(self, message: Standing) -> None:
        if not self._is_in_run:
            self._runs.append([])
        self._is_in_run, self._interleaved = True, self._between
        if len(self._runs[-1]) <= FEW_GONE or not self._lacks_most():  # More would only take memory.
            self._runs[-1].append(message)
            self._lacked += 1

    def lacking(self) -> Iterator[Standing]:
        """One that has nothing of what was recorded live is not known to spell it in the same way."""
        return (each for run in self._runs for each in run if self._has_live or not each.is_live)

    def is_filtered(self) -> bool:
        """It has a selection: less than it lacks, less here and there, or the messages of one sender."""
        senders = {each.sender_id or each.sender for each in self.lacking()}
        return self._lacked >= FEW_GONE and (
            self._lacks_most()
            or (len(self._runs) >= FEW_GONE and self._lacked > self._interleaved)
            or (len(self._senders) == 1 and self._senders.isdisjoint(senders))
        )

    def _lacks_most(self) -> bool:
        return self._lacked > max(FEW_GONE - 1, len(self.span.marks))


def compare(spans: Iterable[Span], messages: Iterable[Standing]) -> list[Omissions]:
    found = [Omissions(span) for span in spans]
    for message in messages:
        marks = message.marks()
        present = [any(map(each.span.has, marks)) for each in found]
        for each, is_present in zip(found, present, strict=True):
            # Under an earlier release a setting may have kept the bot's messages out.
            is_unknown = message.is_outbound and each.span.is_inferred
            is_expected = each.span.messages and (message.is_expected or any(present))
            if is_present:
                each.has(message)
            elif is_expected and not is_unknown and each.span.covers(message.at, message.thread):
                each.lacks(message._replace(is_live=message.is_live and not any(present)))
    return found
