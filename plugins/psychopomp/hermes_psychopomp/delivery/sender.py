"""Sending one piece of one parcel."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol, runtime_checkable

from .._shared.hermes.failures import describe
from ..model.refusal import Refusal
from ..model.state import Parcel
from ..watch import outbox
from ..watch.machine import Watch
from .contents import Contents, Enclosure

_TRIES_AS_A_FILE = 3
_LARGEST_MAIL = 15_000_000

Outcome = Callable[[Watch], None]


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

    def name_at(self, address: str) -> str:
        """Whose chat that is, if its platform will say. The platform is connected."""

    def is_ready(self, address: str) -> bool:
        """False while it is worth waiting for a platform to connect."""

    def longest(self, address: str) -> int: ...

    def send(self, address: str, text: str) -> None: ...

    def send_file(self, address: str, name: str, content: str | bytes) -> None: ...


@runtime_checkable
class Mailer(Protocol):
    """A transport that can send a subject, a whole text and files as one message."""

    def takes_mail(self, address: str) -> bool: ...

    def send_mail(
        self, address: str, subject: str, text: str, files: Sequence[tuple[str, str | bytes]]
    ) -> None: ...


def send_piece(transport: Transport, parcel: Parcel, contents: Contents) -> Outcome:
    """Send what comes next, and return the change that records how it went."""
    try:
        return _send_next(transport, parcel, contents)
    except Refusal:
        return partial(outbox.postponed, parcel=parcel, error="one of its files cannot be opened")
    except SendFailed as failure:
        return partial(
            outbox.failed, parcel=parcel, error=str(failure), may_have_arrived=failure.may_have_arrived
        )
    except Exception as error:  # Left claimed, this parcel would hold up all the others.
        return partial(outbox.failed, parcel=parcel, error=describe(error), may_have_arrived=True)


def _send_next(transport: Transport, parcel: Parcel, contents: Contents) -> Outcome:
    whole, sent, files_sent = contents.opening + contents.body, parcel.sent, parcel.files_sent
    if not sent and isinstance(transport, Mailer) and transport.takes_mail(parcel.address):
        sent, files_sent = len(whole), _send_mail(transport, parcel, contents)
    elif sent >= len(whole) and files_sent < len(contents.enclosures):
        enclosure = contents.enclosures[files_sent]
        transport.send_file(parcel.address, enclosure.name, enclosure.read())
        files_sent += 1
    elif sent == len(contents.opening) and _send_in_place_of_body(transport, parcel, contents):
        sent = len(whole)
    else:
        end = len(contents.opening) if sent < len(contents.opening) else len(whole)
        piece = first_piece(whole[sent:end], transport.longest(parcel.address))
        if piece.strip():
            transport.send(parcel.address, piece.strip("\n"))
        sent += len(piece)
    if sent >= len(whole) and files_sent >= len(contents.enclosures):
        return partial(outbox.delivered, parcel=parcel)
    return partial(
        outbox.progressed, parcel=parcel, sent=sent, words_sent=sent >= len(whole), files_sent=files_sent
    )


def _named(file: tuple[str, str] | Enclosure) -> tuple[str, str | bytes]:
    return (file.name, file.read()) if isinstance(file, Enclosure) else file


def _send_in_place_of_body(transport: Transport, parcel: Parcel, contents: Contents) -> bool:
    if not contents.file:
        return False
    try:
        transport.send_file(parcel.address, *_named(contents.file))
    except Exception as error:
        if isinstance(error, TakesNoFiles | Refusal) or parcel.failures + 1 >= _TRIES_AS_A_FILE:
            return False
        raise
    return True


def _send_mail(mailer: Mailer, parcel: Parcel, contents: Contents) -> int:
    """Returns how many of a letter's files went with it. Those that do not fit follow one by one."""
    room, enclosed = _LARGEST_MAIL if parcel.failures < _TRIES_AS_A_FILE else 0, []
    for enclosure in contents.enclosures:
        if (room := room - enclosure.size) > 0:
            enclosed.append(_named(enclosure))
    if contents.file and room > 0:
        mailer.send_mail(parcel.address, contents.subject, contents.opening, [_named(contents.file)])
    else:
        text = "\n\n⁂\n\n".join(filter(None, [contents.opening, contents.body]))
        mailer.send_mail(parcel.address, contents.subject, text, enclosed)
    return len(enclosed)


def first_piece(text: str, longest: int) -> str:
    """As much as fits, ending at a paragraph, a line or a word if there is one in its second half."""
    if len(text) <= longest:
        return text
    for gap in ("\n\n", "\n", " ", "。"):
        if (cut := text.rfind(gap, longest // 2, longest)) > 0:
            return text[: cut + len(gap)]
    return text[:longest]
