"""One profile's recorder: which platforms it sees by which means."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Any

from .. import PLUGIN_ID, host, settings
from .._shared.hermes.host import data_dir, is_isolated
from .._shared.settings.parsers import SettingsError
from ..hooks import GatewayHooks
from ..recording.intake import Intake
from ..recording.state import Reporter
from . import connect
from .connection import Connection
from .events import value_of
from .observer import Observer

logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self, source: settings.Source | None = None) -> None:
        self._settings = partial(settings.load, source or settings.new_source())
        self._connections: dict[str, Connection] = {}
        self._capture: dict[str, str] = {}
        """For each platform, a key of ``doctor.CAPTURES``."""
        data = data_dir(PLUGIN_ID)
        self._intake = Intake(self._settings, Reporter(data, self._capture).publish, host.read_words, data)
        self._observer = Observer(self._intake)
        self.hooks = GatewayHooks(self._intake, self._observer, self._connection_to, self._capture)
        if is_isolated():
            logger.warning(
                "Under plugins.isolation: host, chat-recorder sees only what reaches Hermes's hooks. It "
                "cannot tell who is authorised, so it leaves media alone unless process_unauthorized_media "
                "is on."
            )

    def attach(self, native: Any, adapter: Any) -> None:
        platform, loop = value_of(adapter.platform), asyncio.get_running_loop()
        connection = connect(platform, adapter, loop, native)
        self._connect(connection)
        # Beside Hermes's own warm-up, and not in the first voice note.
        self._intake.media.prepare(host.warm_up)
        may_observe = self._may_observe()
        can_recover = may_observe and (connection.has_history or connection.has_queue)
        self._intake.began(
            platform, partial(loop.call_soon_threadsafe, connection.missed) if can_recover else None
        )
        if may_observe:
            self._observer.observe(connection)
            self._capture[platform] = "native" if connection.is_native else "adapter"

    def close(self) -> None:
        self._observer.close()
        self._intake.close()

    def _connection_to(self, platform: str) -> Connection:
        if platform not in self._connections:
            self._connect(Connection(platform))
        return self._connections[platform]

    def _connect(self, connection: Connection) -> None:
        platform, is_first = connection.platform, connection.platform not in self._connections
        self._connections[platform] = connection
        if is_first:
            self._capture[platform] = "isolated" if is_isolated() else "hooks"
            self._intake.resume(platform, lambda fields: self._connections[platform].refetch(fields))

    def _may_observe(self) -> bool:
        # The writer reports a bad setting, and keeps what it is given until the setting is mended.
        with suppress(SettingsError):
            return self._settings().capture == "adapters"
        return True
