"""What a witness's words do in each phase, when they are not a code, and what the witness is told."""

from functools import partial
from math import ceil

from .. import wording
from ..model.state import DAY, Witness
from . import codes, holds, passage
from .machine import CALM, CHECK_IN_GAP, CODE_LIFE, PASSED, Watch
from .reading import Reading, read

WAIT = 14 * DAY
_REGULAR = 60 * DAY
_LONGEST_THANKS = 20
_STOPPING = {"stop", "wait", "fine"}


def hear(watch: Watch, witness: Witness, text: str, *, is_admitted: bool) -> tuple[str, bool]:
    """The answer to a private message, and whether the message ends here."""
    phase, reading = watch.state.phase, read(text)
    witness.language = reading.language or witness.language
    t = watch.to(witness)
    if reading.language and phase != "grace" and not watch.is_held_by(witness):
        return _in_their_language(watch, witness), True
    was_awaited, witness.awaited = witness.awaited, False
    question, witness.question = witness.question, ""
    says = question if question and reading.says == "yes" else _said(watch, reading)
    is_regular = is_admitted and _is_regular(watch, witness, was_awaited)
    if phase in PASSED:
        return _after_the_passage(watch, witness, text, reading, is_regular)
    is_asked = witness.worried or phase in ("asking", "grace")
    if says == "fine" and is_asked:
        return _vouch(watch, witness), True
    if phase == "grace":
        return _hold(watch, witness, text, says), True
    if phase == "asking" and says in ("wait", "stop"):
        return _wait(watch, witness), True
    if phase == "asking" and reading.is_bare_code:
        return wording.code_alone(t), True
    meant = reading.asserts & ({"fine", "wait"} if phase == "asking" else {"fine"})
    if is_asked and len(meant) == 1 and not reading.is_question:
        [witness.question] = meant
        return wording.did_you_mean(t, witness.question), not is_admitted
    if is_regular and not was_awaited:
        return "", False
    if phase == "asking":
        return wording.guidance(t), not is_admitted
    if was_awaited and _is_acknowledgement(text, reading):
        return wording.nothing_needed(t), True
    if is_admitted and says:
        return "", False
    witness.expects_word |= phase != "resting"
    return wording.what_will_happen(t, _days_until_asked(watch)), not is_admitted


def _in_their_language(watch: Watch, witness: Witness) -> str:
    """Whatever they were last told may have meant nothing to them, so it is said again."""
    t = watch.to(witness)
    if watch.state.phase in PASSED:
        again = wording.how_it_stands(t, passage.report(watch, t), can_stop=_has_more_to_go(watch))
    elif watch.state.phase == "asking" and witness.code:
        again = wording.with_code(t, watch.request(witness), codes.confirmation(witness.code))
    else:
        again = wording.witness_welcome(t, watch.kit_place)
    return wording.paragraphs(wording.language_changed(t), again)


def _said(watch: Watch, reading: Reading) -> str:
    return reading.says if reading.is_about(watch.name) else ""


def _is_acknowledgement(text: str, reading: Reading) -> bool:
    """The OK that a test asks for, or a thumb. Other short messages may be the worst news."""
    is_a_symbol = bool(text.strip()) and not (reading.length or reading.is_question)
    is_agreeable = bool(reading.asserts & {"ok", "yes", "fine"}) and not reading.is_grave
    return is_a_symbol or (is_agreeable and reading.length <= _LONGEST_THANKS)


def overhear(watch: Watch, witness: Witness, text: str) -> None:
    """In a group, a witness can hold the passage. The question goes to their own chat."""
    says, t = _said(watch, read(text)), watch.to(witness)
    can_stop = watch.state.phase == "grace" or (says in _STOPPING and _has_more_to_go(watch))
    if can_stop and (says in _STOPPING or not watch.is_held_by(witness)):
        holds.hold(watch, witness, text, is_explicit=says in _STOPPING)
        watch.tell(witness, "held", _question(watch, t, wording.paused_to_ask(t)))


def words_were_lost(watch: Watch, witness: Witness) -> None:
    """They wrote, and nobody knows what. It may have been STOP."""
    t = watch.to(witness)
    if watch.state.phase == "grace" or _has_more_to_go(watch):
        holds.hold(watch, witness, "", is_explicit=True)
        lead = wording.paragraphs(wording.may_have_missed(t), wording.stopped_as_asked(t))
        watch.tell(witness, "held", _question(watch, t, lead))
    elif witness.worried:
        watch.tell(witness, "notice", wording.may_have_missed(t))


