"""The verbs about letters, in a chat or a shell."""

from ..actions.service import Service
from ..kit.status import kit_status
from ..model.refusal import Refusal
from .requests import Reply, Verb
from .writing import begin

HELP = """\
/psychopomp seal NAME: WORDS, or seal NAME [in LANGUAGE] [only] via CHANNEL [on DAY]: WORDS
/psychopomp address NAME-OR-ID: invite a recipient to supply their chat (agree NAME-OR-ID accepts one)
/psychopomp attach NAME-OR-ID: add the next photo or voice note to a letter or a page
/psychopomp withdraw NAME-OR-ID: destroy a sealed letter"""


def _attach(service: Service, wanted: str) -> str:
    """A chat that this profile listens to never gets here: see ``platforms.writings``."""
    raise Refusal("I cannot take a file here. In a terminal, run `hermes psychopomp attach ID --file FILE`.")


def _kit(service: Service, _: str) -> str:
    with service.profile.reading() as (watch, records):
        kit = kit_status(watch.state, records)
    return (
        f"{kit.sentence} A kit is made in a terminal, so that its cards pass through no chat: {kit.command}"
    )


def _agree(service: Service, wanted: str) -> str:
    envelope = service.agree_to_address(wanted)
    return f"Your letter to {envelope.to} has its address. {envelope.route}"


def _address(service: Service, wanted: str) -> Reply:
    to, message = service.invite_recipient(wanted)
    return Reply(
        f"Forward this to {to}. It says nothing of a letter:", is_confidential=True, to_forward=message
    )


def _withdraw(service: Service, wanted: str) -> str:
    envelope = service.withdraw(wanted)
    gone = " It had already been carried." if envelope.carried_at is not None else ""
    return f"Your letter to {envelope.to} is withdrawn.{gone}"


VERBS: dict[str, Verb] = {
    "seal": ("NAME: WORDS", lambda service, words: begin(service, "seal", words)[1]),
    "attach": ("NAME-OR-ID", _attach),
    "kit": ("", _kit),
    "agree": ("NAME-OR-ID", _agree),
    "address": ("NAME-OR-ID", _address),
    "withdraw": ("NAME-OR-ID", _withdraw),
}
