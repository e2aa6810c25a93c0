"""The verbs about letters, in a chat or a shell."""

from ..actions.service import Service
from ..model.refusal import Refusal
from .requests import Reply, Verb
from .writing import begin

HELP = """\
/psychopomp seal NAME: WORDS, or seal NAME [in LANGUAGE] [only] via CHANNEL [on DAY]: WORDS
/psychopomp address NAME-OR-ID: invite a recipient to supply their chat (agree NAME-OR-ID accepts one)
/psychopomp attach NAME-OR-ID: add the next photo, voice note or document (heic: read iPhone photos)
/psychopomp withdraw NAME-OR-ID: destroy a sealed letter"""


def _attach(service: Service, wanted: str) -> str:
    """A chat that this profile listens to never gets here: see ``platforms.writings``."""
    raise Refusal("I cannot take a file here. In a terminal, run `hermes psychopomp attach ID --file FILE`.")


def _heic(service: Service, _: str) -> str:
    service.install_decoder_and_tell()
    return "I am installing the decoder for HEIC photos, and will tell you when it is there."


def _agree(service: Service, wanted: str) -> str:
    envelope = service.agree_to_address(wanted)
    return f"Your letter to {envelope.to} has its address. {envelope.route}"


def _address(service: Service, wanted: str) -> Reply:
    to, message = service.invite_recipient(wanted)
    return Reply(
        f"Forward this to {to}. It says nothing of a letter:", is_confidential=True, to_forward=message
    )


def _withdraw(service: Service, wanted: str) -> str:
    held, envelope = service.still_held(wanted), service.withdraw(wanted)
    gone = " It had already been carried." if envelope.carried_at is not None else ""
    return f"Your letter to {envelope.to} is withdrawn.{gone} {held}".strip()


VERBS: dict[str, Verb] = {
    "seal": ("NAME: WORDS", lambda service, words: begin(service, "seal", words)[1]),
    "attach": ("NAME-OR-ID", _attach),
    "heic": (None, _heic),
    "agree": ("NAME-OR-ID", _agree),
    "address": ("NAME-OR-ID", _address),
    "withdraw": ("NAME-OR-ID", _withdraw),
}
