"""Eight chat platforms behind Hermes's real adapters, all driven in the same way.

Open a platform on the stage before its gateway, so that it holds its port for longer::

    discord = stage.open(Discord())
    discord.connect(stage.home)
    stage.open(stage.home.gateway())
    assert discord.ask("Hello") == "Noted."
"""

from typing import Any

from ..stage import Stage
from ..synapse import Synapse
from .discord import Discord
from .driver import PHOTO, VOICE, File, Line, Platform
from .email import Email
from .matrix import Matrix
from .mattermost import Mattermost
from .signal import Signal
from .slack import Slack
from .telegram import TelegramDriver
from .whatsapp import WhatsApp

__all__ = [
    "PHOTO",
    "VOICE",
    "Discord",
    "Email",
    "File",
    "Line",
    "Matrix",
    "Mattermost",
    "Platform",
    "Signal",
    "Slack",
    "TelegramDriver",
    "WhatsApp",
    "open_platform",
]


def open_platform(name: str, stage: Stage, synapse: Synapse | None = None) -> Platform:
    """A platform by Hermes's name for it, open for as long as the stage is. Matrix needs ``synapse``."""
    if name == "telegram":
        return TelegramDriver(stage.telegram)
    if name == "matrix" and synapse:
        return Matrix(synapse)
    kinds: dict[str, Any] = {
        kind.name: kind for kind in (Discord, Email, Mattermost, Signal, Slack, WhatsApp)
    }
    platform: Platform = stage.open(kinds[name]())
    return platform