def _is_regular(watch: Watch, witness: Witness, was_awaited: bool) -> bool:
    """Whether they talk to Hermes in ordinary times, so that most of what they say is not for the watch."""
    is_regular = witness.chatted_at is not None and abs(watch.now - witness.chatted_at) < _REGULAR
    if is_regular or (watch.state.phase in CALM and not was_awaited):
        witness.chatted_at = watch.now
    return is_regular


def _days_until_asked(watch: Watch) -> int | None:
    if watch.state.phase == "resting":
        return None
    whole = watch.silence_days * DAY + wording.CHECK_INS * CHECK_IN_GAP
    return max(ceil((whole - watch.state.silence) / DAY), 1)


def _vouch(watch: Watch, witness: Witness) -> str:
    witness.worried = watch.state.is_in_doubt = False
    watch.stand_down(partial(wording.vouched_for, witness=witness.name))
    watch.note(f"{witness.name} said that you are well.")
    watch.tell_owner("all_clear", wording.vouched(witness.name))
    return wording.glad(watch.to(witness))


def _wait(watch: Watch, witness: Witness) -> str:
    watch.note(f"{witness.name} asked to wait.")
    witness.next_request = witness.waits_until = watch.state.uptime + WAIT
    watch.drop(lambda parcel: parcel.kind == "request" and parcel.about == witness.id)
    for other in watch.witnesses:
        other.knows_of_wait = False
    return wording.waiting(watch.to(witness))


def _hold(watch: Watch, witness: Witness, text: str, says: str) -> str:
    is_new = holds.hold(watch, witness, text, is_explicit=says in _STOPPING)
    t = watch.to(witness)
    assert witness.code
    if says == "wait":
        # They have taken their word back, so the reminder in two weeks brings a new code.
        witness.next_request = watch.state.uptime + WAIT
        witness.code.issued = witness.next_request - CODE_LIFE
    if says in _STOPPING:
        lead = wording.stopped_as_asked(t)
    else:
        lead = wording.paused_to_ask(t) if is_new else wording.still_paused(t)
    question = _question(watch, t, lead, is_owner_alive=says == "fine")
    return wording.with_code(t, question, codes.confirmation(witness.code))


def _question(watch: Watch, t: wording.Reader, lead: str, *, is_owner_alive: bool = False) -> str:
    return wording.paragraphs(
        lead,
        passage.report(watch, t) if watch.state.phase in PASSED else "",
        wording.only_the_owner_calls_it_off(t) if is_owner_alive else wording.hold_question(t),
        wording.may_be_overruled(t) if len(watch.witnesses) > 1 else "",
    )


def _has_more_to_go(watch: Watch) -> bool:
    return watch.state.phase in PASSED and bool(passage.unsent(watch) or watch.state.dated)


def _after_the_passage(
    watch: Watch, witness: Witness, text: str, reading: Reading, is_regular: bool
) -> tuple[str, bool]:
    says, t = _said(watch, reading), watch.to(witness)
    report = passage.report(watch, t)
    # Someone who talks to Hermes of other things must use the word alone, once the first day is over.
    is_loose = not is_regular or watch.is_fresh
    # While things are leaving, "she is not dead, stop" must do. Later, "I can't stop crying" must not.
    heard = reading.mentions if watch.is_fresh else reading.asserts
    wants_to_stop = says in _STOPPING or (is_loose and bool(heard & _STOPPING))
    if (wants_to_stop and _has_more_to_go(watch)) or (watch.is_held_by(witness) and not is_regular):
        return _hold(watch, witness, text, says), True
    if wants_to_stop and reading.is_about(watch.name):
        return wording.too_late(t, report), True
    is_taken = not is_regular or says in ("book", "status")
    if not (is_taken or (reading.is_question and reading.mentions & {"book", "status"})):
        return "", False
    if watch.is_held:
        return wording.paragraphs(wording.paused_by(t, watch.holders_for(t)), report), is_taken
    asks_again = says == "book" or (reading.is_question and not is_regular)
    if "book" in reading.mentions and (asks_again or not witness.has_book):
        return wording.empty_book(t) if watch.state.has_no_book else wording.book_coming(t), is_taken
    return wording.how_it_stands(t, report, can_stop=_has_more_to_go(watch)), is_taken
