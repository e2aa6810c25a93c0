from dataclasses import dataclass

from ._shared.owners import identities
from ._shared.settings import setting


@dataclass(frozen=True)
class Settings:
    owners: tuple[str, ...] = setting((), identities)
