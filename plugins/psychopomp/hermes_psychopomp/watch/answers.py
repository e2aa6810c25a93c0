"""What the watch does with a message from someone who is not the owner, and what it answers."""

from collections.abc import Callable

from .. import wording
from .._shared.hermes.caller import Caller
from .._shared.platforms import registry
from .._shared.privacy.markers import CODE
from ..model.state import DAY, Envelope, Guesses, Witness
from ..wording.languages import Language
from . import allowance, holds, passage, recipients, witnesses
from .codes import Guess, whole_code
from .machine import PASSED, Watch
from .people import chat_of, is_at, witness_of
from .reading import read

TRIES_PER_CODE = 5
TRIES_PER_REST = 3 * TRIES_PER_CODE


def receive(
    watch: Watch, sender: Caller, text: str, *, is_admitted: bool, name: str = ""
) -> tuple[str, bool]:
    """The answer, if any, and whether the message ends here. ``is_admitted``: Hermes talks to the sender.

    A voice note or a photo is an empty text. ``name`` is the sender's, if the platform gives one.
    """
    state, witness, guess = watch.state, witness_of(watch.state, sender), whole_code(text)
    if sender.is_private:
        _heard_from(watch, sender, witness)
    before = state.phase, len(state.holds)
    if sender.is_private and (answer := recipients.hear(watch, sender, text, name)):
        return answer, True
    answer, is_taken = _respond(watch, sender, witness, text, guess, is_admitted)
    t = watch.to(witness or recipients.letter_for(watch, sender))
    if (state.phase, len(state.holds)) == before:  # Whoever has changed something is always told so.
        has_a_part = bool(witness) or any(is_at(sender, address) for address in state.confided)
        said = allowance.limited(
            watch, t, sender.identity, text, answer, is_code=bool(guess), has_a_part=has_a_part
        )
    else:
        said = answer
    if witness and said and answer == wording.book_coming(t):
        passage.send_copy(watch, witness)
    return said, is_taken


def may_be_an_answer(text: str) -> bool:
    """Whether a witness could mean this for the watch, whatever its phase."""
    reading = read(text)
    return bool(reading.says or reading.is_bare_code or reading.language or "ok" in reading.asserts)


def _heard_from(watch: Watch, sender: Caller, witness: Witness | None) -> None:
    if witness and (chat := witness.chat):
        chat.heard_at = watch.now
        watch.note_answer(chat.test)
    # On most platforms, writing to a bot is what lets it write back.
    for parcel in watch.state.outbox:
        if parcel.error and is_at(sender, parcel.address):
            parcel.due = min(parcel.due, watch.state.uptime)


def _respond(
    watch: Watch, sender: Caller, witness: Witness | None, text: str, guess: Guess | None, is_admitted: bool
) -> tuple[str, bool]:
    phase, has_code, t = watch.state.phase, bool(CODE.search(text)), watch.to(witness)
    if witness and guess and not guess.is_invitation and (phase == "grace" or watch.is_held):
        if guess.opens(witness.code):
            return holds.lift(watch, witness) if watch.is_held else wording.thanks(t, watch.hours_left), True
        if watch.is_held and (phase != "grace" or watch.is_held_by(witness)):
            return wording.not_the_code(t), True
    if witness and not sender.is_private and (phase == "grace" or not has_code):
        witnesses.overhear(watch, witness, text)
        return "", has_code
    if witness and (phase == "grace" or not has_code or (phase in PASSED and not guess)):
        answer, is_taken = witnesses.hear(watch, witness, text, is_admitted=is_admitted)
        return answer, is_taken or has_code
    if guess:
        return (_join if guess.is_invitation else _confirm)(watch, sender, witness, guess), True
    if has_code:
        return wording.code_alone(t) if witness else _to_the_invited(watch, wording.code_alone), True
    return _hear_other(watch, sender, text, is_admitted) if sender.is_private else ("", False)


def _to_the_invited(watch: Watch, sentence: Callable[[Language], str]) -> str:
    """A stranger may be any of those who are invited, so they are answered in each one's language."""
    state = watch.state
    invited: list[Witness | Envelope] = [witness for witness in state.witnesses if not witness.chat]
    invited += [envelope for envelope in watch.waiting if envelope.id in state.address_invitations]
    return wording.paragraphs(*dict.fromkeys(map(sentence, [*map(watch.to, invited)] or [watch.to()])))


