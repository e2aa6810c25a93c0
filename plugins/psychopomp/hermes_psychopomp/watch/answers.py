"""What the watch does with a message from someone who is not the owner, and what it answers."""

import re

from .._shared.caller import Caller
from .._shared.confidential import CODE
from . import wording
from .codes import Guess, whole_code
from .machine import Watch
from .people import chat_of, witness_of
from .state import DAY, Guesses, Witness

TRIES_PER_CODE = 5
TRIES_PER_REST = 3 * TRIES_PER_CODE
WAIT = 14 * DAY
_FINE = re.compile(r"(?:(?:[\w'’-]+ ){1,3}(?:is|are) |\w+['’](?:s|re) )?(?:fine|alive)")
_NOT_A_STATEMENT = re.compile(r"\b(?:if|whether|hope|think|maybe|sure|not|no|nobody|nothing|doubt)\b")
_WAIT = re.compile(r"(?:please )?wait(?:,? please)?")
_BARE_DIGITS = re.compile(r"\d{3}[ -]?\d{3}")


def receive(watch: Watch, sender: Caller, text: str, *, is_admitted: bool) -> tuple[str, bool]:
    """The answer, if any, and whether the message ends here. ``is_admitted``: Hermes talks to the sender."""
    witness = witness_of(watch.state, sender)
    if witness and witness.chat:
        witness.chat.heard_at = watch.now
    if guess := whole_code(text):
        return (_join if guess.is_invitation else _confirm)(watch, sender, witness, guess), True
    if CODE.search(text):
        return wording.CODE_ALONE, True
    if not witness or not sender.is_private:
        return "", False
    return _hear_witness(watch, witness, _plain(text), is_admitted)


def may_be_an_answer(text: str) -> bool:
    """Whether a witness could mean this for the watch, whatever its phase."""
    words = _plain(text)
    return any(pattern.fullmatch(words) for pattern in (_FINE, _WAIT, _BARE_DIGITS))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip(' .!*_`"“”')


def _hear_witness(watch: Watch, witness: Witness, words: str, is_admitted: bool) -> tuple[str, bool]:
    phase, was_awaited, witness.awaited = watch.state.phase, witness.awaited, False
    is_concerned = phase != "carried" and (witness.worried or phase in ("asking", "grace", "carrying"))
    if is_concerned and _FINE.fullmatch(words) and not _NOT_A_STATEMENT.search(words):
        return _vouch(watch, witness), True
    if phase in ("asking", "grace") and _WAIT.fullmatch(words):
        return _wait(watch, witness), True
    if phase == "asking" and _BARE_DIGITS.fullmatch(words):
        return wording.CODE_ALONE, True
    if phase == "asking" and (was_awaited or not is_admitted):
        return wording.guidance(watch.owner), not is_admitted
    if is_admitted:
        return "", False
    if phase in ("grace", "carrying", "carried"):
        return wording.ALREADY_CONFIRMED, True
    return wording.nothing_needed(witness.name, watch.owner), True


def _vouch(watch: Watch, witness: Witness) -> str:
    witness.worried = False
    watch.stand_down(f"{witness.name} tells me that {watch.owner} is well")
    watch.note(f"{witness.name} said that you are well.")
    watch.tell_owner("all_clear", wording.vouched(witness.name))
    return wording.glad(watch.owner)


def _wait(watch: Watch, witness: Witness) -> str:
    state = watch.state
    watch.note(f"{witness.name} asked to wait.")
    witness.next_request = state.uptime + WAIT
    watch.drop(lambda parcel: parcel.kind == "request" and parcel.about == witness.id)
    if state.phase == "grace":
        state.phase, state.confirmed_by = "asking", ""
        watch.drop(lambda parcel: parcel.kind == "confirmed")
        watch.tell_owner("confirmed", wording.held(witness.name))
        for other in watch.witnesses:
            other.next_request = witness.next_request
            if other is not witness:
                watch.tell(other, "confirmed", wording.held(witness.name))
    return wording.WAITING


def _confirm(watch: Watch, _: Caller, sender: Witness | None, guess: Guess) -> str:
    state = watch.state
    if sender and state.phase in ("grace", "carrying", "carried"):
        return wording.ALREADY_CONFIRMED
    if sender and state.phase != "asking":
        return wording.NOT_THE_CODE
    guesses = sender.guesses if sender else state.strangers
    if state.uptime < guesses.rest_ends:
        return wording.WITNESS_RESTS if sender else wording.STRANGERS_REST
    holder = next((witness for witness in watch.witnesses if guess.opens(witness.code)), None)
    if holder and state.phase == "asking":
        watch.confirm(holder)
        return wording.thanks(holder.name, watch.owner, watch.grace_hours)
    # A stranger's tries count in every phase, so that the answers show nothing of the owner's state.
    is_exhausted = _count_wrong(watch, guesses, sender.name if sender else "people who are not witnesses")
    if not sender:
        return wording.STRANGERS_REST if is_exhausted else wording.NOT_THE_CODE
    if guesses.wrong % TRIES_PER_CODE:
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
