"""A second implementation of the kit's format. It follows docs/kit-format.md, and not the plugin."""

import json
import re
from base64 import b64decode

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
POWERS = [1]
while len(POWERS) < 31:
    POWERS.append(POWERS[-1] * 2 ^ (0b101001 if POWERS[-1] >= 16 else 0))
LOG = {power: exponent for exponent, power in enumerate(POWERS)}


def code_on(card):
    return re.search("<code>(.*?)</code>", card.read_text(encoding="utf-8"), re.DOTALL)[1]


def secret_of(codes):
    shares = [[ALPHABET.index(c) for c in "".join(code.lower().split())[8:35]] for code in codes]
    payload = [0] * 26
    for index, *values in shares:
        weight = sum(LOG[16 ^ other] - LOG[index ^ other] for other, *_ in shares if other != index)
        payload = [p ^ (v and POWERS[(LOG[v] + weight) % 31]) for p, v in zip(payload, values, strict=True)]
    return int("".join(f"{value:05b}" for value in payload)[:128], 2).to_bytes(16)


def unbox(key, name, box):
    raw = b64decode(box)
    return AESGCM(key).decrypt(raw[:12], raw[12:], name.encode())


def parts_of(kit, codes):
    elements = dict(
        re.findall(r'<script type="[^"]+" id="([^"]+)">([^<]*)<', kit.read_text(encoding="utf-8"))
    )
    header = json.loads(elements.pop("header"))
    outer = HKDF(hashes.SHA256(), 32, None, b"psychopomp kit 1").derive(secret_of(codes))
    private = serialization.load_der_private_key(unbox(outer, "private key", header["private_key"]), None)
    oaep = padding.OAEP(padding.MGF1(hashes.SHA256()), hashes.SHA256(), None)
    key = private.decrypt(b64decode(header["content_key"]), oaep)
    return {int(name[5:]): unbox(key, f"part {name[5:]}", box) for name, box in elements.items()}
