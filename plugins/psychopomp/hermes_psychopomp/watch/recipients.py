"""Whether a letter's address is its recipient's, and the ways to find out that say nothing of a letter."""

from .. import wording
from .._shared.hermes.caller import Caller
from .._shared.text.folding import words
from ..model.refusal import Refusal
from ..model.state import Envelope, Trial
from . import codes
from .machine import CALM, Watch
from .people import chat_of, is_at, respelled
from .reading import read


def known_name(watch: Watch, address: str) -> str:
    """Of the owner or a witness."""
    chats = [
        *((chat, watch.owner) for chat in watch.state.chats),
        *((w.chat, w.name) for w in watch.witnesses),
    ]
    wanted = respelled(address)
    return next((name for c, name in chats if c and wanted in map(respelled, (c.address, c.identity))), "")


def judge(envelope: Envelope, name: str) -> None:
    """One name must hold all of the other's words, since a family shares its surname."""
    meant, found = set(words(envelope.to)), set(words(name))
    envelope.name_there = name
    envelope.check = "right" if meant and found and (meant <= found or found <= meant) else "disputed"


def whose(envelope: Envelope) -> str:
    if envelope.check == "disputed":
        return (
            f"⚠ {envelope.destination} belongs to “{envelope.name_there}”, so I will not use it for "
            f"{envelope.to} until you agree: /psychopomp agree {envelope.id}"
        )
    return f"{envelope.destination} belongs to “{envelope.name_there}”." if envelope.name_there else ""


def to_look_up(watch: Watch) -> list[Envelope]:
    """Only while the owner is there to agree."""
    if watch.state.phase not in CALM:
        return []
    return [e for e in watch.waiting if e.address and e.check == "unchecked" and not e.witness]


def looked_up(watch: Watch, address: str, name: str) -> None:
    """What the platform said, which only a gateway can ask."""
    for envelope in to_look_up(watch):
        if envelope.address == address:
            envelope.check = "untried"
            if name:
                judge(envelope, name)
                watch.tell_owner(
                    "notice", f"About your letter to {envelope.to}: {whose(envelope)}", envelope.id
                )


def agree(watch: Watch, envelope: Envelope) -> None:
    if not envelope.destination:
        raise Refusal(f"Your letter to {envelope.to} has no address to agree to.")
    envelope.check = "right"
    watch.note(text := f"You agreed that {envelope.destination} reaches {envelope.to}.")
    watch.drop(lambda parcel: parcel.kind == "notice" and parcel.about == envelope.id)
    watch.tell_owner("notice", text, envelope.id)


def test(watch: Watch, envelope: Envelope) -> None:
    if not envelope.usable_address:
        raise Refusal(whose(envelope) or f"Your letter to {envelope.to} has no address to test.")
    envelope.test = Trial()
    watch.queue("trial", envelope.destination, wording.address_test(watch.to(envelope)), envelope.id)


def invite(watch: Watch, envelope: Envelope) -> str:
    """A message for the owner to forward."""
    state = watch.state
    code = state.address_invitations[envelope.id] = watch.new_code()
    state.wrong_invitations, state.helped = 0, []
    return wording.address_invitation(watch.to(envelope), [*state.accounts.values()], codes.invitation(code))


def hear(watch: Watch, sender: Caller, text: str, name: str) -> str:
    """The thanks for an invitation's code or for the answer to a test, if the message is either."""
    state, guess = watch.state, codes.whole_code(text)
    for envelope in watch.waiting:
        if guess and guess.is_invitation and guess.opens(state.address_invitations.get(envelope.id)):
            del state.address_invitations[envelope.id]
            envelope.supplied_address, envelope.witness = chat_of(sender, watch.now).address, ""
            envelope.check, envelope.name_there, envelope.test = "right", "", None
            if name := name or known_name(watch, envelope.destination):
                judge(envelope, name)
            news = f"The invitation for {envelope.to} was accepted from {envelope.destination}."
        elif state.phase in CALM and envelope.is_being_tested and is_at(sender, envelope.destination):
            reading = read(text)
            if reading.is_doubtful or reading.is_question or not reading.asserts & {"ok", "yes"}:
                continue
            watch.note_answer(envelope.test)
            envelope.check, news = "right", f"{envelope.to} has answered my test at {envelope.destination}."
        else:
            continue
        watch.note(news)
        watch.tell_owner("notice", f"{news} {whose(envelope)}".strip(), envelope.id)
        return wording.nothing_needed(watch.to(envelope))
    return ""


def letter_for(watch: Watch, sender: Caller) -> Envelope | None:
    """One that has been sent to them."""
    sent = (e for e in watch.state.envelopes if e.carried_at is not None and not e.carried_via)
    return next((envelope for envelope in sent if is_at(sender, envelope.destination)), None)
