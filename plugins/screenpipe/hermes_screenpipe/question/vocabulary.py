"""What English words are worth to a search, and what the answer to a question tends to look like."""

import re
from typing import NamedTuple

from .._shared.text.folding import word_set
from .._shared.text.languages import STOP_WORDS
from .text import ENGLISH, pattern

_WORDS = ENGLISH["words"]
FILLER = STOP_WORDS["english"] | word_set(_WORDS["filler"])
HEARD, VAGUE, ACTIONS = (word_set(_WORDS[kind]) for kind in ("heard", "vague", "actions"))
SOURCES = HEARD | word_set(_WORDS["seen"])

CONTROL = rf"\b{pattern('control')}\b"
"""The label of a menu, button or link. It has a capital, but names nothing."""
_LATIN = "".join(map(chr, [*range(0x250), *range(0x1E00, 0x1F00)]))
_CAPITAL, _SMALL = ("".join(filter(case, _LATIN)) for case in (str.isupper, str.islower))
_PROPER_NAME = rf"(?-i:(?<=[{_SMALL},:] )(?!{CONTROL})[{_CAPITAL}][{_SMALL}]+)"
CONCRETE = re.compile(f"{pattern('number')}|{pattern('identifier')}|{_PROPER_NAME}", re.IGNORECASE)
"""A particular fact, as opposed to prose about the subject."""

FIGURE = re.compile(r"(?<![a-z\d])(?!(?:1\d|20)\d\ds?\b)\d|\w_\w|[a-z][A-Z]")
"""A figure or an identifier. A year is neither: articles are full of them."""

ADDRESS = re.compile(pattern("address"))
"""A web address, which a browser often shows without its scheme."""


class Shape(NamedTuple):
    pattern: re.Pattern[str]
    is_required: bool = False
    """Whether a capture without it can hardly be the answer."""


def _shape(kind: str) -> Shape:
    value = _PROPER_NAME if kind == "name" else pattern(kind)
    return Shape(re.compile(value, re.IGNORECASE), kind in ENGLISH["answers"]["required"])


ANY_SHAPE = Shape(CONCRETE)
ANSWER_SHAPES = tuple(
    (re.compile(rf"\b(?:{asking})\b"), _shape(kind)) for asking, kind in ENGLISH["answers"]["kinds"]
)
"""How a question asks, and what its answer then contains. The first that fits counts."""
