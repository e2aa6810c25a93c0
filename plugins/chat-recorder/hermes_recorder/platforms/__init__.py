"""Hermes's live adapters. What is particular to a platform lies in the module of its name."""

from asyncio import AbstractEventLoop
from importlib import import_module
from typing import Any

from ..host import ADAPTER_NAMES
from .connection import Connection

_CONNECTIONS = {
    "discord": "DiscordConnection",
    "email": "EmailConnection",
    "matrix": "MatrixConnection",
    "mattermost": "MattermostConnection",
    "signal": "SignalConnection",
    "slack": "SlackConnection",
    "telegram": "TelegramConnection",
    "whatsapp": "WhatsAppConnection",
}
"""Each platform that has a module here, and the ``Connection`` in it."""


def connect(platform: str, adapter: Any, loop: AbstractEventLoop, native: Any) -> Connection:
    """A plain ``Connection`` serves where this Hermes lacks something that the platform's own one needs."""
    kind: type[Connection] = Connection
    if platform in _CONNECTIONS and all(hasattr(adapter, name) for name in ADAPTER_NAMES.get(platform, ())):
        kind = getattr(import_module(f"{__name__}.{platform}"), _CONNECTIONS[platform])
    return (kind if kind.can_serve(native) else Connection)(platform, adapter, loop, native)
