# Generated from shared/runtime/confidential.py by `python3 noxfile.py -s vendor`. Do not edit.
"""How one plugin keeps words from the others without importing them.

* A one-time code has the shape that ``conceal`` masks, and so do the arguments of ``/psychopomp``.
* A message sent with ``metadata=mark_confidential(...)`` is not recorded.
* The reply to one of ``PRIVATE_COMMANDS`` is recorded without its words.
* A window whose title or text shows ``CONFIDENTIAL_WINDOW`` is not recalled from the screen.
"""

import re
from collections.abc import Mapping
from typing import Any

CONFIDENTIAL_WINDOW = "Sealed letter, for no other eyes"
PRIVATE_COMMANDS = frozenset({"recall", "psychopomp"})
CONCEALED = "[confidential]"

# As people retype a code and as OCR reads one: any case, with spaces, any dash or Markdown's escapes.
_GAP = r"[\s\\_.:\-\u2010-\u2015\u2212]{0,3}"
CODE = re.compile(rf"PSY{_GAP}(?P<join>JOIN{_GAP})?(?P<digits>\d(?:{_GAP}\d){{5}})", re.IGNORECASE)
_COMMAND_WORDS = re.compile(r"((?<![\w/])[/!]psychopomp(?:@\w+)?\s+\w+)\s+\S.*", re.IGNORECASE | re.DOTALL)
_METADATA_KEY = "confidential"


def conceal(text: str) -> str:
    """``text`` without its one-time codes, wherever in it they stand."""
    return CODE.sub(CONCEALED, text)


def conceal_typed(text: str) -> str:
    """What a person typed, without codes or anything after a ``/psychopomp`` verb: it may be a letter."""
    return conceal(_COMMAND_WORDS.sub(rf"\1 {CONCEALED}", text))


def mark_confidential(metadata: Mapping[str, Any] | None = None) -> dict[str, Any]:
    return {**(metadata or {}), _METADATA_KEY: True}


def is_confidential(metadata: object) -> bool:
    return isinstance(metadata, Mapping) and metadata.get(_METADATA_KEY) is True
