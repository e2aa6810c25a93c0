"""The verbs about letters, in a chat or a shell."""

import re

from ..owner.requests import Verb, headed
from ..owner.service import Service
from ..watch.wording import count
from .actions import Sealed

HELP = """\
/psychopomp seal NAME: WORDS, or seal NAME [only] via CHANNEL: WORDS
/psychopomp withdraw NAME-OR-ID: destroy a sealed letter"""


def receipt(sealed: Sealed, words: str) -> str:
    envelope = sealed.envelope
    length = count(len(words.strip()), "character")
    done = f"Your letter to {envelope.to} is sealed ({length}, id {envelope.id})."
    return "\n".join([f"{done} {envelope.route}", *sealed.warnings])


def _seal(service: Service, words: str) -> str:
    head, letter = headed(words, "seal NAME: WORDS")
    to, only, channel = [*re.split(r"\s(only\s)?via\s", head, maxsplit=1, flags=re.IGNORECASE), "", ""][:3]
    sealed = service.seal(to, letter, channel=channel, fallback=not only)
    return f"{receipt(sealed, letter)}\nYour own message still holds the words. You can delete it."


def _withdraw(service: Service, wanted: str) -> str:
    envelope = service.withdraw(wanted)
    gone = " It had already been carried." if envelope.carried_at is not None else ""
    return f"Your letter to {envelope.to} is withdrawn.{gone}"


VERBS: dict[str, Verb] = {
    "seal": ("NAME: WORDS", _seal),
    "withdraw": ("NAME-OR-ID", _withdraw),
}
