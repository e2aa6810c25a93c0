from collections.abc import Mapping
from typing import Any

from . import commands, hooks, tools
from .host import Profile
from .settings import PLUGIN_ID

__all__ = ["PLUGIN_ID", "Plugin"]


class Plugin(Profile):
    def before_turn(
        self, user_message: object = "", session_id: str = "", platform: str = "", **_: Any
    ) -> dict[str, str] | None:
        return hooks.before_turn(self, user_message, session_id, platform)

    def use_tool(self, name: str, arguments: Mapping[str, Any], session_id: str = "", **_: Any) -> str:
        return tools.use_tool(self, name, arguments, session_id)

    def command(self, words: str) -> str:
        return commands.recall(self, words)
