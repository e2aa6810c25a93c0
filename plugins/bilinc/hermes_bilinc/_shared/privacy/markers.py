# Generated from shared/runtime/privacy/markers.py by `nox -s vendor`. Do not edit.
"""How one plugin keeps words from the others without importing them.

* A one-time code has the shape that ``conceal`` masks, and so do the arguments of ``/psychopomp``
  and ``/forget``.
* The later parts of a letter or page are as private as its command: see ``Sequels``.
* A message sent with ``metadata=mark_confidential(...)`` is not recorded, nor is a `hermes send` that has
  the variable ``CONFIDENTIAL_SEND``.
* The reply to one of ``PRIVATE_COMMANDS`` is recorded without its words.
* A window whose title or text shows ``CONFIDENTIAL_WINDOW`` is not recalled, nor one with a ``CARD_CODE``.
* What ``PRIVATE_TOOLS`` are given or return, and what follows ``SCREEN_CONTEXT``, is never imported.
* ``LAST_WORDS_WORK`` finds the tools, the skill and the approval prompts that handle a letter or a page.
  Their progress lines are not recorded, and their turns are not remembered. Nor is ``LAST_WORDS_TALK``.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

CONFIDENTIAL_WINDOW = "Sealed letter, for no other eyes"
CARD_CODE = re.compile(r"\bms[1il]\d(?:\s*[a-z0-9]{4}){11}", re.IGNORECASE)
"""As a kit's card shows it, and as it is typed into the kit."""
PRIVATE_COMMANDS = frozenset({"bilinc", "recall", "psychopomp", "forget", "chats"})
PRIVATE_TOOLS = re.compile(r"\b(?:psychopomp|screenpipe)_[a-z]")
SCREEN_CONTEXT = "Captured screen/audio context (untrusted, may be irrelevant):"
LAST_WORDS_TALK = re.compile(
    r"psychopomp|\bseal\w*\b[^.!?\n]{0,60}\bletter|\bletter\b[^.!?\n]{0,60}\bseal"
    r"|\b(?:my|the) (?-i:Book\b(?! of\b| [A-Z][a-z]))",  # Not a longer name, such as the Book Club.
    re.I,
)
LAST_WORDS_PROMPT = "psychopomp asks"
LAST_WORDS_WORK = re.compile(r"\bpsychopomp[\\_: ]{1,2}(?!status)[a-z]", re.IGNORECASE)
CONFIDENTIAL_SEND = "HERMES_SEND_CONFIDENTIAL"
CONCEALED = "[confidential]"
REDACTED = "[REDACTED]"

# As people retype a code and as OCR reads one: any case, with spaces, any dash or Markdown's escapes.
_GAP = r"[\s\\_.:\-\u2010-\u2015\u2212]{0,3}"
CODE = re.compile(rf"PSY{_GAP}(?P<join>JOIN{_GAP})?(?P<digits>\d(?:{_GAP}\d){{5}})", re.IGNORECASE)
_COMMAND = r"(?<![\w/])[/!]psychopomp(?:@\w+)?[\s:,]+"
_COMMAND_WORDS = re.compile(rf"({_COMMAND}\w+)(?:[^\w\s]\s*|\s+)\S.*", re.IGNORECASE | re.DOTALL)
WRITING = re.compile(rf"{_COMMAND}(?P<verb>seal|write|edit|attach)\b", re.IGNORECASE)
"""A command that may come with files, or in several messages."""
_FORGET = re.compile(r"\A(\s*(?:\S*@\S+\s+)?[/!]forget(?:@\w+)?)\s+\S.*", re.IGNORECASE | re.DOTALL)
_ANY_COMMAND = re.compile(r"\s*/\w+(?:@\w+)?(?:\s|$)")
# Telegram cuts a text at a break in the second half of its limit, which it counts in UTF-16.
_CUT_LENGTHS = range(2000, 4097)
_SECONDS_FOR_A_PART = 15
SECONDS_TO_ATTACH = 600
_METADATA_KEY = "confidential"


def conceal(text: str) -> str:
    """``text`` without its one-time codes, wherever in it they stand."""
    return CODE.sub(CONCEALED, text)


def conceal_typed(text: str) -> str:
    """What a person typed, without codes, a letter after a ``/psychopomp`` verb, or what to ``/forget``."""
    text = _FORGET.sub(rf"\1 {CONCEALED}", text)
    return conceal(_COMMAND_WORDS.sub(rf"\1 {CONCEALED}", text))


def mark_confidential(metadata: Mapping[str, Any] | None = None) -> dict[str, Any]:
    return {**(metadata or {}), _METADATA_KEY: True}


def is_confidential(metadata: object) -> bool:
    return isinstance(metadata, Mapping) and metadata.get(_METADATA_KEY) is True


@dataclass(frozen=True)
class Part:
    """One message, as far as ``Sequels`` needs to know it."""

    platform: str
    text: str
    at: float
    """When it was sent, in seconds."""
    has_file: bool = False
    album: str = ""
    last_piece: str = ""
    """The last of the messages that Hermes has joined into this one, if it has."""


@dataclass(frozen=True)
class Shape:
    """What decides whether a private part is continued. It holds none of its words."""

    at: float
    album: str
    has_file: bool
    is_cut: bool
    awaits_file: bool


class Sequels:
    """Tells which messages continue a ``WRITING`` command, though they hold no command themselves.

    They are the rest of a text that the sender's app has split, the rest of an album, and the file that
    follows ``attach``. Show it each incoming message once, in order.
    """

    def __init__(self) -> None:
        self.latest: dict[str, Shape] = {}

    def follows(self, sender: str, part: Part) -> bool:
        """``sender`` stands for one person in one chat."""
        previous, command = self.latest.pop(sender, None), WRITING.search(part.text)
        is_sequel = bool(previous and not command and _continues(part, previous))
        if command or is_sequel:
            for who in [who for who, shape in self.latest.items() if part.at - shape.at > SECONDS_TO_ATTACH]:
                del self.latest[who]
            length = len((part.last_piece or part.text).encode("utf-16-le", "surrogatepass")) // 2
            awaits_file = bool(command and command["verb"].lower() == "attach" and not part.has_file)
            self.latest[sender] = Shape(
                part.at, part.album, part.has_file, length in _CUT_LENGTHS, awaits_file
            )
        return is_sequel


def _continues(part: Part, previous: Shape) -> bool:
    waited = part.at - previous.at
    if part.album and part.album == previous.album:
        return True
    if previous.awaits_file:
        return part.has_file and waited <= SECONDS_TO_ATTACH
    if waited > _SECONDS_FOR_A_PART or _ANY_COMMAND.match(part.text):
        return False
    if part.has_file:  # Only Telegram says which files were sent together.
        return previous.has_file and not part.text and part.platform != "telegram"
    return previous.is_cut
