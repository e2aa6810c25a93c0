"""What the owner can set."""

from dataclasses import dataclass

from . import PLUGIN_ID
from ._shared.hermes.owners import identities
from ._shared.settings.parsers import flag, setting, text, whole_number
from ._shared.settings.source import SettingsSource


@dataclass(frozen=True)
class Settings:
    owner_name: str = setting("", text)
    silence_days: int = setting(30, whole_number(1, 3650))
    grace_hours: int = setting(0, whole_number(0, 720))
    weekly_page: bool = setting(True, flag)
    owners: tuple[str, ...] = setting((), identities)


def new_source() -> SettingsSource[Settings]:
    return SettingsSource(Settings, PLUGIN_ID)
