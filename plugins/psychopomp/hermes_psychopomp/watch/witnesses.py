"""What a witness's words do in each phase, when they are not a code, and what the witness is told."""

from math import ceil

from . import codes, holds, passage, wording
from .machine import CALM, CHECK_IN_GAP, CODE_LIFE, PASSED, Watch
from .meaning import Meaning, read
from .state import DAY, Witness

WAIT = 14 * DAY
_REGULAR = 60 * DAY
_STOPPING = {"stop", "wait", "fine"}


def hear(watch: Watch, witness: Witness, text: str, *, is_admitted: bool) -> tuple[str, bool]:
    """The answer to a private message, and whether the message ends here."""
    state, meaning = watch.state, read(text)
    was_awaited, witness.awaited = witness.awaited, False
    question, witness.question = witness.question, ""
    says = question if meaning.says == "yes" else meaning.says
    is_regular = is_admitted and _is_regular(watch, witness, was_awaited)
    if (
        says == "fine"
        and state.phase not in PASSED
        and (witness.worried or state.phase in ("asking", "grace"))
    ):
        return _vouch(watch, witness), True
    if state.phase == "grace":
        return _hold(watch, witness, text, says), True
    if state.phase == "asking" and says in ("wait", "stop"):
        return _wait(watch, witness), True
    if state.phase == "asking" and meaning.is_bare_code:
        return wording.CODE_ALONE, True
    if state.phase in PASSED:
        return _after_the_passage(watch, witness, text, meaning, is_regular)
    if state.phase == "asking" or witness.worried:
        meant = meaning.asserts & ({"fine", "wait"} if state.phase == "asking" else {"fine"})
        if len(meant) == 1 and not meaning.is_question:
            [witness.question] = meant
            return wording.did_you_mean(witness.question, watch.owner), not is_admitted
    if is_regular and not was_awaited:
        return "", False
    if state.phase == "asking":
        return wording.guidance(watch.owner), not is_admitted
    if meaning.length <= 2 and was_awaited:
        return wording.nothing_needed(witness.name, watch.owner), True
    if is_admitted and meaning.says:
        return "", False
    return wording.what_will_happen(witness.name, watch.owner, _days_until_asked(watch)), not is_admitted


def overhear(watch: Watch, witness: Witness, text: str) -> None:
    """In a group, a witness can hold the passage. The question goes to their own chat."""
    says = read(text).says
    can_stop = watch.state.phase == "grace" or (says in _STOPPING and _has_more_to_go(watch))
    if can_stop and not watch.is_held_by(witness):
        holds.hold(watch, witness, text, is_explicit=True)
        watch.tell(witness, "held", wording.hold_question(witness.name, watch.owner))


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
    witness.worried = False
    watch.stand_down(wording.vouched_for(witness.name, watch.owner))
    watch.note(f"{witness.name} said that you are well.")
    watch.tell_owner("all_clear", wording.vouched(witness.name))
    return wording.glad(watch.owner)


def _wait(watch: Watch, witness: Witness) -> str:
    watch.note(f"{witness.name} asked to wait.")
    witness.next_request = witness.waits_until = watch.state.uptime + WAIT
    watch.drop(lambda parcel: parcel.kind == "request" and parcel.about == witness.id)
    for other in watch.witnesses:
        other.knows_of_wait = False
    return wording.WAITING


def _hold(watch: Watch, witness: Witness, text: str, says: str) -> str:
    is_new = holds.hold(watch, witness, text, is_explicit=says in _STOPPING)
    assert witness.code
    if says == "wait":
        # They have taken their word back, so the reminder in two weeks brings a new code.
        witness.next_request = watch.state.uptime + WAIT
        witness.code.issued = witness.next_request - CODE_LIFE
    question = wording.hold_question(witness.name, watch.owner, is_new=is_new)
    return wording.with_code(question, codes.confirmation(witness.code))


def _has_more_to_go(watch: Watch) -> bool:
    return watch.state.phase in PASSED and bool(passage.unsent(watch) or watch.state.dated)


def _after_the_passage(
    watch: Watch, witness: Witness, text: str, meaning: Meaning, is_regular: bool
) -> tuple[str, bool]:
    is_loose = not is_regular or (watch.state.phase == "carrying" and watch.is_fresh)
    wants_to_stop = meaning.says in _STOPPING or (is_loose and bool(meaning.asserts & _STOPPING))
    if (wants_to_stop and _has_more_to_go(watch)) or (watch.is_held_by(witness) and not is_regular):
        return f"{passage.report(watch)}\n\n{_hold(watch, witness, text, meaning.says)}", True
    if wants_to_stop:
        return wording.too_late(watch.owner, passage.report(watch)), True
    asks_for_book = meaning.says == "book" or (
        not is_regular and "book" in meaning.mentions and (meaning.is_question or not witness.has_book)
    )
    if is_regular and not (asks_for_book or meaning.says == "status"):
        return "", False
    if watch.is_held:
        return wording.still_held(watch.holders, passage.report(watch)), True
    if asks_for_book:
        return wording.BOOK_COMING, True
    return wording.how_it_stands(witness.name, passage.report(watch), can_stop=_has_more_to_go(watch)), True
