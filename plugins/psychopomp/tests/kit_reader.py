"""A second implementation of the kit's format. It follows docs/kit-format.md, and not the plugin."""

import json
import re
from base64 import b64decode
from contextlib import suppress
from itertools import product

from cryptography.exceptions import InvalidTag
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
    return re.search(
        "<code>(.*?)</code>", card if isinstance(card, str) else card.read_text(encoding="utf-8"), re.DOTALL
    )[1]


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


def derive(secret, info):
    return HKDF(hashes.SHA256(), 32, None, info.encode()).derive(secret)


def unlock(lock, codes):
    outer = derive(secret_of(codes), "psychopomp kit 1")
    private = serialization.load_der_private_key(unbox(outer, "private key", lock["private_key"]), None)
    oaep = padding.OAEP(padding.MGF1(hashes.SHA256()), hashes.SHA256(), None)
    return private.decrypt(b64decode(lock["content_key"]), oaep)


def parts_of(kit, codes, own_code=None):
    """Every part that these cards open. Each is tried with each key that they give."""
    elements = dict(
        re.findall(r'<script type="[^"]+" id="([^"]+)">([^<]*)<', kit.read_text(encoding="utf-8"))
    )
    keys = [family := unlock(json.loads(elements["header"]), codes)]
    for letter in json.loads(unbox(family, "part 0", elements["part-0"]))["letters"]:
        if own_code and letter.get("own_card"):
            with suppress(InvalidTag):
                keys.append(
                    derive(family + unlock(letter["own_card"], [own_code]), "psychopomp kit 2 letter")
                )
    parts = {}
    for (name, box), key in product(elements.items(), keys):
        if name.startswith("part-"):
            with suppress(InvalidTag):
                parts[int(name[5:])] = unbox(key, f"part {name[5:]}", box)
    return parts


def readable(kit, codes, own_code=None):
    return b"".join(parts_of(kit, codes, own_code).values())
