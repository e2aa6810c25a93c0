"""Knowing the later parts of a letter for what they are, even when a restart falls between two of them."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from .._shared.privacy.markers import SECONDS_TO_ATTACH, WRITING, Part, Sequels
from .._shared.storage.files import write_atomically
from ..messages import Message, privacy

_FILE = "sequels.json"


class LastingSequels:
    """Its file holds the shape of each person's latest private part, and none of its words.

    ``later`` has a job done off the gateway's loop, before the message is acknowledged.
    """

    def __init__(self, data: Path | None, later: Callable[[Callable[[], None]], object]) -> None:
        self._file, self._later = data and data / _FILE, later
        self._sequels = Sequels()
        self._shapes: dict[str, Part] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            saved = json.loads(self._file.read_bytes()) if self._file else {}
            self._shapes = {sender: Part(*fields) for sender, fields in saved.items()}
        self._inherited = dict(self._shapes)

    def screened(self, message: Message) -> Message:
        """Show it each incoming message once, in order."""
        chat, has_file = message.chat, bool(message.attachment)
        sender = f"{chat.address} {message.sender_id}"
        part = Part(chat.platform, message.text, message.time.timestamp(), has_file, message.album)
        # An earlier message is a redelivery, and its command will come again too.
        if (before := self._inherited.pop(sender, None)) and before.at <= part.at:
            self._sequels.follows(sender, before)
        is_sequel, command = self._sequels.follows(sender, part), WRITING.search(part.text)
        if command or is_sequel:
            length = len(part.text.encode("utf-16-le", "surrogatepass")) // 2
            blank = f"/psychopomp {command['verb'] if command else 'write'}".ljust(length)
            self._keep(sender, replace(part, text=blank))
        return privacy.withheld(message) if is_sequel else message

    def _keep(self, sender: str, shape: Part) -> None:
        recent = {who: each for who, each in self._shapes.items() if shape.at - each.at <= SECONDS_TO_ATTACH}
        self._shapes = recent | {sender: shape}
        if file := self._file:
            content = json.dumps({who: astuple(each) for who, each in self._shapes.items()}).encode()
            self._later(lambda: write_atomically(file, content))
