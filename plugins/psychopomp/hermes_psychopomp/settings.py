"""What the owner can set."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import PLUGIN_ID
from ._shared.hermes.owners import identities
from ._shared.settings.config import lookup
from ._shared.settings.parsers import (
    SettingsError,
    flag,
    parse_settings,
    setting,
    settings_key,
    text,
    whole_number,
)
from ._shared.settings.source import SettingsSource
from .model.refusal import Refusal

_NOTHING = ("", "off", "none", "false")


def _folder(value: object) -> str:
    if str(value).strip().lower() in _NOTHING:
        return ""
    typed = text(value).strip("\"'")
    if not (Path(typed).is_absolute() or Path(typed).parts[:1] == ("~",)):
        raise ValueError("the full path of a folder, such as ~/Dropbox/Ada")
    return typed


def _web_address(value: object) -> str:
    if str(value).strip().lower() in _NOTHING:
        return ""
    if not re.fullmatch(r"https?://[^\s/]+\S*", typed := text(value).strip("<>"), re.IGNORECASE):
        raise ValueError("an address that begins with https:// or http://")
    return typed


@dataclass(frozen=True)
class Settings:
    owner_name: str = setting("", text)
    silence_days: int = setting(30, whole_number(1, 3650))
    grace_hours: int = setting(24, whole_number(0, 720))
    weekly_page: bool = setting(True, flag)
    kit_folder: str = setting("", _folder)
    kit_location: str = setting("", text)
    heartbeat_url: str = setting("", _web_address)
    owners: tuple[str, ...] = setting((), identities)


def new_source() -> SettingsSource[Settings]:
    return SettingsSource(Settings, PLUGIN_ID)


def readable_settings(config: object) -> Settings:
    """With the default for each that cannot be read. Who the owner is, is never guessed."""
    where = settings_key(PLUGIN_ID)
    given, readable = lookup(config, *where.split(".")), {}
    if not isinstance(given, dict):
        raise Refusal(f"{where} cannot be read. Correct it in config.yaml.")
    for key, value in given.items():
        try:
            parse_settings(Settings, {key: value}, where)
            readable[key] = value
        except SettingsError as error:
            if re.fullmatch(r"ow\w{1,5}", str(key), re.IGNORECASE):
                raise Refusal(str(error)) from None
    return parse_settings(Settings, readable, where)
