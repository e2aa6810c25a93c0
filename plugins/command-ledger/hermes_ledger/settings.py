from dataclasses import dataclass

from . import COMMAND, PLUGIN_ID
from ._shared.hermes.owners import identities
from ._shared.settings.parsers import setting
from ._shared.settings.source import SettingsSource


@dataclass(frozen=True)
class Settings:
    owners: tuple[str, ...] = setting((), identities)


Source = SettingsSource[Settings]


def new_source() -> Source:
    return SettingsSource(Settings, PLUGIN_ID, aliases=(COMMAND,))
