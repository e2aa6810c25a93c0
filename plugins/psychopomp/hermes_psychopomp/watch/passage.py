"""After the code: who bears the Book, what is queued for whom, and what has arrived."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from .. import wording
from ..model.state import Envelope, Parcel, Progress, Witness

if TYPE_CHECKING:
    from .machine import Watch

CARRIED = ("book", "letter")


def release(watch: Watch) -> None:
    """Queue what is sealed at this moment. Nothing sealed later joins it."""
    state = watch.state
    state.phase, state.step_began, state.helped = "carrying", state.silence, []
    state.has_no_book = False
    watch.tell(watch.bearer, "book", wording.book(watch.to(watch.bearer)))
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
        watch.note(f"Everything that was due {'and could go ' if kept_back(watch) else ''}has been carried.")
    if not (unsent(watch) or state.dated):
        state.holds = []
        watch.drop(lambda parcel: parcel.kind == "held")


def unsent(watch: Watch) -> list[Parcel]:
    return [parcel for parcel in watch.state.outbox if parcel.kind in CARRIED and not parcel.is_copy]


def kept_back(watch: Watch) -> list[Envelope]:
    """Letters that cannot go: the address seems to be someone else's, and nobody may pass them on."""
    return [envelope for envelope in watch.waiting if not (envelope.usable_address or envelope.fallback)]


def _is_due(watch: Watch, envelope: Envelope) -> bool:
    return envelope.day is None or envelope.day <= watch.today


def _post(watch: Watch, envelope: Envelope) -> None:
    if not (address := envelope.usable_address):
        (hand_over if envelope.fallback else report_stuck)(watch, envelope)
        return
    reader = next((w for w in watch.witnesses if w.chat and w.chat.address == address), None)
    if reader:
        envelope.language = envelope.language or reader.language
    confirmer = "" if reader and reader.id == watch.state.confirmed_by else watch.confirmer_name
    helpers = [] if reader is watch.bearer else [watch.bearer.name]
    watch.queue(
        "letter", address, wording.letter(watch.to(envelope), envelope, confirmer, helpers), envelope.id
    )


def report_stuck(watch: Watch, envelope: Envelope) -> None:
    for witness in watch.witnesses:
        assert witness.chat
        text = wording.letter_stuck(watch.to(witness), envelope.to, has_failed=bool(envelope.usable_address))
        watch.queue("confirmed", witness.chat.address, text, envelope.id)


def hand_over(watch: Watch, envelope: Envelope, instead_of: Parcel | None = None) -> None:
    """Queue a letter for the bearer to pass on: only its files, if its words have reached the recipient."""
    bearer = watch.bearer
    assert bearer.chat
    files_only = bool(
        instead_of and (instead_of.files_only or (instead_of.words_sent and not instead_of.via))
    )
    text = (
        wording.files_to_pass_on(watch.to(bearer), envelope.to)
        if files_only
        else wording.letter_to_pass_on(watch.to(bearer), envelope, has_failed=bool(envelope.usable_address))
    )
    envelope.progress = progress(watch, envelope)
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
            watch.tell(bearer, "book", wording.book_taken_over(watch.to(bearer)))
        elif parcel.address == dead_address and parcel.via:
            hand_over(watch, envelopes[parcel.about], parcel)


def send_copy(watch: Watch, witness: Witness) -> None:
    """The Book for a witness who asks, unless it is on its way to them."""
    assert witness.chat
    queued = next((p for p in watch.state.outbox if p.kind == "book" and p.about == witness.id), None)
    if not queued:
        queued = watch.queue("book", witness.chat.address, wording.book(watch.to(witness)), witness.id)
        queued.is_copy = True


def _progress_of(parcel: Parcel) -> Progress:
    """A piece that is being sent cannot be called back, and a mail is one piece."""
    if parcel.in_flight or parcel.may_have_arrived or parcel.sent > len(parcel.text):
        return "words"
    return "greeting" if parcel.sent else ""


def progress(watch: Watch, envelope: Envelope) -> Progress:
    parcels = (parcel for parcel in unsent(watch) if parcel.about == envelope.id)
    return max([envelope.progress, *map(_progress_of, parcels)], key=get_args(Progress).index)


def report(watch: Watch, t: wording.Reader) -> str:
    """What has arrived. It names no address and no subject."""
    state, on_the_way = watch.state, unsent(watch)
    book = next((_progress_of(parcel) for parcel in on_the_way if parcel.kind == "book"), None)
    lines = [wording.no_book(t) if state.has_no_book else wording.book_stands(t, watch.bearer.name, book)]
    for envelope in state.envelopes:
        is_due = any(parcel.about == envelope.id for parcel in on_the_way)
        if envelope in kept_back(watch):
            lines.append(wording.letter_kept_back(t, envelope.to))
        elif envelope.carried_at is not None or is_due or envelope.id in state.dated:
            day = envelope.day if envelope.id in state.dated else None
            lines.append(wording.letter_stands(t, envelope, progress(watch, envelope), day))
    return "\n".join(f"• {line}" for line in lines)
