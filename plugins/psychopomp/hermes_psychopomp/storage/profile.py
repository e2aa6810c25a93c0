"""One profile's data, settings and clock: what every command, and the gateway, works on."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from pathlib import Path
from typing import Protocol

from .._shared.storage.files import locked
from ..watch.machine import Watch
from . import signs
from .keys import KeyFile
from .records import Records
from .store import Store

KEEPER_LOCK = "keeper.lock"


class Preferences(Protocol):
    """The settings, as far as the subjects need them."""

    @property
    def owner_name(self) -> str: ...
    @property
    def silence_days(self) -> int: ...
    @property
    def grace_hours(self) -> int: ...
    @property
    def weekly_page(self) -> bool: ...
    @property
    def owners(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Profile:
    folder: Path
    settings: Preferences
    clock: Callable[[], float] = time.time
    zone: tzinfo | None = None
    is_isolated: bool = False

    @property
    def store(self) -> Store:
        return Store(self.folder)

    @property
    def keys(self) -> KeyFile:
        return KeyFile(self.folder)

    def platforms(self) -> frozenset[str]:
        """Those that Hermes is set up for, connected or not. It is empty where that is not known."""
        return frozenset()

    def forget_drafts(self, letter: str) -> list[str]:
        """Take a sealed letter out of the chats where it was drafted. Returns what to tell the owner."""
        return []

    def day_of(self, at: float) -> date:
        return datetime.fromtimestamp(at, self.zone).date()

    def is_held(self, lock_name: str) -> bool:
        """Whether a running process holds one of the folder's locks."""
        if not (self.folder / lock_name).exists():
            return False
        try:
            with locked(self.folder / lock_name, timeout=0):
                return False
        except TimeoutError:
            return True

    @contextmanager
    def reading(self) -> Iterator[tuple[Watch, Records]]:
        with self.store.reading() as records:
            yield self._watch(records), records

    @contextmanager
    def writing(self) -> Iterator[tuple[Watch, Records]]:
        with self.store.writing() as records:
            yield self._watch(records), records

    def _watch(self, records: Records) -> Watch:
        """The watch, once it has taken in the latest sign of life."""
        settings = self.settings
        rules = settings.owner_name, settings.silence_days, settings.grace_hours
        watch = Watch(records.state, self.clock(), *rules, zone=self.zone)
        if (sign := signs.latest(self.folder)) and sign != watch.state.sign_seen:
            watch.state.sign_seen = sign
            watch.sign_of_life(*signs.parse(sign, watch.now))
        return watch
