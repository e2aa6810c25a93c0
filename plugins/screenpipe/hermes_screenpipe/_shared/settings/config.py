# Generated from shared/runtime/settings/config.py by `nox -s vendor`. Do not edit.
"""The active profile's configuration, as Hermes has read it."""

from collections.abc import Mapping
from typing import Any


def config_value(*keys: str) -> Any:
    """What the profile's configuration holds under ``keys``, or None. Hermes caches it: never change it."""
    from hermes_cli.config import load_config_readonly

    return lookup(load_config_readonly(), *keys)


def lookup(config: object, *keys: str) -> Any:
    for key in keys:
        config = config.get(key) if isinstance(config, Mapping) else None
    return config
