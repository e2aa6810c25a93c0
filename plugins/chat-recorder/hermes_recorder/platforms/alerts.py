"""Telling the owner in a chat that the vault cannot be written to, once, and again when that is over."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from .._shared.hermes import owners
from .._shared.hermes.host import start_thread
from .._shared.hermes.notices import Notices
from .._shared.hermes.protocols import Adapter
from .._shared.privacy.markers import mark_confidential
from .._shared.settings.config import config_value
from .._shared.settings.parsers import SettingsError
from ..recording.writer import Writer
from ..settings import Source, load

_TOLD = "owner-told"
_SECONDS_BETWEEN_TRIES = 60
_OVER = "chat-recorder is writing to the vault again, and the messages that had to wait are in it."


class Alerts:
    def __init__(self, data: Path, source: Source) -> None:
        self._mark, self._source, self._notices = data / _TOLD, source, Notices()
        self._is_told = self._mark.exists()
        self._home_channels: list[str] = []
        self._sending: threading.Thread | None = None
        self._next_try = 0.0

    def attach(self, adapter: Adapter) -> None:
        self._notices.attach(adapter)
        if home := adapter.config.home_channel:
            self._home_channels.append(f"{adapter.platform.value}:{home.chat_id}")
        self._next_try = 0.0

    def update(self, writer: Writer) -> None:
        is_due = self._is_over(writer) if self._is_told else bool(writer.trouble)
        if is_due and time.monotonic() >= self._next_try and not (self._sending and self._sending.is_alive()):
            self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
            self._sending = start_thread(lambda: self._tell(writer), "chat-recorder-alert")

    def _is_over(self, writer: Writer) -> bool:
        """After a start, nothing may yet have been tried against a setting that is still wrong."""
        with suppress(SettingsError):
            load(self._source)
            return not (writer.waiting or writer.outage.reason)
        return False

    def _tell(self, writer: Writer) -> None:
        people = self._owners()
        # Without an owner it goes to Hermes's home channel, where others may read, so it gives no cause.
        cause = f": {writer.trouble.rstrip('.')}" if people else ""
        meanwhile = (
            "Some wait only in memory, so mend this before a restart" if writer.unsaved else "Nothing is lost"
        )
        text = (
            f"chat-recorder cannot write to the vault{cause}. Messages are kept until that is mended. "
            f"{meanwhile}. `hermes chat-recorder status` says more."
        )
        # It is marked, so that it does not join the messages that wait.
        if self._notices.tell(
            people or self._home_channels[:1], _OVER if self._is_told else text, mark_confidential()
        ):
            self._is_told, self._next_try = not self._is_told, 0.0
            with suppress(
                OSError
            ):  # An empty file needs no room, and lets the next start say that it is over.
                self._mark.touch(0o600) if self._is_told else self._mark.unlink()

    def _owners(self) -> list[str]:
        """They are read apart from the other settings, one of which may be what is wrong."""
        with suppress(ValueError, OSError):
            places = (self._source.where, self._source.original_key)
            named = next(filter(None, (config_value(*place.split("."), "owners") for place in places)), ())
            return list(owners.who_owns(owners.identities(named) if named else (), self._source.where)[0])
        return []
