"""What every action of the owner's is built on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..kit import keeping
from ..storage.profile import KEEPER_LOCK, Profile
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

    @contextmanager
    def taking_back(self) -> Iterator[tuple[Watch, Records]]:
        """For a change that may take something out of the kit, which cannot wait for a gateway to start."""
        with self.acting() as transaction:
            yield transaction
        if self.profile.kit_folder and not self.profile.is_held(KEEPER_LOCK):
            keeping.refresh(self.profile, only_what_was_taken_back=True)
