"""Who the owner and the witnesses are, and whether they are enough to keep watch with."""

from collections.abc import Iterator

from .. import wording
from .._shared.hermes.caller import Caller, identity
from ..model.refusal import Refusal, folded, pick
from ..model.state import Chat, State, Trial, Witness, new_id
from . import passage
from .machine import CALM, PASSED, Watch

MOST_WITNESSES = 20


def chat_of(caller: Caller, now: float) -> Chat:
    return Chat(f"{caller.platform}:{caller.chat_id}", caller.identity, now)


def witness_of(state: State, caller: Caller) -> Witness | None:
    who = caller.identity
    return next((w for w in state.witnesses if w.chat and respelled(w.chat.identity) == who), None)


def respelled(stored: str) -> str:
    """A stored identity or address, as it is spelled today: WhatsApp may have linked it to a number since."""
    return identity(*stored.partition(":")[::2])


def is_at(caller: Caller, address: str) -> bool:
    """An address may name the chat or the person."""
    return respelled(address) in (caller.identity, identity(caller.platform, caller.chat_id))


def enrol(watch: Watch, caller: Caller, name: str) -> None:
    if caller.origin != "chat" or not caller.is_private:
        raise Refusal("Send /psychopomp here from your phone, in the private chat where I should reach you.")
    state, chat = watch.state, chat_of(caller, watch.now)
    if not any(known.address == chat.address for known in state.chats):
        state.chats.append(chat)
        watch.note(f"You enrolled {chat.address}.")
    state.name, state.nudged_at = state.name or name, state.nudged_at or watch.now
    watch.queue("hello", chat.address, wording.owner_hello())


def forget(watch: Watch, address: str) -> None:
    state = watch.state
    chat = next((chat for chat in state.chats if chat.address.lower() == address.strip().lower()), None)
    if not chat:
        raise Refusal(f"Name one of your chats: {', '.join(c.address for c in state.chats) or 'none yet'}.")
    state.chats.remove(chat)
    watch.drop(lambda parcel: parcel.address == chat.address)
    watch.note(f"You removed the chat {chat.address}.")
    _rest_unless_ready(watch)


def invite(watch: Watch, name: str, language: str) -> Witness:
    """Inviting someone again replaces their invitation."""
    state = watch.state
    witness = next((known for known in state.witnesses if folded(known.name) == folded(name)), None)
    if witness and witness.chat:
        raise Refusal(f"{witness.name} is already your witness. To change their chat, remove them first.")
    if not watch.name:
        raise Refusal(
            "I need your name first, so that your witness knows whose Hermes is writing. Send "
            "/psychopomp set owner_name NAME"
        )
    if not witness:
        if len(state.witnesses) >= MOST_WITNESSES:
            raise Refusal(f"You can have {MOST_WITNESSES} witnesses at most.")
        state.witnesses.append(witness := Witness(new_id(), name))
    witness.invitation, state.wrong_invitations = watch.new_code(), 0
    witness.language = language or witness.language
    witness.invitation_mark, state.helped = new_id(), []
    watch.note(f"You invited {witness.name}.")
    return witness


def remove(watch: Watch, wanted: str) -> Witness:
    witness = pick(watch.state.witnesses, wanted, lambda known: known.name, "witness")
    watch.state.witnesses.remove(witness)
    if witness.chat and watch.state.phase in PASSED:
        passage.change_bearer(watch, witness.chat.address)
    watch.drop(lambda parcel: parcel.about == witness.id)
    witness.expects_word |= witness.worried
    if witness.expects_word:
        watch.tell(witness, "all_clear", wording.all_clear(t := watch.to(witness), wording.released(t)))
    watch.note(f"You removed {witness.name}.")
    _rest_unless_ready(watch)
    return witness


def why_not_to_test(watch: Watch) -> str:
    """A test would tell a witness that all is well, while the watch goes on saying otherwise."""
    if watch.state.phase in CALM:
        return ""
    if watch.state.phase == "carried":
        return "The watch has ended, so your witnesses cannot be tested. Start it again first."
    return (
        "Your witnesses cannot be tested while Hermes is waiting to hear from you. First press “I am here”, "
        "or send Hermes any message."
    )


def test(watch: Watch, *, witnesses: bool) -> list[Chat]:
    """Queue a real message to each of the owner's chats, or the witnesses'."""
    if witnesses and (refusal := why_not_to_test(watch)):
        raise Refusal(refusal)
    chats = [witness.chat for witness in watch.witnesses if witness.chat] if witnesses else watch.state.chats
    if not chats:
        raise Refusal("\n".join(["There is no chat to test yet.", *missing(watch)]))
    if not witnesses:
        watch.tell_owner("hello", f"This is a test. {wording.owner_hello()}")
    for witness in watch.witnesses if witnesses else ():
        watch.tell(witness, "hello", wording.witness_test(watch.to(witness), watch.kit_place))
        witness.awaited = True
    for chat in chats:
        chat.test = Trial()
    return chats


def _rest_unless_ready(watch: Watch) -> None:
    if any(missing(watch)):
        watch.rest()


def missing(watch: Watch) -> Iterator[str]:
    """What stands in the way of keeping watch."""
    state = watch.state
    if not state.chats:
        yield "I don't know where to reach you. Send /psychopomp here from your phone."
    elif not any(chat.proved for chat in state.chats):
        yield "No message of mine has reached your chat yet. With the gateway running, try /psychopomp test"
    if not state.witnesses:
        yield "You have no witness. Choose one with /psychopomp invite NAME"
    elif not watch.witnesses:
        names = wording.listed([witness.name for witness in state.witnesses], "or")
        yield f"No invitation code has reached me from {names}. If they sent it, see /psychopomp doctor"
    elif not any(witness.chat and witness.chat.proved for witness in watch.witnesses):
        yield "No message of mine has reached a witness yet. Try /psychopomp test witnesses"
    if not watch.name and state.chats:
        yield "Your witnesses need to know whose Hermes is writing. Send /psychopomp set owner_name NAME"


def arm(watch: Watch) -> None:
    if problems := list(missing(watch)):
        raise Refusal("\n".join(["I cannot keep watch yet.", *problems]))
    if watch.state.phase == "carried":
        watch.stand_down(wording.started_again)
        watch.note("The watch began again.")
    if watch.state.phase == "resting":
        watch.state.phase = "watching"
        watch.note("The watch began.")
