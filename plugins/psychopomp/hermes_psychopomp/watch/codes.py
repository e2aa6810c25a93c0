"""One-time codes: making them, and recognising one that stands alone."""

import hashlib
import hmac
from dataclasses import dataclass

from .._shared.privacy.markers import CODE
from ..model.state import Code

# What a phone or a chat app may put round a code. A question mark or a quotation changes its meaning.
_TRIM = " \t\r\n\u00a0\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2068\u2069\u2060\ufeff`*_.!。"


@dataclass(frozen=True)
class Guess:
    digits: str
    is_invitation: bool = False

    def opens(self, code: Code | None) -> bool:
        return code is not None and hmac.compare_digest(self.digits, _digits(code))


def _digits(code: Code) -> str:
    return str(100_000 + int.from_bytes(hashlib.sha256(code.seed.encode()).digest()) % 900_000)


def confirmation(code: Code) -> str:
    return f"PSY-{_digits(code)}"


def invitation(code: Code) -> str:
    return f"PSY-JOIN-{_digits(code)}"


def whole_code(message: str) -> Guess | None:
    """The code, if the message is that and nothing else."""
    if not (match := CODE.fullmatch(message.strip(_TRIM))):
        return None
    return Guess("".join(str(int(c)) for c in match["digits"] if c.isdecimal()), bool(match["join"]))
