"""What every action of the owner's is built on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..storage.profile import Profile
from ..storage.records import Records
from ..watch.machine import Watch


@dataclass(frozen=True)
class Actions:
    profile: Profile
    source: str
    """Where the owner is, such as "the page". Each change they make is a sign of life from there."""

    @contextmanager
    def acting(self) -> Iterator[tuple[Watch, Records]]:
        with self.profile.writing() as (watch, records):
            watch.sign_of_life(self.source, watch.now, is_command=True)
            yield watch, records
