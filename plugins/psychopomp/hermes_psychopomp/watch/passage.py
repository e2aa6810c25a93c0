"""After the code: who bears the Book, what is queued for whom, and what has arrived."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import wording
from ..model.state import Envelope, Parcel, Witness

if TYPE_CHECKING:
    from .machine import Watch

CARRIED = ("book", "letter")


def release(watch: Watch) -> None:
    """Queue what is sealed at this moment. Nothing sealed later joins it."""
    state = watch.state
    state.phase, state.step_began, state.helped = "carrying", state.silence, []
    watch.tell(watch.bearer, "book", wording.book(watch.bearer.name, watch.owner))
    for envelope in watch.waiting:
        if _is_due(watch, envelope):
            _post(watch, envelope)
        else:
            state.dated.append(envelope.id)


def carry_on(watch: Watch) -> None:
    """Post the letters whose day has come, and notice when everything else has gone."""
    state, waiting = watch.state, {envelope.id: envelope for envelope in watch.waiting}
    watch.drop(lambda parcel: parcel.kind == "letter" and parcel.about not in waiting)
    dated = [waiting[letter_id] for letter_id in state.dated if letter_id in waiting]
    due = [envelope for envelope in dated if _is_due(watch, envelope)]
    state.dated = [envelope.id for envelope in dated if envelope not in due]
    for envelope in due:
        _post(watch, envelope)
    if state.phase == "carrying" and not unsent(watch):
        state.phase = "carried"
        watch.note("Everything that was due has been carried.")
    if not (unsent(watch) or state.dated):
        state.holds = []
        watch.drop(lambda parcel: parcel.kind == "held")


def unsent(watch: Watch) -> list[Parcel]:
    return [parcel for parcel in watch.state.outbox if parcel.kind in CARRIED and not parcel.is_copy]


def _is_due(watch: Watch, envelope: Envelope) -> bool:
    return envelope.day is None or envelope.day <= watch.today


def _post(watch: Watch, envelope: Envelope) -> None:
    if not envelope.address:
        hand_over(watch, envelope)
        return
    reader = next((w for w in watch.witnesses if w.chat and w.chat.address == envelope.address), None)
    text = wording.letter(
        envelope.to,
        watch.owner,
        "" if reader and reader.id == watch.state.confirmed_by else watch.confirmer_name,
        envelope.subject,
        turn_to="" if reader is watch.bearer else watch.bearer.name,
        day=envelope.day,
        files=len(envelope.files),
    )
    watch.queue("letter", envelope.address, text, envelope.id)


def hand_over(watch: Watch, envelope: Envelope, instead_of: Parcel | None = None) -> None:
    """Queue a letter for the bearer to pass on: only its files, if its words have reached the recipient."""
    bearer = watch.bearer
    assert bearer.chat
    files_only = bool(
        instead_of and (instead_of.files_only or (instead_of.words_sent and not instead_of.via))
    )
    text = (
        wording.files_to_pass_on(bearer.name, watch.owner, envelope.to)
        if files_only
        else wording.letter_to_pass_on(
            bearer.name,
            watch.owner,
            envelope.to,
            envelope.subject,
            has_failed=bool(envelope.address),
            day=envelope.day,
        )
    )
    watch.drop(lambda parcel: parcel is instead_of)
    parcel = watch.queue("letter", bearer.chat.address, text, envelope.id)
    parcel.via, parcel.files_only = bearer.name, files_only


def change_bearer(watch: Watch, dead_address: str) -> None:
    """Give what waits for a dead chat to the next witness in turn, if there is one."""
    chats = [(witness, witness.chat) for witness in watch.witnesses if witness.chat]
    turn = next((number for number, (_, chat) in enumerate(chats) if chat.address == dead_address), 0)
    others = [pair for pair in chats[turn:] + chats[:turn] if pair[1].address != dead_address]
    if not others:
        return
    bearer = next((witness for witness, chat in others if not chat.failure), others[0][0])
    watch.state.bearer = bearer.id
    envelopes = {envelope.id: envelope for envelope in watch.waiting}
    for parcel in unsent(watch):
        if parcel.address == dead_address and parcel.kind == "book":
            watch.state.outbox.remove(parcel)
            watch.tell(bearer, "book", wording.book_taken_over(bearer.name, watch.owner))
        elif parcel.address == dead_address and parcel.via:
            hand_over(watch, envelopes[parcel.about], parcel)


def send_copy(watch: Watch, witness: Witness) -> None:
    """The Book for a witness who asks, unless it is on its way to them."""
    assert witness.chat
    queued = next((p for p in watch.state.outbox if p.kind == "book" and p.about == witness.id), None)
    if not queued:
        queued = watch.queue(
            "book", witness.chat.address, wording.book(witness.name, watch.owner), witness.id
        )
        queued.is_copy = True


def report(watch: Watch) -> str:
    """What has arrived. It names no address and no subject."""
    state, on_the_way = watch.state, unsent(watch)
    is_book_waiting = any(parcel.kind == "book" for parcel in on_the_way)
    lines = [wording.book_stands(watch.bearer.name, has_gone=not is_book_waiting)]
    for envelope in state.envelopes:
        is_due = any(parcel.about == envelope.id for parcel in on_the_way)
        if envelope.carried_at is not None or is_due or envelope.id in state.dated:
            day = envelope.day if envelope.id in state.dated else None
            has_gone = envelope.carried_at is not None
            lines.append(wording.letter_stands(envelope.to, has_gone, envelope.carried_via, day))
    return "\n".join(f"• {line}" for line in lines)
