"""What can be set under ``plugins.entries.screenpipe.settings``."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from . import PLUGIN_ID
from ._shared.hermes.owners import identities
from ._shared.settings.parsers import SettingsError, flag, number, setting, texts, whole_number
from .recall import LONGEST_HISTORY_HOURS

FIRST_DEVICE = "main"
_MOST_DEVICES = 12
_OTHER_COMMAS = "[;\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]"
_DEVICE_NAME = re.compile(r"\w[\w .'’-]{0,23}")
_ADDRESS = re.compile(r"(https?://)?((?:[\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?(?:/[\w./-]*)?)", re.I | re.A)


def address(value: object) -> str:
    parts = _ADDRESS.fullmatch(str(value).strip())
    if not isinstance(value, str) or not parts or int(parts[3] or 0) > 65535:
        raise ValueError("an address such as http://localhost:3030")
    return (parts[1] or "http://").lower() + parts[2].rstrip("/")


def devices(value: object) -> dict[str, str]:
    """A block of ``name: address`` lines, a list of such lines, or one string with commas between them."""
    if isinstance(value, Mapping):
        pairs = [(str(name), place) for name, place in value.items()]
    else:
        lines = (
            re.split(r"""["']?\s*[:=]\s*["']?""", line.strip("{}\"' "), maxsplit=1) for line in texts(value)
        )
        pairs = [(line[0], line[-1] if line[1:] else "") for line in lines]
    try:
        found = {name.strip(): address(place) for name, place in pairs}
    except ValueError:
        found = {}
    is_sound = all(
        _DEVICE_NAME.fullmatch(name)
        and name.lower() != FIRST_DEVICE
        and not re.fullmatch(r"http://\d+(/.*)?", place)
        for name, place in found.items()
    )
    if not is_sound or len(pairs) > _MOST_DEVICES or len(set(map(key_variable, found))) < len(pairs):
        # The value is not repeated, since people try to put a key in it.
        raise SettingsError(
            f"plugins.entries.{PLUGIN_ID}.settings.devices must be up to {_MOST_DEVICES} lines such as "
            f"`laptop: http://localhost:3031`, with distinct short names other than {FIRST_DEVICE}. "
            f"A device's own key goes in .env, as {key_variable('laptop')}."
        )
    return found


def fragments(value: object) -> tuple[str, ...]:
    """One string is also split at other keyboards' commas. If that is mistaken, it only excludes more."""
    return texts(re.sub(_OTHER_COMMAS, ",", value) if isinstance(value, str) else value)


def key_variable(device: str) -> str:
    return "SCREENPIPE_API_KEY_" + re.sub(r"\W+", "_", device).upper()


@dataclass(frozen=True)
class Settings:
    api_url: str = setting("http://localhost:3030", address)
    devices: Mapping[str, str] = setting({}, devices)
    enabled: bool = setting(True, flag)
    injection_char_budget: int = setting(600, whole_number(0, 9000))
    history_hours: float = setting(24.0, number(0.1, LONGEST_HISTORY_HOURS))
    cooldown_seconds: float = setting(120.0, number(0, 86400))
    min_query_words: int = setting(4, whole_number(0, 100))
    owners: tuple[str, ...] = setting((), identities)
    allow_cron: bool = setting(False, flag)
    exclude_apps: tuple[str, ...] = setting((), fragments)
    exclude_windows: tuple[str, ...] = setting((), fragments)
    exclude_urls: tuple[str, ...] = setting((), fragments)
    exclude_sensitive: bool = setting(True, flag)
