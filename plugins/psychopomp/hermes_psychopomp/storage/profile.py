"""One profile's data, settings and clock: what every command, and the gateway, works on."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import Field, dataclass, replace
from datetime import date, datetime, tzinfo
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

from .._shared.storage.files import locked
from ..watch import changes
from ..watch.machine import Watch
from . import marks, signs
from .keys import KeyFile
from .records import Records
from .store import Store

KEEPER_LOCK = "keeper.lock"


class Preferences(Protocol):
    """The settings, as far as the subjects need them."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def owner_name(self) -> str: ...
    @property
    def silence_days(self) -> int: ...
    @property
    def grace_hours(self) -> int: ...
    @property
    def weekly_page(self) -> bool: ...
    @property
    def kit_folder(self) -> str: ...
    @property
    def kit_location(self) -> str: ...
    @property
    def heartbeat_url(self) -> str: ...
    @property
    def owners(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Profile:
    folder: Path
    settings: Preferences
    clock: Callable[[], float] = time.time
    zone: tzinfo | None = None
    is_isolated: bool = False
    language: str = "en"
    fault: str = ""
    """Why a setting cannot be read. Its default stands in, so that the owner can still read and mend."""

    @property
    def store(self) -> Store:
        return Store(self.folder)

    @property
    def keys(self) -> KeyFile:
        return KeyFile(self.folder)

    @property
    def kit_folder(self) -> Path | None:
        return Path(self.settings.kit_folder).expanduser() if self.settings.kit_folder else None

    def platforms(self) -> frozenset[str]:
        """Those that Hermes is set up for, connected or not. It is empty where that is not known."""
        return frozenset()

    def forget_drafts(self, letter: str) -> list[str]:
        """Take a sealed letter out of the chats where it was drafted. Returns what to tell the owner."""
        return []

    def name_at(self, address: str) -> str:
        """Whose chat that is, if Hermes has met it."""
        return ""

    def with_setting(self, name: str, value: object) -> Self:
        return replace(self, settings=replace(self.settings, **{name: value}))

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
        stale = None
        try:
            with self.store.writing() as records:
                state, is_copy = records.state, marks.is_copy(self.folder, records.state)
                before, earlier = marks.what_matters(state), state.mark
                yield self._watch(records, is_copy=is_copy), records
                if is_copy or not earlier or marks.what_matters(state) != before:
                    stale = state.mark = marks.new_mark(self.folder)
            stale = stale and earlier
        finally:
            if stale:
                with suppress(OSError):
                    (self.folder / stale.name).unlink()

    def _watch(self, records: Records, *, is_copy: bool = False) -> Watch:
        """The watch, once it has taken in the latest sign of life and the settings."""
        settings, state = self.settings, records.state
        waits = state.waits_set if self.fault and state.waits_set else settings
        rules = settings.owner_name, waits.silence_days, waits.grace_hours
        watch = Watch(state, self.clock(), *rules, zone=self.zone, language=self.language)
        watch.kit_place = settings.kit_location if records.has_kit() else None
        if is_copy:
            changes.start_as_a_copy(watch)
        if (sign := signs.latest(self.folder)) and sign != state.sign_seen:
            state.sign_seen = sign
            watch.sign_of_life(*signs.parse(sign, watch.now))
        changes.adopt_waits(watch)
        return watch
