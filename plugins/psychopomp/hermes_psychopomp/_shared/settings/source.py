# Generated from shared/runtime/settings/source.py by `nox -s vendor`. Do not edit.
"""A plugin's settings in Hermes's configuration, and the keys there that are unknown or misplaced."""

import dataclasses
import functools
import logging
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Generic, TypeVar

from .config import config_value, lookup
from .parsers import (
    BLANK,
    SHARED_OWNERS_KEY,
    SettingsError,
    parse_settings,
    plain_key,
    settings_in,
    settings_key,
)

T = TypeVar("T")

# Where people put a plugin's block.
_NEIGHBOURHOOD = ((), ("plugins",), ("plugins", "entries"), ("plugins", "settings"), ("memory",))
_HERMES_KEYS_OF_AN_ENTRY = re.compile(r"allow_\w+|granted_capabilities|capabilities_\w+|llm|mcp_allowlist")


@dataclasses.dataclass
class SettingsSource(Generic[T]):
    """One profile's settings for a plugin, parsed again only when the configuration changes."""

    kind: type[T]
    plugin_id: str
    original_key: str = ""
    """A second place for them. What is filled in under Hermes's own key wins over it."""
    aliases: Collection[str] = ()
    """Other names that people give the plugin, such as its command's."""
    ignored: Collection[str] = ()
    """Keys that are no setting, yet no mistake."""
    _parsed: tuple[object, T] | None = dataclasses.field(default=None, init=False)
    _logged: set[str] = dataclasses.field(default_factory=set, init=False)

    @property
    def where(self) -> str:
        return settings_key(self.plugin_id)

    def current(self) -> T:
        """Raises SettingsError for a value that cannot be used. Each stray key is logged once."""
        config = config_value()
        if (parsed := self._parsed) is None or parsed[0] is not config:
            for stray in set(self.strays(config)) - self._logged:
                self._logged.add(stray)
                logging.getLogger(__name__).warning("%s", stray)
            parsed = self._parsed = (config, self.parse(config))
        return parsed[1]

    def parse(self, config: object) -> T:
        """A setting in the wrong place applies too, unless the right place has one: it may hide something."""
        if getattr(config, "read_error", None) and not lookup(config, "plugins", "enabled"):
            raise SettingsError("config.yaml cannot be read, so no setting is known. Correct its YAML.")
        settings = settings_in(config, self.kind, self.plugin_id, self.original_key)
        keys = [
            (path, value, is_placed) for path, value, is_placed in self._keys(config) if value not in BLANK
        ]
        filled = {plain_key(path[-1]) for path, _, is_placed in keys if is_placed}
        for path, value, _ in keys:
            if (name := plain_key(path[-1])) in self._names - filled:
                found = parse_settings(self.kind, {name: value}, ".".join(path[:-1]))
                settings = dataclasses.replace(settings, **{name: getattr(found, name)})  # type: ignore[type-var]
        return settings

    def strays(self, config: object) -> Iterator[str]:
        """A sentence for each key that is unknown or in the wrong place."""
        for path, _, is_placed in self._keys(config):
            key, name = ".".join(path), plain_key(path[-1])
            if name not in self._names:
                place = "" if is_placed else f"{self.where}."
                yield f"{key} is no such setting. Did you mean {place}{_nearest(name, self._names)}?"
            elif not is_placed:
                yield f"{key} is in the wrong place. It belongs at {self.where}.{name}."
        # A slip of indentation leaves a key outside the plugin's block. Short names may be Hermes's own.
        loose = {name for name in self._names if "_" in name or name == "owners"}
        for parent in _NEIGHBOURHOOD:
            for key, _ in _items(lookup(config, *parent)):
                path, name = (*parent, key), plain_key(key)
                if name in loose and ".".join(path) != SHARED_OWNERS_KEY:
                    right = SHARED_OWNERS_KEY if name == "owners" else f"{self.where}.{name}"
                    yield f"{'.'.join(path)} is in the wrong place, and has no effect. It belongs at {right}."
                elif parent == ("plugins",) and name == "owner":
                    yield f"{'.'.join(path)} is no such setting. Did you mean {SHARED_OWNERS_KEY}?"

    @property
    def _names(self) -> set[str]:
        return {field.name for field in dataclasses.fields(self.kind)}  # type: ignore[arg-type]

    def _keys(self, config: object) -> Iterator[tuple[tuple[str, ...], object, bool]]:
        """Each key that stands under the plugin's name, its value, and whether it is in a right place."""
        own = {_letters(name) for name in (self.plugin_id, *self.aliases)}
        blocks = [
            ((*parent, key), block)
            for parent in _NEIGHBOURHOOD
            for key, block in _items(lookup(config, *parent))
            if _letters(key).removeprefix("hermes").removeprefix("plugin") in own
            or ".".join((*parent, key)) == self.original_key
        ]
        while blocks:
            parent, block = blocks.pop(0)
            is_placed = ".".join(parent) in (self.where, self.original_key)
            for key, value in _items(block):
                name = plain_key(key)
                if name in self.ignored or (
                    name not in self._names and _HERMES_KEYS_OF_AN_ENTRY.fullmatch(name)
                ):
                    continue
                if name not in self._names and isinstance(value, Mapping | None):
                    blocks.append(((*parent, key), value))
                else:
                    yield (*parent, key), value, is_placed


def _items(block: object) -> list[tuple[str, object]]:
    return [(str(key), value) for key, value in block.items()] if isinstance(block, Mapping) else []


@functools.lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _nearest(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    return get_close_matches(name, sorted(known), n=1, cutoff=0)[0]
