"""What stays out of the vault."""

import re
from dataclasses import replace

from .._shared.confidential import CONCEALED, conceal, conceal_typed
from .._shared.redact import redact
from .model import Message, Words

_PAIRING_CODE = re.compile(r"pairing approve \S+ ([A-HJ-NP-Z2-9]{8})\b", re.IGNORECASE)
_QUOTED_LINES = re.compile(r"^>.*(?:\n>.*)*", re.MULTILINE)


def withheld(message: Message) -> Message:
    """The fact of a message, without its words or its file."""
    return replace(message, text=CONCEALED, attachment=None)


def holds_private_words(typed: str) -> bool:
    """Whether this is a command whose arguments are private, as anything that comes with it then is."""
    return conceal_typed(typed) != conceal(typed)


def screened(message: Message) -> Message:
    text = conceal(message.text) if message.is_outbound else conceal_typed(message.text)
    for code in _PAIRING_CODE.findall(text):
        text = text.replace(code, CONCEALED)
    attachment = message.attachment
    if attachment and not message.is_outbound and holds_private_words(f"{message.text} …"):
        attachment = None
    elif attachment:
        fields = {name: conceal(value) for name, value in attachment.fields.items()}
        attachment = replace(attachment, name=conceal(attachment.name), fields=fields)
    return replace(message, text=text, attachment=attachment)


def screened_words(words: Words) -> Words:
    return Words(conceal(words.text), conceal_typed(words.ocr), conceal(words.failure))


def reason_for(error: Exception) -> str:
    """Why a file could not be fetched or read, as its section may say it."""
    return redact(str(error)) or type(error).__name__


def has_quote(text: str) -> bool:
    return bool(_QUOTED_LINES.search(text))


def without_quotes(text: str) -> str:
    return _QUOTED_LINES.sub("> (quote of a message that is not in the vault)", text)
