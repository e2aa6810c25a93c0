# Generated from shared/runtime/caller.py by `python3 noxfile.py -s vendor`. Do not edit.
"""Who is speaking, and who can read the reply."""

import os
from dataclasses import dataclass
from typing import Literal

from .host import is_isolated

Origin = Literal["chat", "local", "cron", "automation", "unknown"]

_LOCAL_PLATFORMS = frozenset({"", "cli", "local", "tui", "desktop"})
AUTOMATED = frozenset(
    {"kanban", "tool", "subagent", "webhook", "msgraph_webhook", "api_server", "homeassistant", "a2a"}
)


def identity(platform: str, user_id: object) -> str:
    """``platform:user id``, spelled one way however the platform or a person wrote it."""
    platform, user = platform.strip().lower(), str(user_id).strip()
    if platform.startswith("whatsapp"):
        user = user.removeprefix("+").removesuffix("@s.whatsapp.net")
    # Two Matrix accounts can differ by case alone.
    return f"{platform}:{user if platform == 'matrix' else user.lower()}"


@dataclass(frozen=True)
class Caller:
    origin: Origin
    """``automation`` is a subagent, kanban worker, webhook, API client or bot."""
    platform: str = ""
    user_id: str = ""
    chat_id: str = ""
    chat_type: str = ""

    @property
    def identity(self) -> str:
        return identity(self.platform, self.user_id)

    @property
    def is_person(self) -> bool:
        return self.origin in ("chat", "local")

    @property
    def is_private(self) -> bool:
        """Whether the caller alone reads the reply."""
        if self.origin != "chat":
            return self.origin == "local"
        # Slack calls a group of direct messages "dm" too.
        return self.chat_type == "dm" and (self.platform != "slack" or self.chat_id.startswith("D"))


def current_caller(hook_platform: str = "") -> Caller:
    """The caller of this turn, tool, command or process. Pass a hook's ``platform`` where there is one.

    A turn that Hermes starts itself in a person's chat (a delegation's result, a loop) carries that
    person's variables. It has the same readers, but is no proof that they are there.
    """
    if is_isolated():
        return Caller("unknown")
    from agent.delegation_context import is_delegated_child_process_context
    from gateway.session_context import get_session_env, session_context_engaged

    platform, source, key, user_id, chat_id, chat_type = (
        str(get_session_env(f"HERMES_SESSION_{name}")).strip()
        for name in ("PLATFORM", "SOURCE", "KEY", "USER_ID", "CHAT_ID", "CHAT_TYPE")
    )
    surfaces = {platform, source, hook_platform}
    origin: Origin
    if "cron" in surfaces or get_session_env("HERMES_CRON_SESSION"):
        origin = "cron"
    elif surfaces & AUTOMATED or os.environ.get("HERMES_KANBAN_TASK") or is_delegated_child_process_context():
        origin = "automation"
    elif platform not in _LOCAL_PLATFORMS:
        origin = "chat" if user_id else "unknown"
    elif os.environ.get("_HERMES_GATEWAY") and session_context_engaged() and not (platform or source or key):
        origin = "unknown"  # A gateway thread outside any turn is not someone at a terminal.
    else:
        origin = "local"
    return Caller(origin, platform, user_id, chat_id, chat_type)
