"""The /psychopomp command, whose verbs the shell shares."""

from . import doctor, host
from ._shared.doctor import checks
from .actions.service import Service
from .model.refusal import Refusal
from .verbs import book, kit, letters, rehearsal, watch
from .verbs.requests import Reply, Request, Verb

HELP = "\n".join([watch.HELP, rehearsal.HELP, letters.HELP, book.HELP, kit.HELP])


def owner_service(request: Request) -> Service:
    service = host.active_service(request.source)
    host.require_owner(service.profile, request.caller)
    return service


def answer(words: str, request: Request) -> Reply:
    verb, rest = [*words.strip().split(None, 1), "", ""][:2]
    verb = verb.lower() or "status"
    if verb == "help":
        return Reply(HELP)
    try:
        service = owner_service(request)
        if verb == "here":
            return watch.here(service, request)
        if verb == "kit":
            return kit.in_a_chat(service, request, rest)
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


def _doctor(*_: object) -> Reply:
    found = doctor.diagnose()
    return Reply(checks.as_text(found), is_refusal=not checks.is_healthy(found))


_VERBS: dict[str, Verb] = {
    **watch.VERBS,
    **rehearsal.VERBS,
    **letters.VERBS,
    **book.VERBS,
    **kit.VERBS,
    "doctor": (None, _doctor),
}
