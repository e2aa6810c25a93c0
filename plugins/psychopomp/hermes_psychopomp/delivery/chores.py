"""Work that may hang on a network or a drive, and so must not share the watch's thread."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from .._shared.hermes.failures import Outage, describe
from .._shared.hermes.host import start_thread
from ..storage.profile import Profile
from . import heartbeat


class Chore:
    def __init__(self, name: str, work: Callable[[Profile], None]) -> None:
        self._name, self._work = name, work
        self._outage = Outage(logging.getLogger(__name__), f"Psychopomp's {name}")
        self.thread: threading.Thread | None = None

    def start(self, profile: Profile) -> None:
        if not (self.thread and self.thread.is_alive()):
            self.thread = start_thread(partial(self._run, profile), f"psychopomp-{self._name}")

    def _run(self, profile: Profile) -> None:
        try:
            self._work(profile)
        except Exception as error:
            self._outage.began(describe(error))
        else:
            self._outage.ended()


def _refresh_kit(profile: Profile) -> None:
    from ..kit import keeping

    keeping.refresh(profile)


class Chores:
    def __init__(self) -> None:
        self.kit, self.heartbeat = Chore("kit", _refresh_kit), Chore("heartbeat", heartbeat.beat)

    def start(self, profile: Profile, *, is_keeping_watch: bool) -> None:
        if profile.kit_folder:
            self.kit.start(profile)
        if profile.settings.heartbeat_url and is_keeping_watch:
            self.heartbeat.start(profile)
