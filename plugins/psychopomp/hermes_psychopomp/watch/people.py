"""Who the owner and the witnesses are, and whether they are enough to keep watch with."""

from collections.abc import Iterator

from .._shared.caller import Caller
from ..owner.refusal import Refusal, folded, pick
from . import wording
from .machine import Watch
from .state import Chat, State, Witness, new_id

MOST_WITNESSES = 20


def chat_of(caller: Caller, now: float) -> Chat:
    return Chat(f"{caller.platform}:{caller.chat_id}", caller.identity, now)


def witness_of(state: State, caller: Caller) -> Witness | None:
    return next((w for w in state.witnesses if w.chat and w.chat.identity == caller.identity), None)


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
    chat = next((chat for chat in state.chats if folded(chat.address) == folded(address)), None)
    if not chat:
        raise Refusal(f"Name one of your chats: {', '.join(c.address for c in state.chats) or 'none yet'}.")
    state.chats.remove(chat)
    watch.drop(lambda parcel: parcel.address == chat.address)
    watch.note(f"You removed the chat {chat.address}.")
    _rest_unless_ready(watch)


def invite(watch: Watch, name: str) -> Witness:
    """Inviting someone again replaces their invitation."""
    state = watch.state
    witness = next((known for known in state.witnesses if folded(known.name) == folded(name)), None)
    if witness and witness.chat:
        raise Refusal(f"{witness.name} is already your witness. To change their chat, remove them first.")
    if not witness:
        if len(state.witnesses) >= MOST_WITNESSES:
            raise Refusal(f"You can have {MOST_WITNESSES} witnesses at most.")
        state.witnesses.append(witness := Witness(new_id(), name))
    witness.invitation, state.wrong_invitations = watch.new_code(), 0
    watch.note(f"You invited {witness.name}.")
    return witness


def remove(watch: Watch, wanted: str) -> Witness:
    witness = pick(watch.state.witnesses, wanted, lambda known: known.name, "witness")
    watch.state.witnesses.remove(witness)
    watch.drop(lambda parcel: parcel.about == witness.id)
    watch.note(f"You removed {witness.name}.")
    _rest_unless_ready(watch)
    return witness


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


def arm(watch: Watch) -> None:
    problems = list(missing(watch))
    if not watch.name and watch.state.chats:
        problems.append("Your witnesses need to know whose Hermes is writing. Set `owner_name`.")
    if problems:
        raise Refusal("\n".join(["I cannot keep watch yet.", *problems]))
    if watch.state.phase == "resting":
        watch.state.phase = "watching"
        watch.note("The watch began.")
