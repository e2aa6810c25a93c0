"""What the watch does with a message from someone who is not the owner, and what it answers."""

from .. import wording
from .._shared.hermes.caller import Caller
from .._shared.platforms import registry
from .._shared.privacy.markers import CODE
from ..model.state import DAY, Guesses, Witness
from . import allowance, holds, passage, witnesses
from .codes import Guess, whole_code
from .machine import PASSED, Watch
from .meaning import read
from .people import chat_of, is_at, witness_of

TRIES_PER_CODE = 5
TRIES_PER_REST = 3 * TRIES_PER_CODE


def receive(watch: Watch, sender: Caller, text: str, *, is_admitted: bool) -> tuple[str, bool]:
    """The answer, if any, and whether the message ends here. ``is_admitted``: Hermes talks to the sender.

    A voice note or a photo is an empty text.
    """
    state, witness, guess = watch.state, witness_of(watch.state, sender), whole_code(text)
    if sender.is_private:
        _heard_from(watch, sender, witness)
    before = state.phase, len(state.holds)
    answer, is_taken = _respond(watch, sender, witness, text, guess, is_admitted)
    if (state.phase, len(state.holds)) == before:  # Whoever has changed something is always told so.
        has_a_part = bool(witness) or any(is_at(sender, address) for address in state.confided)
        said = allowance.limited(
            watch, sender.identity, text, answer, is_code=bool(guess), has_a_part=has_a_part
        )
    else:
        said = answer
    if witness and said and answer == wording.BOOK_COMING:
        passage.send_copy(watch, witness)
    return said, is_taken


def may_be_an_answer(text: str) -> bool:
    """Whether a witness could mean this for the watch, whatever its phase."""
    meaning = read(text)
    return bool(meaning.says or meaning.is_bare_code)


def _heard_from(watch: Watch, sender: Caller, witness: Witness | None) -> None:
    if witness and (chat := witness.chat):
        chat.heard_at = watch.now
        if chat.test and chat.test.arrived_at and not chat.test.answered_at:
            chat.test.answered_at = watch.now
    # On most platforms, writing to a bot is what lets it write back.
    for parcel in watch.state.outbox:
        if parcel.error and is_at(sender, parcel.address):
            parcel.due = min(parcel.due, watch.state.uptime)


def _respond(
    watch: Watch, sender: Caller, witness: Witness | None, text: str, guess: Guess | None, is_admitted: bool
) -> tuple[str, bool]:
    phase, has_code = watch.state.phase, bool(CODE.search(text))
    if witness and guess and not guess.is_invitation and (phase == "grace" or watch.is_held):
        if guess.opens(witness.code):
            return holds.lift(watch, witness) if watch.is_held else wording.under_way(watch.hours_left), True
        if watch.is_held and (phase != "grace" or watch.is_held_by(witness)):
            return wording.NOT_THE_CODE, True
    if witness and not sender.is_private and (phase == "grace" or not has_code):
        witnesses.overhear(watch, witness, text)
        return "", has_code
    if witness and (phase == "grace" or not has_code or (phase in PASSED and not guess)):
        answer, is_taken = witnesses.hear(watch, witness, text, is_admitted=is_admitted)
        return answer, is_taken or has_code
    if guess:
        return (_join if guess.is_invitation else _confirm)(watch, sender, witness, guess), True
    if has_code:
        return wording.CODE_ALONE, True
    return _hear_other(watch, sender, text, is_admitted) if sender.is_private else ("", False)


