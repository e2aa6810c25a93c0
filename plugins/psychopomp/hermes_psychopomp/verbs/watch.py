"""The verbs about the watch, the owner's chats and the witnesses."""

from ..actions.service import Service
from ..actions.watch import ISOLATED
from ..model.refusal import Refusal
from ..wording import about_grace, listed
from . import printing
from .requests import Reply, Request, Verb

HELP = """\
/psychopomp status: the watch, your witnesses and your envelopes
/psychopomp here: reach me in this chat (forget CHAT undoes it)
/psychopomp invite NAME: choose a witness (remove NAME undoes it)
/psychopomp watch: start keeping watch (rest stops it)
/psychopomp test: send a real message to you (test witnesses: to them)
/psychopomp doctor: what is wrong, and what to do
/psychopomp log: what the watch has done"""


def here(service: Service, request: Request) -> Reply:
    if service.profile.is_isolated:
        raise Refusal(ISOLATED)
    if request.caller.origin == "chat" and not request.is_heard:
        raise Refusal("I cannot listen to this chat myself. Use one that has a bot of this profile's own.")
    service.enrol(request.caller, request.name)
    grace = about_grace(service.profile.settings.grace_hours)
    step = printing.next_step(service.status(), after="here")
    return Reply(f"I will reach you here.\n\n{grace}\n\n{step}".strip())


def _forget(service: Service, address: str) -> str:
    service.forget_chat(address)
    return f"I will no longer write there. {service.status().watch.sentence}"


def _invite(service: Service, name: str) -> Reply:
    invitation = service.invite(name)
    text = "\n\n".join([*invitation.notes, f"Forward this to {invitation.name}:"])
    return Reply(text, is_confidential=True, to_forward=invitation.message)


def _remove(service: Service, name: str) -> str:
    removed = service.remove_witness(name)
    status = service.status()
    done = f"{removed} is no longer a witness. I tell them only if I had asked them about you."
    return "\n".join([f"{done} {status.watch.sentence}", *status.warnings])


def _watch(service: Service, _: str) -> str:
    service.watch()
    status = service.status()
    return "\n".join([status.watch.sentence, *status.warnings, about_grace(status.watch.grace_hours)])


def _rest(service: Service, _: str) -> str:
    service.rest()
    return "The watch is resting. Every code is void, and nothing will be carried."


def _test(service: Service, whom: str) -> str:
    if whom.lower() not in ("", "witness", "witnesses"):
        raise Refusal("Say /psychopomp test for your own chats, or /psychopomp test witnesses")
    tested, status = service.send_test(witnesses=bool(whom)), service.status(thorough=False)
    addresses = listed([w.name for w in status.witnesses if w.address] if whom else tested)
    if not status.has_gateway:
        return f"A test for {addresses} is waiting: no gateway is running to send it."
    return f"A test is on its way to {addresses}. /psychopomp status will say how it went."


VERBS: dict[str, Verb] = {
    "status": (None, lambda service, _: printing.status(service.status(), service.profile.zone)),
    "log": (None, lambda service, _: printing.journal(service.status(), service.profile.zone)),
    "forget": ("CHAT", _forget),
    "invite": ("NAME", _invite),
    "remove": ("NAME", _remove),
    "watch": (None, _watch),
    "rest": ("", _rest),
    "test": ("", _test),
}
