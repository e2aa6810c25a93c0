"""What can be set under ``plugins.entries.screenpipe.settings``."""

import re
from dataclasses import dataclass

from ._shared.hermes.owners import identities
from ._shared.settings.parsers import flag, number, setting, texts, whole_number
from .recall import LONGEST_HISTORY_HOURS

PLUGIN_ID = "screenpipe"
_ADDRESS = re.compile(r"(https?://)?((?:[\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?(?:/[\w./-]*)?)", re.I | re.A)


def address(value: object) -> str:
    parts = _ADDRESS.fullmatch(str(value).strip())
    if not isinstance(value, str) or not parts or int(parts[3] or 0) > 65535:
        raise ValueError("an address such as http://localhost:3030")
    return (parts[1] or "http://").lower() + parts[2].rstrip("/")


@dataclass(frozen=True)
class Settings:
    api_url: str = setting("http://localhost:3030", address)
    enabled: bool = setting(True, flag)
    injection_char_budget: int = setting(600, whole_number(0, 9000))
    history_hours: float = setting(24.0, number(0.1, LONGEST_HISTORY_HOURS))
    cooldown_seconds: float = setting(120.0, number(0, 86400))
    min_query_words: int = setting(4, whole_number(0, 100))
    owners: tuple[str, ...] = setting((), identities)
    allow_cron: bool = setting(False, flag)
    exclude_apps: tuple[str, ...] = setting((), texts)
    exclude_windows: tuple[str, ...] = setting((), texts)
    exclude_urls: tuple[str, ...] = setting((), texts)
    exclude_sensitive: bool = setting(True, flag)
