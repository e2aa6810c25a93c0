"""The kit's encryption. Each step is one call, here and in a browser's WebCrypto.

The cards' secret locks a private key, and each kit is encrypted to the public one. So this machine can make
a newer kit for the same cards, and cannot open any. A recipient's own card works in the same way.
"""

import os
from base64 import b64decode, b64encode

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ..model.kit import Cards
from . import shares

_DER = serialization.Encoding.DER


def encrypt(key: bytes, name: str, content: bytes) -> str:
    """``name`` is authenticated, so that one part cannot be passed off as another."""
    nonce = os.urandom(12)
    return b64encode(nonce + AESGCM(key).encrypt(nonce, content, name.encode())).decode()


def _derived(secret: bytes, purpose: str) -> bytes:
    return HKDF(hashes.SHA256(), 32, None, purpose.encode()).derive(secret)


def letter_key(familys: bytes, recipients: bytes) -> bytes:
    """Neither content key alone says anything about it."""
    return _derived(familys + recipients, "psychopomp kit 2 letter")


def new_cards(count: int, needed: int) -> tuple[Cards, list[str]]:
    """What this machine may keep, and the codes, which it may not."""
    codes = shares.deal(count, needed)
    key = _derived(shares.recover(codes[:needed]), "psychopomp kit 1")
    private = rsa.generate_private_key(65537, 3072)
    public = private.public_key().public_bytes(_DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    unlocked = private.private_bytes(_DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    locked = encrypt(key, "private key", unlocked)
    return Cards(shares.identifier(codes[0]), count, needed, b64encode(public).decode(), locked), codes


def new_content_key(cards: Cards) -> tuple[bytes, dict[str, object]]:
    """A key for one kit or letter, and the lock from which only the cards can take it."""
    public = serialization.load_der_public_key(b64decode(cards.public_key))
    assert isinstance(public, rsa.RSAPublicKey)
    key = AESGCM.generate_key(256)
    oaep = padding.OAEP(padding.MGF1(hashes.SHA256()), hashes.SHA256(), None)
    return key, {
        "identifier": cards.identifier,
        "needed": cards.needed,
        "private_key": cards.locked_key,
        "content_key": b64encode(public.encrypt(key, oaep)).decode(),
    }
