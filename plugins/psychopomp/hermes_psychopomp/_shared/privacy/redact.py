# Generated from shared/runtime/privacy/redact.py by `nox -s vendor`. Do not edit.
"""Removing secrets from text before it is stored, sent or shown to a model.

A safety net: it knows secrets by their shape or their label, and leaves prose such as `token: budget`.
"""

import re

from .labels import without_passwords
from .markers import REDACTED, conceal

_DASHES = "-{5}"
_KEY_BLOCK = rf"{_DASHES} ?BEGIN [A-Z ]{{0,30}}PRIVATE KEY.*?(?:END [A-Z ]{{0,40}}{_DASHES}|\Z)"
# Whatever a failed match may read is bounded, or a long run of prefixes would take quadratic time.
_KNOWN_SHAPES = "|".join(
    (
        r"sk-(?=[\w-]{0,100}[\dA-Z])[\w-]{16,}",
        r"(?:[srp]k|bil)_(?:live|test)_[\w-]{8,}",
        r"(?:gh[pousr]|github_pat|hf|npm|gsk|whsec|shpat|dop_v1|syt)_(?=\w{0,100}[\dA-Z])\w{20,}",
        r"(?:glpat|xox[abeprs]|xapp|pypi|xai|pplx|tvly)-(?=[\w-]{0,100}\d)[\w-]{16,}",
        r"(?:AKIA|ASIA)[A-Z\d]{16}",
        r"AIza[\w-]{30,}",
        r"ya29\.[\w.-]{20,}",
        r"SG\.[\w-]{16,}\.[\w-]{16,}",
        r"AGE-SECRET-KEY-1\w{20,}",
    )
)
_BOT_TOKEN = r"(?<!\d)\d{8,10}:[\w-]{34,}"
_SHAPED = re.compile(rf"{_KEY_BLOCK}|(?<![A-Za-z\d])(?:{_KNOWN_SHAPES})|{_BOT_TOKEN}", re.DOTALL)
_WEB_TOKEN = re.compile(r"(?<![A-Za-z\d])eyJ[\w-]{8,}+(?P<rest>\.[\w-]{8,}+\.[\w-]*)?")

# In each of these the first group stays, and what follows it is the secret.
_PLACED = (
    re.compile(r"(://[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)"),
    re.compile(
        r"(\b(?:Bearer|Authorization:\s*(?:Basic|Token))\s+)(?-i:(?![A-Za-z][a-z-]*\b(?![.=+/~]\S)))[\w.=+/~-]{8,}",
        re.I,
    ),
    re.compile(
        r"([?&#](?:[\w-]{0,30}(?:token|secret|password|signature|credential|api_?key)|key|sig|code|pwd|auth)=)"
        r"[^\s&#]{6,}",
        re.I,
    ),
    re.compile(r"(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]+"),
)
_LABELLED = re.compile(
    r"""(?P<label>pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pin)|secret|token|credentials?
           |(?:api|access|secret|private|license)[ _-]?key)
        (?P<link>["'*]{0,3}[ \t]{0,8}(?:=>|[:=])[ \t]{0,8}|[ ](?:is|was):?[ ]|[ ])
        (?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']{1,202})""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE_VALUE = re.compile(r"""[^\s"']+""")
_PROSE_AFTER_PASSWORD = frozenset(
    {"required", "incorrect", "invalid", "expired", "none", "null", "reset", "the", "a", "see", "ask", "in"}
)
_CARD = re.compile(r"(?<![\w.-])[3-6]\d{3}(?:[ -]?\d){11,12}(?![\w-])")


def redact(text: str) -> str:
    """``text`` without keys, tokens, passwords, card numbers and one-time codes."""
    text = _WEB_TOKEN.sub(lambda token: REDACTED if token["rest"] else token[0], conceal(text))
    text = _SHAPED.sub(REDACTED, text)
    for pattern in _PLACED:
        text = pattern.sub(rf"\1{REDACTED}", text)
    text = without_passwords(_redact_labelled(text))
    return _CARD.sub(lambda card: REDACTED if _passes_luhn(card[0]) else card[0], text)


def _redact_labelled(text: str) -> str:
    kept, copied, position = [], 0, 0
    while match := _LABELLED.search(text, position):
        value = match["value"].rstrip(".,;)}")
        position = match.start("value")  # A harmless value may be the next label: `secret token: …`.
        if _is_secret(match["label"].lower(), match["link"], value):
            if whole := _BARE_VALUE.match(text, position):
                value = whole[0].rstrip(".,;)}")
            kept += [text[copied:position], REDACTED]
            copied = position = position + len(value)
    return "".join([*kept, text[copied:]])


def _is_secret(label: str, link: str, value: str) -> bool:
    bare = value.strip("\"'")
    if not bare or bare.startswith(("[REDACTED", "[confidential")):
        return False
    if label == "pin":
        return bare.isdigit() and 4 <= len(bare) <= 8
    if label == "pwd" and bare.startswith(("/", "~")):
        return False
    is_password = label.startswith(("pass", "pwd"))
    is_assigned = "=" in link or ":" in link
    if is_password and (is_assigned or (bare != value and link != " ")):
        return bare.lower() not in _PROSE_AFTER_PASSWORD
    if link == "=" and len(bare) >= 8:
        return True
    looks_random = bool(re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]|\w[!@#$%^&*+]", bare))
    if is_password:
        return looks_random and len(bare) >= (4 if link != " " else 6)
    return looks_random and len(bare) >= (8 if is_assigned else 16)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
