"""The verbs about letters, in a chat or a shell."""

from ..actions.service import Service
from ..kit.status import kit_status
from ..model.refusal import Refusal
from .requests import Verb
from .writing import begin

HELP = """\
/psychopomp seal NAME: WORDS, or seal NAME [only] via CHANNEL [on DAY]: WORDS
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


def _withdraw(service: Service, wanted: str) -> str:
    envelope = service.withdraw(wanted)
    gone = " It had already been carried." if envelope.carried_at is not None else ""
    return f"Your letter to {envelope.to} is withdrawn.{gone}"


VERBS: dict[str, Verb] = {
    "seal": ("NAME: WORDS", lambda service, words: begin(service, "seal", words)[1]),
    "attach": ("NAME-OR-ID", _attach),
    "kit": ("", _kit),
    "withdraw": ("NAME-OR-ID", _withdraw),
}
