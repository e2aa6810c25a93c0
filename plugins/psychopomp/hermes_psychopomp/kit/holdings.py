"""What belongs in a kit as things stand. No page is read and no letter is opened to tell."""

import hashlib
from dataclasses import dataclass

from ..model.kit import Kit
from ..model.state import Envelope
from ..storage.records import Records
from ..watch.machine import Watch


@dataclass(frozen=True)
class Holdings:
    page_ids: list[str]
    letters: list[Envelope]
    marks: frozenset[str]
    """The id of each page and letter. That of a letter under its own card is followed by the card's."""
    languages: list[str]
    """The family's, with Hermes's own first."""
    fingerprint: str


def holdings(watch: Watch, records: Records, kit: Kit) -> Holdings:
    state, page_ids = watch.state, records.shared_page_ids()
    letters = [e for e in state.envelopes if not e.needs_own_card or kit.own_card(e.to)]
    marks = [
        f"{e.id} {card.identifier}" if e.needs_own_card and (card := kit.own_card(e.to)) else e.id
        for e in letters
    ]
    spoken = [watch.language, *(w.language for w in state.witnesses), *(e.language for e in letters)]
    languages = list(dict.fromkeys(filter(None, spoken)))
    versions = [(e.sealed_at, e.language, [file.id for file in e.files]) for e in letters]
    facts = records.book_stamp(shared_only=True), marks, versions, languages, watch.name, kit.cards.identifier
    fingerprint = hashlib.sha256(repr(facts).encode()).hexdigest()
    return Holdings(page_ids, letters, frozenset([*page_ids, *marks]), languages, fingerprint)


def without_a_card(watch: Watch, kit: Kit | None) -> list[str]:
    """The recipients whose letters stay out of the kit until their own card is made."""
    names = (e.to for e in watch.state.envelopes if e.needs_own_card and not (kit and kit.own_card(e.to)))
    return list({name.casefold(): name for name in names}.values())
