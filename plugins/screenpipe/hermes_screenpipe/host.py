"""What the plugin takes from one Hermes profile, and what it remembers there between turns."""

import logging
from collections import deque
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from . import PLUGIN_ID
from ._shared.hermes import host
from ._shared.hermes.failures import Outage
from ._shared.settings.parsers import SettingsError
from ._shared.settings.source import SettingsSource
from .recall.sessions import Offers, Sessions
from .server.cache import Cache
from .settings import FIRST_DEVICE, Settings, address, key_variable

if TYPE_CHECKING:
    from ._shared.search.meaning import Meaning
    from .recall.act import Recall
    from .recall.clips import Offer
    from .server.client import Server

PRIVATE_NAMES: dict[str, str] = {}
"""The plugin relies on none of Hermes's private names beyond those of the shared runtime."""


class Profile:
    def __init__(self) -> None:
        self.source = SettingsSource(Settings, PLUGIN_ID, aliases=("recall",), ignored=("api_key",))
        self.cache = Cache(PLUGIN_ID)
        self.sessions = Sessions()
        self.questions: deque[str] = deque(maxlen=8)
        """The latest that were asked. Screenpipe has captured them too, and they answer nothing."""
        self.outage = Outage(logging.getLogger(__name__), "Recall")
        self.clip_offers: Offers[Offer] = Offers()
        self._servers: dict[tuple[str, str, str], Server] = {}

    def recall(self, settings: Settings) -> "Recall":
        # Every turn makes the profile, and only a question needs these.
        from ._shared.text.periods import Clock
        from .recall.act import Recall

        clock = Clock(datetime.now(UTC), host.timezone())
        self.meaning.warm()
        meaning = self.meaning if self.meaning.is_on else None
        return Recall(settings, self.servers(settings), clock, self.cache, tuple(self.questions), meaning)

    def servers(self, settings: Settings) -> tuple["Server", ...]:
        """The one at ``api_url`` first. A device at that same address gives it a name."""
        from .server.client import Server

        try:
            url = address(host.secret("SCREENPIPE_API_URL") or settings.api_url)
        except ValueError as accepts:
            raise SettingsError(f"SCREENPIPE_API_URL must be {accepts}.") from None
        names = {url: FIRST_DEVICE if settings.devices else ""} | {
            place: name for name, place in settings.devices.items()
        }
        common = host.secret("SCREENPIPE_API_KEY") or host.secret("SCREENPIPE_LOCAL_API_KEY")
        wanted = [
            (url, (name and host.secret(key_variable(name))) or common, name) for url, name in names.items()
        ]
        self._servers = {fields: self._servers.get(fields) or Server(*fields) for fields in wanted}
        return tuple(self._servers.values())

    @cached_property
    def meaning(self) -> "Meaning":
        from ._shared.search.meaning import Meaning

        return Meaning(host.hermes_home() / "plugin-data" / PLUGIN_ID)

    def close(self) -> None:
        self.cache.close()
        if "meaning" in vars(self):
            self.meaning.close()
