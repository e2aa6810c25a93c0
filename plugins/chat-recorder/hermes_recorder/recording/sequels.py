"""Knowing the later parts of a letter for what they are, even when a restart falls between two of them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from .._shared.privacy.markers import Part, Sequels, Shape
from .._shared.storage.files import write_atomically
from ..messages import Message, privacy

_FILE = "sequels.json"


class _Saved(BaseModel):
    format: Literal[2]
    latest: dict[str, Shape]


class LastingSequels:
    """Its file holds the shape of each person's latest private part, and none of its words.

    ``later`` has a job done off the gateway's loop, before the message is acknowledged.
    """

    def __init__(self, data: Path | None = None, later: Callable[[Callable[[], None]], object] = id) -> None:
        self._file, self._later = data and data / _FILE, later
        self._sequels = Sequels()
        self._inherited: dict[str, Shape] = {}
        with suppress(OSError, ValueError):  # What it holds matters for ten minutes.
            self._inherited = _read(self._file.read_bytes()) if self._file else {}

    def screened(self, message: Message) -> Message:
        """Show it each incoming message once, in order."""
        chat, latest = message.chat, self._sequels.latest
        sender = f"{chat.address} {message.sender_id}"
        part = Part(
            chat.platform, message.text, message.time.timestamp(), bool(message.attachment), message.album
        )
        # An earlier message is a redelivery, and its command will come again too.
        if (before := self._inherited.pop(sender, None)) and before.at <= part.at:
            latest[sender] = before
        is_sequel = self._sequels.follows(sender, part)
        if sender in latest and (file := self._file):
            content = _Saved(format=2, latest=self._inherited | latest).model_dump_json().encode()
            self._later(lambda: write_atomically(file, content))
        return privacy.withheld(message) if is_sequel else message


def _read(content: bytes) -> dict[str, Shape]:
    with suppress(ValueError):
        return _Saved.model_validate_json(content).latest
    sequels = Sequels()  # Format 1 has no number, and holds each part with its words blanked.
    for sender, fields in (
        TypeAdapter(dict[str, tuple[str, str, float, bool, str, str]]).validate_json(content).items()
    ):
        sequels.follows(sender, Part(*fields))
    return sequels.latest
