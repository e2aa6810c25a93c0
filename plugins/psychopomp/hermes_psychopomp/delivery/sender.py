"""Sending one piece of one parcel. This is the only place where a letter is opened."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from .._shared.failures import describe
from ..book import html as book_html
from ..book import pages as book
from ..letters.keys import KeyFile
from ..storage.store import Records
from ..watch import outbox, wording
from ..watch.machine import Watch
from ..watch.state import Parcel

_TRIES_AS_A_FILE = 3


class SendFailed(Exception):
    def __init__(self, reason: str, *, may_have_arrived: bool = False) -> None:
        super().__init__(reason)
        self.may_have_arrived = may_have_arrived


class TakesNoFiles(SendFailed):
    pass


class Transport(Protocol):
    def connected(self) -> frozenset[str]:
        """The platforms on which a message would be heard."""

    def accounts(self) -> dict[str, str]:
        """By platform, how a stranger finds this Hermes."""

    def is_ready(self, address: str) -> bool:
        """False while it is worth waiting for a platform to connect."""

    def longest(self, address: str) -> int: ...

    def send(self, address: str, text: str) -> None: ...

    def send_file(self, address: str, name: str, content: str) -> None: ...


@dataclass(frozen=True)
class Contents:
    opening: str
    body: str = ""
    file: tuple[str, str] | None = None
    """A name and content, to send in place of the body where the channel takes files."""


def unpack(watch: Watch, records: Records, keys: KeyFile, parcel: Parcel) -> Contents:
    opening = outbox.opening(watch, parcel)
    if parcel.kind == "letter":
        envelope = next(envelope for envelope in watch.waiting if envelope.id == parcel.about)
        return Contents(opening, keys.open(envelope, records.sealed(envelope.id)))
    if parcel.kind != "book":
        return Contents(opening)
    if not (pages := records.shared_pages()):
        return Contents(wording.empty_book(watch.confirmer.name, watch.owner))
    is_file_next = parcel.sent == len(opening)
    file = (book_html.file_name(watch.name), book_html.render(watch.name, pages)) if is_file_next else None
    return Contents(opening, book.as_text(pages), file)


def send_piece(transport: Transport, parcel: Parcel, contents: Contents) -> Callable[[Watch], None]:
    """Send what comes next, and return the change that records how it went."""
    whole = contents.opening + contents.body
    try:
        if contents.file and _send_as_file(transport, parcel, *contents.file):
            return partial(outbox.delivered, parcel=parcel)
        end = len(contents.opening) if parcel.sent < len(contents.opening) else len(whole)
        piece = first_piece(whole[parcel.sent : end], transport.longest(parcel.address))
        if piece.strip():
            transport.send(parcel.address, piece.strip("\n"))
    except SendFailed as failure:
        return partial(
            outbox.failed, parcel=parcel, error=str(failure), may_have_arrived=failure.may_have_arrived
        )
    except Exception as error:  # Left claimed, this parcel would hold up all the others.
        return partial(outbox.failed, parcel=parcel, error=describe(error), may_have_arrived=True)
    if (sent := parcel.sent + len(piece)) < len(whole):
        return partial(outbox.progressed, parcel=parcel, sent=sent)
    return partial(outbox.delivered, parcel=parcel)


def _send_as_file(transport: Transport, parcel: Parcel, name: str, content: str) -> bool:
    try:
        transport.send_file(parcel.address, name, content)
    except SendFailed as failure:
        if isinstance(failure, TakesNoFiles) or parcel.failures + 1 >= _TRIES_AS_A_FILE:
            return False
        raise
    return True


def first_piece(text: str, longest: int) -> str:
    """As much as fits, ending at a paragraph, a line or a word if there is one in its second half."""
    if len(text) <= longest:
        return text
    for gap in ("\n\n", "\n", " ", "。"):
        if (cut := text.rfind(gap, longest // 2, longest)) > 0:
            return text[: cut + len(gap)]
    return text[:longest]
