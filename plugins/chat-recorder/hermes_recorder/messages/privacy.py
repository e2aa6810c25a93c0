"""What stays out of the vault."""

import re
from dataclasses import replace

from .._shared.privacy.markers import CONCEALED, conceal, conceal_typed
from .._shared.privacy.redact import redact
from ..text.model import plain, spans_in
from .model import Message, Words

_PAIRING_CODE = re.compile(r"pairing approve \S+ ([A-HJ-NP-Z2-9]{8})\b", re.IGNORECASE)
_CODE_OR_QUOTE = re.compile(r"^```.*\n(?s:.*?)```|(?P<quote>^>.*(?:\n>.*)*)", re.MULTILINE)


def withheld(message: Message) -> Message:
    """The fact of a message, without its words or its file."""
    return replace(message, text=CONCEALED, attachment=None, formatting=str, quote="", subject="")


def holds_private_words(typed: str) -> bool:
    """Whether this is a command whose arguments are private, as anything that comes with it then is."""
    return conceal_typed(typed) != conceal(typed)


def screened(message: Message) -> Message:
    def screen(text: str) -> str:
        text = conceal(text) if message.is_outbound else conceal_typed(text)
        for code in _PAIRING_CODE.findall(text):
            text = text.replace(code, CONCEALED)
        return text

    attachment = message.attachment
    if attachment and not message.is_outbound and holds_private_words(f"{message.text} …"):
        attachment = None
    elif attachment:
        fields = {name: conceal(value) for name, value in attachment.fields.items()}
        attachment = replace(attachment, name=conceal(attachment.name), fields=fields)
    changes = screen(message.text), attachment, screen(message.quote), screen(message.subject)
    if changes != (message.text, message.attachment, message.quote, message.subject):
        message = replace(
            message, text=changes[0], attachment=attachment, quote=changes[2], subject=changes[3]
        )
    if message.content == message.text:
        return message
    # Formatting can break up a code in the text, or hold one in a link's address.
    words = plain(message.content)
    addresses = (span.value for span in spans_in(message.content))
    is_clear = all(screen(part) == part for part in (words, *addresses))
    return message if is_clear else replace(message, text=screen(words), formatting=str)


def screened_words(words: Words) -> Words:
    return Words(conceal(words.text), conceal_typed(words.ocr), conceal(words.failure))


def reason_for(error: Exception) -> str:
    """Why a file could not be fetched or read, as its section may say it."""
    return redact(str(error)) or type(error).__name__


def quotes_another(message: Message) -> bool:
    """Whether ``answering`` has anything to decide."""
    return bool(message.reply_to and (message.quote or (message.may_hold_quote and has_quote(message.text))))


def answering(message: Message, original: str | None) -> Message:
    """A confidential message is not in the vault, and must not get there by being answered.

    ``original`` is the vault's record of the message that is answered.
    """
    if CONCEALED in original if original else message.may_hold_quote:
        return replace(message, text=without_quotes(message.text), quote="")
    return message


def has_quote(text: str) -> bool:
    return any(found["quote"] for found in _CODE_OR_QUOTE.finditer(text))


def without_quotes(text: str) -> str:
    stand_in = "> (quote of a message that is not in the vault)"
    return _CODE_OR_QUOTE.sub(lambda found: stand_in if found["quote"] else found[0], text)
