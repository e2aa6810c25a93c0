"""Hermes's live adapters. What is particular to a platform lies in the module of its name."""

from asyncio import AbstractEventLoop
from importlib import import_module
from typing import Any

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
    kind: type[Connection] = Connection
    if platform in _CONNECTIONS:
        kind = getattr(import_module(f"{__name__}.{platform}"), _CONNECTIONS[platform])
    return (kind if kind.can_serve(adapter, native) else Connection)(platform, adapter, loop, native)
