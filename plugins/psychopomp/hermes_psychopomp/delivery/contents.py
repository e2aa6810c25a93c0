"""What a parcel holds as it leaves. This is the only place where a letter is opened for delivery."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .. import wording
from .._shared.platforms.registry import facts
from ..book import html
from ..book.embedding import embedded
from ..model.state import Parcel, platform_of
from ..storage.keys import KeyFile
from ..storage.records import Records
from ..watch import outbox
from ..watch.machine import Watch

_LARGEST_BOOK = 12_000_000
"""Bytes for its photos and voice notes, unless a platform takes little more than that."""


@dataclass(frozen=True)
class Enclosure:
    name: str
    read: Callable[[], str | bytes]
    """It needs no transaction, and raises Refusal if the file is damaged."""
    size: int = 0


@dataclass(frozen=True)
class Contents:
    opening: str
    body: str = ""
    file: tuple[str, str] | Enclosure | None = None
    """A name and content, to send in place of the body where the channel takes files."""
    enclosures: tuple[Enclosure, ...] = ()
    """A letter's files, which follow its words."""
    subject: str = ""


def unpack(watch: Watch, records: Records, keys: KeyFile, parcel: Parcel) -> Contents:
    t = outbox.reader_of(watch, parcel)
    opening, subject = outbox.opening(watch, parcel), wording.mail_subject(t, parcel.kind)
    if parcel.kind == "letter":
        envelope = next(envelope for envelope in watch.waiting if envelope.id == parcel.about)
        words = "" if parcel.files_only else keys.open(envelope, records.sealed(envelope.id))
        enclosures = tuple(
            Enclosure(
                keys.document_name(envelope, file)
                or f"{t('Photo') if file.is_photo else t('Recording')}-{number}{file.suffix}",
                partial(keys.open_file, envelope, file, records.files),
                file.size,
            )
            for number, file in enumerate(envelope.files, 1)
        )
        return Contents(opening, words, None, enclosures, wording.mail_subject(t, "letter", envelope.to))
    if parcel.kind != "book":
        return Contents(opening, subject=subject)
    pages = records.shared_pages()
    if not parcel.is_copy:
        watch.state.has_no_book = not pages
    if not pages:
        return Contents(wording.empty_book(t), subject=wording.mail_subject(t, ""))
    name, files = watch.name, records.files
    budget = min(_LARGEST_BOOK, facts(platform_of(parcel.address)).largest_file * 2 // 3)
    file = Enclosure(
        html.file_name(t, name), lambda: html.render(t, name, pages, embedded(files, pages, budget))
    )
    return Contents(opening, html.as_text(t, pages), file, subject=subject)
