"""The settings, from the original's place in the configuration and from Hermes's."""

import re
import zoneinfo
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from . import PLUGIN_ID
from ._shared.hermes import host
from ._shared.hermes.caller import Caller
from ._shared.hermes.owners import identities, refusal, who_owns
from ._shared.settings.config import config_value
from ._shared.settings.parsers import SettingsError, choice, flag, number, setting, settings_key, text, texts
from ._shared.settings.source import SettingsSource
from .messages import Chat
from .vault import Vault, names

if TYPE_CHECKING:
    from .forgetting.keeper import VaultKeeper
    from .search.catalog import Catalog
    from .search.directory import View

_ORIGINAL_KEY = f"plugins.{PLUGIN_ID}"
_IGNORED_BY_THE_ORIGINAL = (
    "image_describer_model",
    "whisper_model_size",
    "openrouter_api_key",
    "prewarm_whisper",
    "pending_voice_ttl_seconds",
)
_ZONE_ACCEPTS = "a time zone, such as Europe/Berlin or UTC"


def zone_name(value: object) -> str:
    name = str(value).strip().replace(" ", "_")
    try:
        return zoneinfo.ZoneInfo(name).key
    except (ValueError, KeyError, OSError):
        for known in zoneinfo.available_timezones():
            if known.lower() == name.lower():
                return known
    raise ValueError(_ZONE_ACCEPTS)


def _lowercase_texts(value: object) -> tuple[str, ...]:
    return tuple(item.casefold() for item in texts(value))


def _plain_id(raw: object) -> str:
    # YAML reads an unquoted phone number as an integer, without its plus.
    return str(raw).strip().removeprefix("+")


def _overrides(value: object) -> dict[str, dict[str, str]]:
    accepts = ValueError("`rooms:` and `users:`, each a block of `id: name` lines")
    if not isinstance(value, Mapping):
        raise accepts
    blocks = {str(kind).strip().lower(): names or {} for kind, names in value.items()}
    if blocks.keys() - {"rooms", "users"} or not all(isinstance(names, Mapping) for names in blocks.values()):
        raise accepts
    return {
        kind: {_plain_id(raw): str(name).strip() for raw, name in names.items() if name is not None}
        for kind, names in blocks.items()
    }


@dataclass(frozen=True)
class Settings:
    enabled: bool = setting(True, flag)
    vault_root: str = setting("", text)
    timezone: str = setting("", zone_name)
    record_outbound: bool = setting(True, flag)
    platforms: tuple[str, ...] = setting((), _lowercase_texts)
    exclude_chats: tuple[str, ...] = setting((), _lowercase_texts)
    record_unauthorized: bool = setting(True, flag)
    process_unauthorized_media: bool = setting(False, flag)
    max_attachment_mb: float = setting(25.0, number(0, 2000))
    bot_name: str = setting("", text)
    bot_type: str = setting("group", choice("group", "1on1"))
    name_overrides: Mapping[str, Mapping[str, str]] = setting({}, _overrides)
    capture: str = setting("adapters", choice("adapters", "hooks"))
    max_rewrite_kb: float = setting(1024.0, number(0, 1_000_000))
    owners: tuple[str, ...] = setting((), identities)

    @property
    def root(self) -> Path:
        if not self.vault_root:
            return host.data_dir(PLUGIN_ID) / "vault"
        root = Path(self.vault_root).expanduser()
        return root if root.is_absolute() else host.hermes_home() / root

    @property
    def zone(self) -> tzinfo | None:
        return zoneinfo.ZoneInfo(self.timezone) if self.timezone else host.timezone()

    @property
    def attachment_limit(self) -> int:
        return int(self.max_attachment_mb * 2**20)

    @property
    def rewrite_limit(self) -> int:
        return int(self.max_rewrite_kb * 2**10)

    def open_vault(self) -> Vault:
        return Vault(self.root, is_flat=self.bot_type == "1on1", data=host.data_dir(PLUGIN_ID))

    def override(self, kind: str, raw_id: str) -> str:
        return self.name_overrides.get(kind, {}).get(_plain_id(raw_id), "")

    def records(self, platform: str) -> bool:
        return self.enabled and (not self.platforms or platform in self.platforms)

    def excludes(self, chat: Chat, *folders: str) -> bool:
        """``folders`` are the names of the chat's folders in the vault."""
        return any(self.is_named_by(entry, chat, *folders) for entry in self.exclude_chats)

    def is_named_by(self, entry: str, chat: Chat, *folders: str) -> bool:
        """Whether ``entry`` is a chat's id, title or folder, with or without its platform before it."""
        ids = {
            spelling.casefold()
            for raw in (chat.id, chat.parent_id)
            if raw
            for spelling in (raw, _plain_id(raw))
        }
        known = (chat.title, names.slug(chat.title), self.override("rooms", chat.id), *folders)
        titles = {names.loose(title) for title in (*known, *chat.find_aliases()) if title}
        entry = entry.strip().casefold()
        qualified = re.fullmatch(rf"{re.escape(chat.platform)}\s*[:/\\]\s*(.+)", entry)
        return any(
            name in ids or names.loose(name) in titles
            for name in (entry, *(qualified.groups() if qualified else ()))
        )


@dataclass(frozen=True)
class Archive:
    """The vault as the settings have it now, for a tool or a command."""

    settings: Settings
    catalog: "Catalog"

    @cached_property
    def view(self) -> "View":
        from .search.directory import View

        owners, _ = who_owns(self.settings.owners, _ORIGINAL_KEY)
        return View(tuple(owners), self.settings.excludes if self.settings.exclude_chats else None)

    def refusal(self, caller: Caller) -> str | None:
        return refusal(caller, self.settings.owners, settings_key(PLUGIN_ID))

    def keeper(self) -> "VaultKeeper":
        from .forgetting.keeper import VaultKeeper

        return VaultKeeper(self.settings.open_vault(), self.catalog, self.view.owners, self.refusal)


Source: TypeAlias = SettingsSource[Settings]


def new_source() -> Source:
    return SettingsSource(Settings, PLUGIN_ID, _ORIGINAL_KEY, ignored=_IGNORED_BY_THE_ORIGINAL)


def read(config: object, zone_variable: str = "") -> Settings:
    """The settings in a profile's configuration. ``zone_variable`` is the value of ``TRANSCRIPT_TZ``."""
    return _in_zone(new_source().parse(config), zone_variable)


def load(source: Source | None = None) -> Settings:
    """The active profile's settings. A ``source`` keeps them parsed, and logs each stray key once."""
    settings = source.current() if source else new_source().parse(config_value())
    return _in_zone(settings, host.secret("TRANSCRIPT_TZ"))


def _in_zone(settings: Settings, zone_variable: str) -> Settings:
    try:
        return replace(settings, timezone=zone_name(zone_variable)) if zone_variable else settings
    except ValueError:
        raise SettingsError(f"TRANSCRIPT_TZ must be {_ZONE_ACCEPTS}, not {zone_variable!r}.") from None
