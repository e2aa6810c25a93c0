"""Eight chat platforms behind Hermes's real adapters, all driven in the same way.

Open a platform on the stage before its gateway, so that it holds its port for longer::

    discord = stage.open(Discord())
    discord.connect(stage.home)
    stage.open(stage.home.gateway())
    assert discord.ask("Hello") == "Noted."
"""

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
]
