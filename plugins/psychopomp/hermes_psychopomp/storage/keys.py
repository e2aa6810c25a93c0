"""Sealing and opening letters, with HPKE (RFC 9180), and the file that holds the private keys.

The file is named ``.env`` because Hermes's file tools refuse to read that name. It has one key, and
one more for each backup imported from elsewhere.
"""

import base64
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from .._shared.storage.files import write_atomically
from ..model.attachments import Attachment, Upload, safe_name
from ..model.refusal import Refusal
from ..model.state import Envelope, SealingKey
from .files import Files

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
_OF_A_FILE = b"\nfile"
_KEY_LINE = re.compile(rb"PSYCHOPOMP_LETTER_KEY_\w+\s*=\s*([0-9a-f]{64})")


def key_id(private: str) -> str:
    return hashlib.sha256(private.encode()).hexdigest()[:16]


def _binding(envelope: Envelope) -> bytes:
    """A letter opens only for the addressee that it was sealed for."""
    return "\n".join(["psychopomp letter 1", envelope.id, envelope.to, envelope.address]).encode()


def _encrypt(key: SealingKey, content: bytes, binding: bytes) -> bytes:
    return _SUITE.encrypt(content, X25519PublicKey.from_public_bytes(bytes.fromhex(key.public)), binding)


def seal(key: SealingKey, envelope: Envelope, words: str) -> str:
    return base64.b64encode(_encrypt(key, words.encode(), _binding(envelope))).decode()


def seal_file(key: SealingKey, envelope: Envelope, upload: Upload) -> Upload:
    name = (
        upload.name and base64.b64encode(_encrypt(key, upload.name.encode(), _of_a_name(envelope))).decode()
    )
    return Upload(upload.media_type, _encrypt(key, upload.content, _binding(envelope) + _OF_A_FILE), name)


def _of_a_name(envelope: Envelope) -> bytes:
    return f"psychopomp file name 1\n{envelope.id}".encode()


def _damaged(envelope: Envelope) -> Refusal:
    return Refusal(f"The letter to {envelope.to} is damaged. Restore it from a backup.")


class KeyFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / ".env"

    def _content(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def private_keys(self) -> dict[str, str]:
        return {key_id(key.decode()): key.decode() for key in _KEY_LINE.findall(self._content())}

    def add(self, private_keys: Iterable[str]) -> None:
        """Whatever the file already holds stays in it."""
        known = self.private_keys()
        lines = [f"PSYCHOPOMP_LETTER_KEY_{key_id(k)}={k}\n" for k in private_keys if key_id(k) not in known]
        if lines:
            head = self._content() or b"# psychopomp keys, version 1. Without this file no letter opens."
            write_atomically(self.path, head.rstrip() + b"\n" + "".join(lines).encode())

    def create(self) -> SealingKey:
        private = X25519PrivateKey.generate()
        self.add([spelled := private.private_bytes_raw().hex()])
        return SealingKey(key_id(spelled), private.public_key().public_bytes_raw().hex())

    def fault(self, envelopes: Iterable[Envelope]) -> str | None:
        """Why some of these letters could not be opened. It compares fingerprints, and opens none."""
        known = self.private_keys()
        if all(envelope.key in known for envelope in envelopes):
            return None
        return (
            f"THE KEY TO YOUR LETTERS {'HAS CHANGED' if self.path.exists() else 'IS MISSING'} ({self.path}), "
            "so they cannot be delivered. Put that file back, or restore it with `hermes psychopomp import "
            "BACKUP`. If it is lost, withdraw the letters and seal them anew."
        )

    def open(self, envelope: Envelope, sealed: str) -> str:
        try:
            return self._decrypt(envelope, base64.b64decode(sealed), _binding(envelope)).decode()
        except ValueError:
            raise _damaged(envelope) from None

    def open_file(self, envelope: Envelope, attachment: Attachment, files: Files) -> bytes:
        return self._decrypt(envelope, files.read(attachment), _binding(envelope) + _OF_A_FILE)

    def document_name(self, envelope: Envelope, attachment: Attachment) -> str:
        """Nothing for a photo or a voice note."""
        if not attachment.sealed_name:
            return ""
        sealed = base64.b64decode(attachment.sealed_name)
        return safe_name(self._decrypt(envelope, sealed, _of_a_name(envelope)).decode())

    def public_key(self, envelope: Envelope) -> SealingKey:
        """The key that this letter was sealed with, which may have come with a backup."""
        return SealingKey(envelope.key, self._private_key(envelope).public_key().public_bytes_raw().hex())

    def _private_key(self, envelope: Envelope) -> X25519PrivateKey:
        if fault := self.fault([envelope]):
            raise Refusal(fault)
        return X25519PrivateKey.from_private_bytes(bytes.fromhex(self.private_keys()[envelope.key]))

    def _decrypt(self, envelope: Envelope, sealed: bytes, binding: bytes) -> bytes:
        try:
            return _SUITE.decrypt(sealed, self._private_key(envelope), binding)
        except (InvalidTag, ValueError):
            raise _damaged(envelope) from None
