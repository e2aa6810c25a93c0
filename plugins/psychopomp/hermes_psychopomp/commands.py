"""The verbs that a chat and a shell share."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from . import doctor, printing
from ._shared.caller import Caller
from .ownership import require_owner
from .profile import KEEPER_LOCK
from .refusal import Refusal
from .service import ISOLATED, BookFile, Service
from .watch.rehearsal import Rehearsal
from .watch.wording import count, listed

HELP = """\
/psychopomp status: the watch, your witnesses and your envelopes
/psychopomp here: reach me in this chat (forget CHAT undoes it)
/psychopomp invite NAME: choose a witness (remove NAME undoes it)
/psychopomp rehearse: see the passage in 20 seconds, then confirm CODE
/psychopomp watch: start keeping watch (rest stops it)
/psychopomp test: send a real message to you (test witnesses: to them)
/psychopomp doctor: what is wrong, and what to do
/psychopomp log: what the watch has done
/psychopomp seal NAME: WORDS, or seal NAME [only] via CHANNEL: WORDS
/psychopomp withdraw NAME-OR-ID: destroy a sealed letter
/psychopomp pages: list them (read ID shows one)
/psychopomp write TITLE: WORDS (add ID adds a draft)
/psychopomp edit ID TITLE: WORDS (delete ID removes the page)
/psychopomp keep ID: leave a page out of the shared Book (share ID undoes it)
/psychopomp book: the Book, as one file"""
_HEADED = re.compile(r"(?P<head>[^\n]*?)(?::\s|：|\s*\n)(?P<body>.*)", re.DOTALL)


@dataclass(frozen=True)
class Request:
    caller: Caller
    source: str
    name: str = ""
    is_heard: bool = True
    """Whether this profile listens to the chat that the request came from."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_confidential: bool = False
    is_refusal: bool = False
    to_forward: str = ""
    rehearsal: Rehearsal | None = None
    book: BookFile | None = None

    @property
    def whole(self) -> str:
        return f"{self.text}\n\n{self.to_forward}".strip()


def owner_service(request: Request) -> Service:
    service = Service.active(request.source)
    require_owner(service.profile, request.caller)
    return service


def answer(words: str, request: Request) -> Reply:
    verb, rest = [*words.strip().split(None, 1), "", ""][:2]
    verb = verb.lower() or "status"
    if verb == "help":
        return Reply(HELP)
    try:
        service = owner_service(request)
        if verb == "here":
            return _here(service, request)
        if verb not in _VERBS:
            raise Refusal(f"I don't know that verb. These are the ones I do:\n{HELP}")
        needs, run = _VERBS[verb]
        if needs and not rest:
            raise Refusal(f"Say it like this: /psychopomp {verb} {needs}")
        if needs is None and rest:
            raise Refusal(f"/psychopomp {verb} takes nothing after it, so I have done nothing.")
        reply = run(service, rest)
    except Refusal as refusal:
        return Reply(str(refusal), is_refusal=True)
    return Reply(reply) if isinstance(reply, str) else reply


def _here(service: Service, request: Request) -> Reply:
    if service.profile.is_isolated:
        raise Refusal(ISOLATED)
    if request.caller.origin == "chat" and not request.is_heard:
        raise Refusal("I cannot listen to this chat myself. Use one that has a bot of this profile's own.")
    service.enrol(request.caller, request.name)
    return Reply(f"I will reach you here. {printing.next_step(service.status(), after='here')}")


def _forget(service: Service, address: str) -> str:
    service.forget_chat(address)
    return f"I will no longer write there. {service.status().watch.sentence}"


def _invite(service: Service, name: str) -> Reply:
    invitation = service.invite(name)
    text = "\n\n".join([*invitation.notes, f"Forward this to {invitation.name}:"])
    return Reply(text, is_confidential=True, to_forward=invitation.message)


def _remove(service: Service, name: str) -> str:
    removed = service.remove_witness(name)
    return f"{removed} is no longer a witness, and has not been told. {service.status().watch.sentence}"


def _rehearse(service: Service, _: str) -> Reply:
    rehearsal = service.rehearse()
    return Reply(printing.rehearsal(rehearsal), is_confidential=True, rehearsal=rehearsal)


def _confirm(service: Service, code: str) -> str:
    passage = service.confirm_rehearsal(code)
    return f"{printing.passage(passage)}\n\n{printing.next_step(service.status())}".strip()


