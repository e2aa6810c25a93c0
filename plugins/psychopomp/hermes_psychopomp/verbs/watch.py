"""The verbs about the watch, the owner's chats and the witnesses."""

import re

from ..actions.service import Service
from ..actions.watch import ISOLATED
from ..model.refusal import Refusal
from ..wording import about_grace, listed
from . import printing
from .requests import Reply, Request, Verb

HELP = """\
/psychopomp status: the watch, your witnesses and your envelopes
/psychopomp here: reach me in this chat (forget CHAT undoes it)
/psychopomp invite NAME [in LANGUAGE]: choose a witness (remove NAME undoes it)
/psychopomp language NAME LANGUAGE: change what a witness or a recipient reads
/psychopomp set NAME VALUE: change a setting (set alone lists them)
/psychopomp watch: start keeping watch (rest stops it)
/psychopomp test: send a real message to you (test witnesses: to them; test NAME: to a letter's address)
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


def _invite(service: Service, words: str) -> Reply:
    named = re.fullmatch(r"(?P<name>.+) in (?P<language>\S+)", words.strip(), re.IGNORECASE)
    is_quoted = words.startswith(('"', "“")) and words.rstrip().endswith(('"', "”"))
    name, language = named.groups() if named and not is_quoted else (words, "")
    invitation = service.invite(name.strip('"“” '), language=language)
    text = "\n\n".join([*invitation.notes, f"Forward this to {invitation.name}:"])
    return Reply(text, is_confidential=True, to_forward=invitation.message)


def _language(service: Service, words: str) -> str:
    if not (named := re.fullmatch(r"(.+?):?(?: in| to)? (\S+)", words.strip())):
        raise Refusal("Say it like this: /psychopomp language Carmen Spanish")
    return "I will write to {} in {}.".format(*service.set_language(*named.groups()))


def _set(service: Service, words: str) -> str:
    if not words:
        return printing.settings(service.status(thorough=False))
    if not (
        given := re.fullmatch(
            r"([a-z_-]+(?: (?:name|days|hours|page)\b)?)(?:\s*[=:]\s*|\s+(?:to )?)(.+)", words.strip(), re.I
        )
    ):
        raise Refusal("Say it like this: /psychopomp set grace_hours 48")
    name, value = service.set(given[1], given[2].strip('"“”'))
    grace = about_grace(value) if name == "grace_hours" and isinstance(value, int) else ""
    return f"{name} is now {printing.spelled_setting(value)}. {grace}".strip()


def _remove(service: Service, name: str) -> str:
    done = service.remove_witness(name)
    status = service.status()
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
        envelope = service.test_address(whom)
        return (
            f"A greeting for {envelope.to} will go to {envelope.address}. I will tell you if it is answered."
        )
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
    "language": ("NAME LANGUAGE", _language),
    "set": ("", _set),
    "remove": ("NAME", _remove),
    "watch": (None, _watch),
    "rest": ("", _rest),
    "test": ("", _test),
}
