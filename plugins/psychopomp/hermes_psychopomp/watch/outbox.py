"""What happens to a parcel: claimed before each send, then accepted or tried again, without end."""

from collections.abc import Callable

from .. import wording
from ..model.state import DAY, HOUR, Chat, Parcel
from . import codes, passage
from .machine import UNREACHABLE, WORRYING, Watch

_FIRST_RETRY = 30


def claim(watch: Watch, is_ready: Callable[[str], bool] = lambda _: True) -> Parcel | None:
    """The next parcel to send. Store the claim first: finding it later shows that a send was cut short."""
    free = (p for p in watch.state.outbox if not (watch.is_held and p.kind in passage.CARRIED))
    parcel = next((p for p in free if p.due <= watch.state.uptime and is_ready(p.address)), None)
    if parcel:
        if parcel.in_flight:
            parcel.may_have_arrived = True
            watch.note(f"Sending {describe(watch, parcel)} was cut short, so part of it may arrive twice.")
        parcel.in_flight = True
        if parcel.kind in ("book", "letter") and parcel.address not in watch.state.confided:
            watch.state.confided.append(parcel.address)
    return parcel


def reader_of(watch: Watch, parcel: Parcel) -> wording.Reader:
    if parcel.kind in ("letter", "trial") and not parcel.via:
        return watch.to(next((e for e in watch.state.envelopes if e.id == parcel.about), None))
    if parcel.via:
        return watch.to(watch.bearer)
    there = (w for w in watch.witnesses if w.chat and parcel.about and w.chat.address == parcel.address)
    return watch.to(next((w for w in watch.witnesses if w.id == parcel.about), None) or next(there, None))


def opening(watch: Watch, parcel: Parcel) -> str:
    """All that a parcel says, short of a letter's words or the Book's pages."""
    t = reader_of(watch, parcel)
    if parcel.tells_when:
        way_to_stop = wording.way_to_stop(t, watch.hours_to_tell) if parcel.about else ""
        return wording.paragraphs(
            parcel.text, wording.said(wording.when(t, watch.hours_to_tell), way_to_stop)
        )
    if parcel.kind not in ("request", "held"):
        return parcel.text
    code = next(witness.code for witness in watch.witnesses if witness.id == parcel.about)
    assert code
    return wording.with_code(t, parcel.text, codes.confirmation(code))


def describe(watch: Watch, parcel: Parcel) -> str:
    if parcel.kind == "letter":
        return "the letter to " + next((e.to for e in watch.state.envelopes if e.id == parcel.about), "?")
    return "the Book" if parcel.kind == "book" else f"a message to {_reader(watch, parcel.address)}"


def _reader(watch: Watch, address: str) -> str:
    if any(chat.address == address for chat in watch.state.chats):
        return f"your chat {address}"
    return next((w.name for w in watch.witnesses if w.chat and w.chat.address == address), address)


def _chats_at(watch: Watch, address: str) -> list[Chat]:
    chats = (*watch.state.chats, *(witness.chat for witness in watch.witnesses))
    return [chat for chat in chats if chat and chat.address == address]


def _stored(watch: Watch, parcel: Parcel) -> Parcel | None:
    """None when the parcel was called back while it was being sent."""
    return next((stored for stored in watch.state.outbox if stored.id == parcel.id), None)


def progressed(
    watch: Watch, parcel: Parcel, sent: int, *, words_sent: bool = False, files_sent: int = 0
) -> None:
    if stored := _stored(watch, parcel):
        stored.sent, stored.words_sent, stored.files_sent = sent, words_sent, files_sent
        stored.in_flight = stored.may_have_arrived = False
        stored.failures, stored.failing_since, stored.error = 0, None, ""


def delivered(watch: Watch, parcel: Parcel) -> None:
    state, was_wanted = watch.state, _stored(watch, parcel) is not None
    watch.drop(lambda stored: stored.id == parcel.id)
    for chat in _chats_at(watch, parcel.address):
        chat.proved, chat.failure, chat.reached_at = True, "", watch.now
        if chat.test and parcel.kind == "hello":
            chat.test.arrived_at = chat.test.arrived_at or watch.now
    for witness in watch.witnesses:
        witness.has_book |= parcel.kind == "book" and parcel.about == witness.id
    if parcel.kind in ("book", "letter"):
        via = f", by way of {parcel.via}" if parcel.via else ""
        watch.note(f"Carried {describe(watch, parcel)}{via}.")
    for envelope in state.envelopes:
        if parcel.kind == "trial" and envelope.id == parcel.about and envelope.test:
            envelope.test.arrived_at = watch.now
        if parcel.kind == "letter" and envelope.id == parcel.about:
            envelope.carried_at, envelope.carried_via = watch.now, parcel.via
            if not was_wanted:
                text = f"Your letter to {envelope.to} was already on its way, and has been carried."
                watch.tell_owner("notice", text, envelope.id)
    if was_wanted:
        _mark_worried(watch, parcel)
        if parcel.kind == "check_in":
            watch.check_in_accepted()
    watch.advance()


def failed(watch: Watch, parcel: Parcel, error: str, *, may_have_arrived: bool = False) -> None:
    if not (stored := _stored(watch, parcel)):
        return
    uptime = watch.state.uptime
    if may_have_arrived:
        stored.may_have_arrived = True
        watch.note(f"Sending {describe(watch, parcel)} got no answer, so part of it may arrive twice.")
        _mark_worried(watch, parcel)
    stored.in_flight, stored.error = False, error
    stored.due = uptime + min(_FIRST_RETRY * 2 ** min(stored.failures, 10), HOUR)
    stored.failures += 1
    if stored.failing_since is None:
        stored.failing_since = uptime
    for chat in _chats_at(watch, parcel.address):
        chat.failure = error
    failing_for = uptime - stored.failing_since
    if stored.kind in passage.CARRIED and failing_for >= DAY and not watch.is_held:
        _give_up_on_address(watch, stored)
    elif stored.kind == "trial" and failing_for >= DAY:
        watch.state.outbox.remove(stored)
        watch.tell_owner("notice", f"My test did not reach {parcel.address}: {error}.", parcel.about)
    elif stored.kind == "all_clear" and failing_for >= UNREACHABLE and not _chats_at(watch, parcel.address):
        watch.state.outbox.remove(stored)  # It was for a witness who has been removed.


def postponed(watch: Watch, parcel: Parcel, error: str) -> None:
    """The fault is on this side, so it counts for nothing against the recipient's address."""
    if stored := _stored(watch, parcel):
        stored.in_flight, stored.error, stored.due = False, error, watch.state.uptime + _FIRST_RETRY


def _mark_worried(watch: Watch, parcel: Parcel) -> None:
    for witness in watch.witnesses:
        if parcel.kind in WORRYING and witness.id == parcel.about:
            witness.worried = True


def _give_up_on_address(watch: Watch, parcel: Parcel) -> None:
    if parcel.is_copy:
        watch.state.outbox.remove(parcel)
        return
    if parcel.kind == "book" or parcel.via:
        passage.change_bearer(watch, parcel.address)
        return
    envelope = next(envelope for envelope in watch.waiting if envelope.id == parcel.about)
    if envelope.fallback:
        passage.hand_over(watch, envelope, parcel)
    elif not parcel.reported:
        parcel.reported = True
        passage.report_stuck(watch, envelope)
