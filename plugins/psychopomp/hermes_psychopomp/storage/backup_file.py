"""A backup on disk: JSON whose parts are all encrypted under a passphrase.

The first part is the archive with the private keys, and each other one is a stored file. A part has a line to
itself, so that neither writing nor reading holds ten years of photos in memory.
"""

import base64
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from pydantic import BaseModel, Field, TypeAdapter

from ..model.refusal import Refusal
from .archive import Archive

FORMAT = "psychopomp-backup"
_PARTS_BEGIN = b', "parts": ['
LARGEST_TEXT = 50_000_000
"""Of JSON that is read whole: a file, or one part of a backup."""
_MOST_VALUES = 1_000_000
_VALUE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{]|[^\s"\[\]{},:]++', re.DOTALL)


@dataclass
class Contents:
    archive: Archive
    private_keys: list[Annotated[str, Field(pattern="^[0-9a-f]{64}$")]]


CONTENTS = TypeAdapter(Contents)


class Header(BaseModel):
    format: Literal["psychopomp-backup"]
    version: Literal[1]
    salt: str
    parts: list[str] = []


def parsed(content: bytes) -> object:
    """Refuse JSON before it is parsed if it would take too much memory: ``{}`` takes 30 times its size."""
    try:
        text = content.decode(json.detect_encoding(content), "surrogatepass")
        if next(islice(_VALUE.finditer(text), _MOST_VALUES, None), None):
            raise Refusal(f"holds too much: the limit is {_MOST_VALUES:,} JSON values")
        return json.loads(text)
    except RecursionError:
        raise Refusal("is nested too deeply") from None
    except ValueError:
        raise Refusal("is not whole JSON") from None


def cipher(passphrase: str, salt: str) -> Fernet:
    spelled = unicodedata.normalize("NFKC", passphrase.strip()).encode()
    return Fernet(base64.urlsafe_b64encode(Scrypt(salt.encode(), 32, n=2**17, r=8, p=1).derive(spelled)))


def encrypted(parts: Iterable[bytes], passphrase: str) -> Iterator[bytes]:
    fernet = cipher(passphrase, salt := os.urandom(16).hex())
    yield json.dumps({"format": FORMAT, "version": 1, "salt": salt}).encode()[:-1] + _PARTS_BEGIN
    for number, part in enumerate(parts):
        yield b'%s\n"%s"' % (b"," if number else b"", fernet.encrypt(part))
    yield b"\n]}\n"


def as_written(path: Path) -> tuple[bytes, Iterator[str]] | None:
    """A backup's header and its parts, unless the file is laid out in some other way than ours."""

    def parts() -> Iterator[str]:
        longest = LARGEST_TEXT * 4 // 3 + 1000
        with path.open(encoding="ascii", errors="replace") as file:
            for line in iter(partial(file.readline, longest), ""):
                if len(line) == longest:
                    raise Refusal(
                        f"{path} has a part that is too large: the limit is {LARGEST_TEXT // 10**6} MB."
                    )
                if line.startswith('"'):
                    yield line.strip('",\n')

    with path.open("rb") as file:
        first = file.readline(1000).rstrip()
    return (first + b"]}", parts()) if first.endswith(_PARTS_BEGIN) else None