def _hear_other(watch: Watch, sender: Caller, text: str, is_admitted: bool) -> tuple[str, bool]:
    """Someone who was sent a letter, or may have been invited. Those whom Hermes admits are told once."""
    state, letter = watch.state, recipients.letter_for(watch, sender)
    is_anyone_invited = len(watch.witnesses) < len(state.witnesses) or bool(state.address_invitations)
    if letter:
        letter.language = read(text).language or letter.language
        names = [witness.name for witness in watch.witnesses]
        confirmer = watch.confirmer_name if state.phase in PASSED else ""
        answer = wording.who_this_is(watch.to(letter), names, confirmer)
    elif is_anyone_invited and read(text).is_bare_code:
        return _to_the_invited(watch, wording.whole_invitation), True
    elif is_anyone_invited and (not is_admitted or registry.facts(sender.platform).allow_list):
        answer = _to_the_invited(watch, wording.how_to_join)
    else:
        return "", False
    if is_admitted and sender.identity in state.helped:
        return "", False
    if is_admitted:
        state.helped.append(sender.identity)
    # Someone who may have no part still gets Hermes's own answer, such as a pairing code.
    return answer, bool(letter) and not is_admitted


def _confirm(watch: Watch, _: Caller, sender: Witness | None, guess: Guess) -> str:
    state, t = watch.state, watch.to(sender)
    if sender and state.phase in PASSED:
        return wording.already_confirmed(t)
    if sender and state.phase != "asking":
        return wording.not_the_code(t)
    if state.uptime < (sender.guesses if sender else state.strangers).rest_ends:
        return wording.codes_rest(t) if sender else wording.strangers_rest(t)
    holder = next((witness for witness in watch.witnesses if guess.opens(witness.code)), None)
    if holder and state.phase == "asking":
        hesitant = [w.name for w in watch.witnesses if w is not holder and state.uptime < w.waits_until]
        if hesitant and not holder.knows_of_wait:
            holder.knows_of_wait = True
            return wording.asked_to_wait(watch.to(holder), hesitant)
        watch.confirm(holder)
        return wording.thanks(watch.to(holder), watch.hours_to_tell)
    if holder and watch.is_held:
        return wording.from_your_own_chat(watch.to(holder))
    if sender:
        return _count_wrong_code(watch, sender)
    # A stranger's tries count in every phase, so that the answers show nothing of the owner's state.
    is_exhausted = _count_wrong(watch, state.strangers, "people who are not witnesses")
    return wording.strangers_rest(t) if is_exhausted else wording.not_the_code(t)


def _count_wrong_code(watch: Watch, sender: Witness) -> str:
    is_exhausted, t = _count_wrong(watch, sender.guesses, sender.name), watch.to(sender)
    if sender.guesses.wrong % TRIES_PER_CODE:
        return wording.not_the_code(t)
    sender.code = watch.new_code()
    watch.tell(sender, "request", wording.new_code(t, is_resting=is_exhausted))
    return wording.new_code_coming(t)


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
        return _to_the_invited(watch, wording.invitation_in_private)
    if known:
        return wording.already_a_witness(watch.to(known))
    invited = [witness for witness in state.witnesses if witness.invitation]
    if witness := next((witness for witness in invited if guess.opens(witness.invitation)), None):
        witness.chat, witness.invitation = chat_of(sender, watch.now), None
        watch.note(f"{witness.name} accepted, from {sender.identity}.")
        watch.tell(witness, "hello", wording.witness_welcome(watch.to(witness), watch.kit_place))
        watch.tell_owner("notice", wording.witness_joined(witness.name, sender.identity), witness.id)
        return ""
    answer, names = _to_the_invited(watch, wording.not_the_invitation), [witness.name for witness in invited]
    state.wrong_invitations += bool(invited or state.address_invitations)
    if state.wrong_invitations >= TRIES_PER_CODE:
        names += [envelope.to for envelope in watch.waiting if envelope.id in state.address_invitations]
        for witness in invited:
            witness.invitation = None
        state.address_invitations, state.wrong_invitations = {}, 0
        watch.note(text := wording.invitations_retired(names, "invite" if invited else "address"))
        watch.tell_owner("notice", text, "invitations")
    return answer
