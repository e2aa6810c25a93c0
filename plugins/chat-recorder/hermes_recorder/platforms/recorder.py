"""One profile's recorder: which platforms it sees by which means."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from .. import PLUGIN_ID, host, settings
from .._shared.hermes.host import data_dir, is_isolated
from .._shared.hermes.protocols import Adapter, Client, Undo
from .._shared.platforms import registry
from .._shared.settings.parsers import SettingsError
from ..hooks import GatewayHooks
from ..recording.intake import Intake
from ..recording.state import Reporter
from ..recording.writer import Writer
from . import handover
from .alerts import Alerts
from .connection import Connection, connect, detached
from .observer import Observer
from .outbound import delivered

logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self, source: settings.Source) -> None:
        self._settings = partial(settings.load, source)
        self._connections: dict[str, Connection] = {}
        self._capture: dict[str, str] = {}
        """For each platform, a key of ``doctor.CAPTURES``."""
        self._watching: dict[str, list[Undo]] = {}
        data = data_dir(PLUGIN_ID)
        self._alerts, self._reporter = Alerts(data, source), Reporter(data, self._capture)
        self._intake = Intake(self._settings, self._report, host.read_words, data)
        self._observer = Observer(self._intake)
        self.hooks = GatewayHooks(self._intake, self._observer, self._connection_to, self._capture)
        if is_isolated():
            logger.warning(
                "Under plugins.isolation: host, chat-recorder sees only what reaches Hermes's hooks. It "
                "cannot tell who is authorised, so it leaves media alone unless process_unauthorized_media "
                "is on."
            )

    def attach(self, client: Client, adapter: Adapter) -> None:
        platform, loop = registry.connect(client, adapter, PLUGIN_ID), asyncio.get_running_loop()
        connection = connect(platform, loop)
        self._alerts.attach(adapter)
        self._connect(connection)
        self._stop_watching(platform.name)
        self._watching[platform.name] = connection.watch_timers(self._intake.timers)
        # Beside Hermes's own warm-up, and not in the first voice note.
        self._intake.media.prepare(host.warm_up)
        may_observe = self._may_observe()
        can_recover = may_observe and (platform.has_history or platform.queue_seconds)
        self._intake.gaps.began(
            platform.name,
            partial(loop.call_soon_threadsafe, platform.missed) if can_recover else None,
            was_heard=may_observe and handover.on(connection).is_waiting,
        )
        if may_observe:
            self._observer.observe(connection)
            self._intake.replies.began(platform.name, partial(delivered, connection))
            self._capture[platform.name] = "native" if connection.is_native else "adapter"

    def close(self) -> None:
        self._observer.close()
        self._stop_watching(*self._watching)
        self._intake.close()

    def _stop_watching(self, *platforms: str) -> None:
        for platform in platforms:
            for undo in self._watching.pop(platform, ()):
                undo()

    def _report(self, writer: Writer) -> None:
        self._alerts.update(writer)
        self._reporter.publish(writer)

    def _connection_to(self, platform: str) -> Connection:
        if platform not in self._connections:
            self._connect(detached(platform))
        return self._connections[platform]

    def _connect(self, connection: Connection) -> None:
        platform, is_first = connection.name, connection.name not in self._connections
        self._connections[platform] = connection
        if is_first:
            self._capture[platform] = "isolated" if is_isolated() else "hooks"
            self._intake.files.resume(platform, lambda fields: self._connections[platform].refetch(fields))

    def _may_observe(self) -> bool:
        # The writer reports a bad setting, and keeps what it is given until the setting is mended.
        with suppress(SettingsError):
            return self._settings().capture == "adapters"
        return True
