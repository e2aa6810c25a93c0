"""The settings under ``memory.bilinc``, and the two variables that say where Bilinc is."""

from dataclasses import dataclass

from ._shared.hermes.host import secret
from ._shared.hermes.owners import identities
from ._shared.settings.config import config_value
from ._shared.settings.parsers import choice, flag, setting, whole_number
from ._shared.settings.source import SettingsSource
from .server.account import KEY_VARIABLE, URL_VARIABLE, Account, api_key, base_url

PLUGIN_ID = "bilinc"
SETTINGS_KEY = "memory.bilinc"


@dataclass(frozen=True)
class Settings:
    auto_recall: bool = setting(True, flag)
    recall_limit: int = setting(6, whole_number(1, 20))
    mirror_builtin: bool = setting(True, flag)
    capture_turns: bool = setting(False, flag)
    capture_ttl_days: int = setting(30, whole_number(1, 3650))
    durable_writes: bool = setting(True, flag)
    scope: str = setting("personal", choice("personal", "shared"))
    owners: tuple[str, ...] = setting((), identities)
    server_recall: bool | None = setting(None, flag)
    """Unset, only the tool asks Bilinc. True lets each turn ask too, and false lets neither."""


def new_source() -> SettingsSource[Settings]:
    return SettingsSource(Settings, PLUGIN_ID, SETTINGS_KEY)


def current_settings() -> Settings:
    return new_source().parse(config_value())


def current_account() -> Account:
    return Account(base_url(secret(URL_VARIABLE)), api_key(secret(KEY_VARIABLE)))
