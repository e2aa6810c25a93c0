"""One profile's recorder: which platforms it sees by which means."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from . import settings
from ._shared.host import is_isolated
from ._shared.settings import SettingsError
from .archive import Archive
from .events import value_of
from .hooks import Hooks
from .link import Link
from .matrix import MatrixLink
from .observer import Observer
from .status import Reporter
from .telegram import TelegramLink

logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self) -> None:
        self._links: dict[str, Link] = {}
        self._capture: dict[str, str] = {}
        """For each platform, a key of ``status.CAPTURES``."""
        self._archive = Archive(settings.load, Reporter(self._capture).publish)
        self._observer = Observer(self._archive)
        self.hooks = Hooks(self._archive, self._observer, self._link_to, self._capture)
        if is_isolated():
            logger.warning(
                "Under plugins.isolation: host, chat-recorder sees only what reaches Hermes's hooks. It "
                "cannot tell who is authorised, so it leaves media alone unless process_unauthorized_media "
                "is on."
            )

    def attach(self, native: Any, adapter: Any) -> None:
        platform, loop = value_of(adapter.platform), asyncio.get_running_loop()
        link = Link(platform, adapter, loop)
        if platform == "telegram" and native:
            link = TelegramLink(platform, adapter, loop, native)
        elif platform == "matrix" and native:
            link = MatrixLink(platform, adapter, loop, native)
        self._connect(link)
        self._archive.media.warm_up()  # Beside Hermes's own warm-up, and not in the first voice note.
        if _may_observe():
            self._observer.observe(link)
            self._capture[platform] = "adapter" if type(link) is Link else "native"

    def close(self) -> None:
        self._observer.close()
        self._archive.close()

    def _link_to(self, platform: str) -> Link:
        if platform not in self._links:
            self._connect(Link(platform))
        return self._links[platform]

    def _connect(self, link: Link) -> None:
        if link.platform not in self._links:
            self._capture[link.platform] = "isolated" if is_isolated() else "hooks"
            self._archive.resume(link.platform, link.refetch)
        self._links[link.platform] = link


def _may_observe() -> bool:
    # The writer reports a bad setting, and keeps what it is given until the setting is mended.
    with suppress(SettingsError):
        return settings.load().capture == "adapters"
    return True