def _watch(service: Service, _: str) -> str:
    service.watch()
    status = service.status()
    return "\n".join([status.watch.sentence, *status.warnings])


def _rest(service: Service, _: str) -> str:
    service.rest()
    return "The watch is resting. Every code is void, and nothing will be carried."


def _test(service: Service, whom: str) -> str:
    if whom.lower() not in ("", "witness", "witnesses"):
        raise Refusal("Say /psychopomp test for your own chats, or /psychopomp test witnesses")
    addresses = listed(service.send_test(witnesses=bool(whom)))
    if not service.profile.is_held(KEEPER_LOCK):
        return f"A test for {addresses} is waiting: no gateway is running to send it."
    return f"A test is on its way to {addresses}. If it fails, /psychopomp status will say why."


def _headed(words: str, usage: str) -> tuple[str, str]:
    if not (match := _HEADED.fullmatch(words)):
        raise Refusal(f"Say it like this: /psychopomp {usage}")
    return match["head"], match["body"]


def _seal(service: Service, words: str) -> str:
    head, letter = _headed(words, "seal NAME: WORDS")
    to, only, channel = [*re.split(r"\s(only\s)?via\s", head, maxsplit=1, flags=re.IGNORECASE), "", ""][:3]
    sealed = service.seal(to, letter, channel=channel, fallback=not only)
    return f"{printing.sealed(sealed, letter)}\nYour own message still holds the words. You can delete it."


def _withdraw(service: Service, wanted: str) -> str:
    envelope = service.withdraw(wanted)
    gone = " It had already been carried." if envelope.carried_at is not None else ""
    return f"Your letter to {envelope.to} is withdrawn.{gone}"


def _pages(service: Service, _: str) -> Reply:
    return Reply(printing.pages([*service.pages(), *service.pages(drafts=True)]), is_confidential=True)


def _read(service: Service, page_id: str) -> Reply:
    page = service.page(page_id)
    return Reply(f"{page.heading}\n{page.occasion}\n\n{page.text}", is_confidential=True)


def _write(service: Service, words: str) -> str:
    return f"Page {service.write_page(*_headed(words, 'write TITLE: WORDS')).id} is in your Book."


def _add(service: Service, page_id: str) -> str:
    return f"Page {service.add_draft(page_id).id} is in your Book."


def _edit(service: Service, words: str) -> str:
    head, text = _headed(words, "edit ID TITLE: WORDS")
    page_id, _, title = head.partition(" ")
    return f"Page {service.edit_page(page_id, title=title or None, text=text).id} has been rewritten."


def _delete(service: Service, page_id: str) -> str:
    return f"Page {service.delete_page(page_id).id} is deleted."


def _keep(service: Service, page_id: str) -> str:
    return f"Page {service.edit_page(page_id, kept_back=True).id} is kept back: it is for you alone."


def _share(service: Service, page_id: str) -> str:
    return f"Page {service.edit_page(page_id, kept_back=False).id} will be in the shared Book."


def _book(service: Service, _: str) -> Reply:
    file = service.book()
    text = f"Your Book, as your witness would receive it, has {count(file.pages, 'page')}."
    return Reply(text, is_confidential=True, book=file)


def _doctor(service: Service, _: str) -> Reply:
    text, is_well = doctor.examine(service)
    return Reply(text, is_refusal=not is_well)


# Each verb, what must follow it ("" if that is optional, None if nothing may), and what it does.
_VERBS: dict[str, tuple[str | None, Callable[[Service, str], str | Reply]]] = {
    "status": (None, lambda service, _: printing.status(service.status(), service.profile.zone)),
    "log": (None, lambda service, _: printing.journal(service.status(), service.profile.zone)),
    "doctor": (None, _doctor),
    "forget": ("CHAT", _forget),
    "invite": ("NAME", _invite),
    "remove": ("NAME", _remove),
    "rehearse": (None, _rehearse),
    "confirm": ("CODE", _confirm),
    "watch": (None, _watch),
    "rest": ("", _rest),
    "test": ("", _test),
    "seal": ("NAME: WORDS", _seal),
    "withdraw": ("NAME-OR-ID", _withdraw),
    "pages": (None, _pages),
    "read": ("ID", _read),
    "write": ("TITLE: WORDS", _write),
    "add": ("ID", _add),
    "edit": ("ID TITLE: WORDS", _edit),
    "delete": ("ID", _delete),
    "keep": ("ID", _keep),
    "share": ("ID", _share),
    "book": (None, _book),
}
