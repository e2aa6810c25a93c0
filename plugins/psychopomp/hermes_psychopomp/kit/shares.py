"""Shamir's secret sharing as BIP 93 (codex32) specifies it, for a secret of 128 bits.

A share is 48 characters: ``ms1``, how many shares are needed, the set's four-character identifier, the
share's index, 26 characters of payload, and a checksum of 13.
"""

import secrets
from collections.abc import Sequence
from functools import reduce
from operator import xor

MOST_NEEDED = 9
INDEXES = "acdefghjklmnpqrtuvwxyz023456789"
_SECRET_INDEX = "s"
_ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_PREFIX = "ms1"
_INDEX_AT, _PAYLOAD = 8, slice(9, 35)
_GENERATORS = (
    0x19DC500CE73FDE210, 0x1BFAE00DEF77FE529, 0x1FBD920FFFE7BEE52, 0x1739640BDEEE3FDAD, 0x07729A039CFC75F5A,
)  # fmt: skip
_FIRST_RESIDUE, _LAST_RESIDUE = 0x23181B3, 0x10CE0795C2FD1E62A


def _values(characters: str) -> list[int]:
    return [_ALPHABET.index(character) for character in characters]


def _random(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def with_checksum(share: str) -> str:
    residue = _FIRST_RESIDUE
    for value in [*_values(share.removeprefix(_PREFIX)), *[0] * 13]:
        overflow, kept = divmod(residue, 1 << 60)
        residue = reduce(
            xor, (g for bit, g in enumerate(_GENERATORS) if overflow >> bit & 1), kept << 5 | value
        )
    return share + "".join(_ALPHABET[(residue ^ _LAST_RESIDUE) >> shift & 31] for shift in range(60, -1, -5))


def _times(left: int, right: int) -> int:
    """In GF(32), modulo x^5 + x^3 + 1."""
    product = 0
    for bit in range(4, -1, -1):
        product = product << 1 ^ (0b101001 if product & 16 else 0) ^ (left if right >> bit & 1 else 0)
    return product


def _over(dividend: int, divisor: int) -> int:
    return next(quotient for quotient in range(32) if _times(quotient, divisor) == dividend)


def interpolate(shares: Sequence[str], index: str) -> str:
    """The share at ``index``, by Lagrange's formula. The header and the checksum come out right too."""
    points, [wanted] = _values("".join(share[_INDEX_AT] for share in shares)), _values(index)
    weights = [
        reduce(_times, (_over(wanted ^ other, point ^ other) for other in points if other != point), 1)
        for point in points
    ]
    columns = zip(*(_values(share.removeprefix(_PREFIX)) for share in shares), strict=True)
    return _PREFIX + "".join(_ALPHABET[reduce(xor, map(_times, weights, column))] for column in columns)


def recover(shares: Sequence[str]) -> bytes:
    payload = interpolate(shares, _SECRET_INDEX)[_PAYLOAD]
    return (reduce(lambda bits, value: bits << 5 | value, _values(payload)) >> 2).to_bytes(16)


def identifier(share: str) -> str:
    return share[4:_INDEX_AT]


def deal(count: int, needed: int) -> list[str]:
    """Shares of a new random secret. Where one is enough, each is the secret itself."""
    name = _random(4)
    if needed == 1:
        return [with_checksum(f"{_PREFIX}0{name}{_SECRET_INDEX}{_random(26)}")] * count
    first = [with_checksum(f"{_PREFIX}{needed}{name}{index}{_random(26)}") for index in INDEXES[:needed]]
    return [*first, *(interpolate(first, index) for index in INDEXES[needed:count])]