def _hear_other(watch: Watch, sender: Caller, text: str, is_admitted: bool) -> tuple[str, bool]:
    """Someone who was sent a letter, or may have been invited. Those whom Hermes admits are told once."""
    state = watch.state
    has_letter = any(
        envelope.carried_at is not None and not envelope.carried_via and is_at(sender, envelope.address)
        for envelope in state.envelopes
    )
    is_anyone_invited = len(watch.witnesses) < len(state.witnesses)
    if has_letter:
        names = [witness.name for witness in watch.witnesses]
        answer = wording.who_this_is(
            watch.owner, names, watch.confirmer_name if state.phase in PASSED else ""
        )
    elif is_anyone_invited and read(text).is_bare_code:
        return wording.WHOLE_INVITATION, True
    elif is_anyone_invited and (not is_admitted or registry.facts(sender.platform).allow_list):
        answer = wording.HOW_TO_JOIN
    else:
        return "", False
    if is_admitted and sender.identity in state.helped:
        return "", False
    if is_admitted:
        state.helped.append(sender.identity)
    # Someone who may have no part still gets Hermes's own answer, such as a pairing code.
    return answer, has_letter and not is_admitted


def _confirm(watch: Watch, _: Caller, sender: Witness | None, guess: Guess) -> str:
    state = watch.state
    if sender and state.phase in PASSED:
        return wording.ALREADY_CONFIRMED
    if sender and state.phase != "asking":
        return wording.NOT_THE_CODE
    if state.uptime < (sender.guesses if sender else state.strangers).rest_ends:
        return wording.WITNESS_RESTS if sender else wording.STRANGERS_REST
    holder = next((witness for witness in watch.witnesses if guess.opens(witness.code)), None)
    if holder and state.phase == "asking":
        hesitant = [w.name for w in watch.witnesses if w is not holder and state.uptime < w.waits_until]
        if hesitant and not holder.knows_of_wait:
            holder.knows_of_wait = True
            return wording.asked_to_wait(holder.name, watch.owner, hesitant)
        watch.confirm(holder)
        return wording.thanks(holder.name, watch.owner, watch.grace_hours)
    if holder and watch.is_held:
        return wording.FROM_YOUR_OWN_CHAT
    if sender:
        return _count_wrong_code(watch, sender)
    # A stranger's tries count in every phase, so that the answers show nothing of the owner's state.
    is_exhausted = _count_wrong(watch, state.strangers, "people who are not witnesses")
    return wording.STRANGERS_REST if is_exhausted else wording.NOT_THE_CODE


def _count_wrong_code(watch: Watch, sender: Witness) -> str:
    is_exhausted = _count_wrong(watch, sender.guesses, sender.name)
    if sender.guesses.wrong % TRIES_PER_CODE:
        return wording.NOT_THE_CODE
    sender.code = watch.new_code()
    watch.tell(sender, "request", wording.new_code(sender.name, watch.owner, is_resting=is_exhausted))
    return wording.NEW_CODE_COMING


def _count_wrong(watch: Watch, guesses: Guesses, who: str) -> bool:
    guesses.wrong += 1
    if guesses.wrong < TRIES_PER_REST:
        return False
    guesses.wrong, guesses.rest_ends = 0, watch.state.uptime + DAY
    watch.note(wording.guesses_rest(who))
    watch.tell_owner("notice", wording.guesses_rest(who), who)
    return True


def _join(watch: Watch, sender: Caller, known: Witness | None, guess: Guess) -> str:
    state = watch.state
    if not sender.is_private:
        return wording.INVITATION_IN_PRIVATE
    if known:
        return wording.ALREADY_A_WITNESS
    invited = [witness for witness in state.witnesses if witness.invitation]
    if witness := next((witness for witness in invited if guess.opens(witness.invitation)), None):
        witness.chat, witness.invitation = chat_of(sender, watch.now), None
        watch.note(f"{witness.name} accepted, from {sender.identity}.")
        watch.tell(witness, "hello", wording.witness_welcome(witness.name, watch.owner))
        watch.tell_owner("notice", wording.witness_joined(witness.name, sender.identity), witness.id)
        return ""
    state.wrong_invitations += bool(invited)
    if invited and state.wrong_invitations >= TRIES_PER_CODE:
        for witness in invited:
            witness.invitation = None
        watch.note(text := wording.invitations_retired([witness.name for witness in invited]))
        watch.tell_owner("notice", text, "invitations")
    return wording.NOT_THE_INVITATION
