"""What English words are worth to a search, and what the answer to a question tends to look like."""

import re
from typing import NamedTuple

from .._shared.words import word_set
from .text import ENGLISH

_WORDS = ENGLISH["words"]
FILLER, HEARD, VAGUE, ACTIONS = (word_set(_WORDS[kind]) for kind in ("filler", "heard", "vague", "actions"))
SOURCES = HEARD | word_set(_WORDS["seen"])
SYNONYMS = tuple(map(word_set, _WORDS["synonyms"]))

_SPELLED = (
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|"
    r"sixty|seventy|eighty|ninety|hundred|thousand|million|half|quarter|dozen)\b"
)
_NUMBER = rf"\d|{_SPELLED}"
_MONEY = (
    rf"(?:{_SPELLED}) (?:{_SPELLED}|a|an|per|each)\b|"
    r"[$£€¥₹]\s?\d|\d\s?(?:[$€]|usd|eur|gbp|kr)|\b(?:quid|pounds|dollars|euros|bucks|grand)\b|\d[.,]\d\d"
)
_MOMENT = (
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|ember|ober)?\b|"
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|"
    r"\d:\d\d|\d ?[ap]m\b|\d[/-]\d\d?[/-]\d|\d(?:st|nd|rd|th)\b|"
    r"\b(?:tomorrow|tonight|noon|o'clock|half past|quarter (?:to|past)|(?:next|this|a) (?:week|month))\b|"
    r"\b(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)\b|"
    rf"\b(?:at|by|until|till|from|around|half) (?:{_NUMBER})"
)
_IDENTIFIER = r"\b(?=[\w-]*\d)[\w-]{4,}|\w[_/]\w|(?-i:[a-z][A-Z])"
CONTROL = (
    r"\b(?:File|Edit|View|Window|Help|Tools|Format|Insert|History|Bookmarks|Settings|Preferences|Options|"
    r"Menu|Home|Back|Forward|Search|Recent|Pinned|Saved|Shared?|New|Open|Close|Save|Print|Export|Download|"
    r"Inbox|Sent|Drafts|Reply|Delete|Archive|Move|Flag|Chat|Comments|Notifications|Profile|Account|"
    r"Sign|Register|Subscribe|Contact|Terms|Privacy|Cookies|Allow|Accept|Cancel|Dismiss|Skip|More|All)\b"
)
"""The label of a menu, button or link. It has a capital, but names nothing."""
_LATIN = "".join(map(chr, [*range(0x250), *range(0x1E00, 0x1F00)]))
_CAPITAL, _SMALL = ("".join(filter(case, _LATIN)) for case in (str.isupper, str.islower))
_PROPER_NAME = rf"(?-i:(?<=[{_SMALL},:] )(?!{CONTROL})[{_CAPITAL}][{_SMALL}]+)"
CONCRETE = re.compile(f"{_NUMBER}|{_IDENTIFIER}|{_PROPER_NAME}", re.IGNORECASE)
"""A particular fact, as opposed to prose about the subject."""

FIGURE = re.compile(r"(?<![a-z\d])(?!(?:1\d|20)\d\ds?\b)\d|\w_\w|[a-z][A-Z]")
"""A figure or an identifier. A year is neither: articles are full of them."""

ADDRESS = re.compile(r"\w\.[a-z]{2,}/")
"""A web address, which a browser often shows without its scheme."""


class Shape(NamedTuple):
    pattern: re.Pattern[str]
    is_required: bool = False
    """Whether a capture without it can hardly be the answer."""


ANY_SHAPE = Shape(CONCRETE)
ANSWER_SHAPES = tuple(
    (
        re.compile(rf"\b(?:{asking})\b"),
        Shape(re.compile(shape, re.IGNORECASE), shape in (_MONEY, _MOMENT, _NUMBER)),
    )
    for asking, shape in (
        ("(?:^|(?<=, ))when(?! i )|what (?:time|day|date)", _MOMENT),
        ("^(?:who|whose|where)", _PROPER_NAME),
        ("(?:what|the) (?:price|cost|fee|quote|rent|deposit|salary)|how much (?:was|were|is)", _MONEY),
        ("date|deadline|expiry", _MOMENT),
        ("link|url", f"https?://|{ADDRESS.pattern}"),
        ("email address", r"\w@\w|\[EMAIL"),
        (
            "how (?:much|many|big|long|far|high|bad|old|wide|heavy|often)|rate|size|total|percent|temp|dose",
            _NUMBER,
        ),
        ("number|reference|ref|code|id|ticket|version|branch|flag", _IDENTIFIER),
        ("why|reason|cause", r"\b(?:because|cause|reason|due to|owing to|since)\b|(?:failed|error):"),
        ("error|exception|warning", r"(?:error|exception|fatal|failed|panic|warning)\w*(?::|\[| \w*\d)"),
        ("who|whose|name|called|where|address", _PROPER_NAME),
    )
)
"""How a question asks, and what its answer then contains. The first that fits counts."""
