"""Counting each use of a command once, through whichever hook sees it first."""

import time
from collections import deque
from contextvars import ContextVar
from typing import Any

from ._shared.hermes.caller import current_caller
from ._shared.hermes.host import data_dir, is_isolated
from .host import UNKNOWN, admitted_session, commands_meant, skills_invoked
from .settings import COMMAND, PLUGIN_ID


class Hooks:
    def __init__(self) -> None:
        self._is_counted = ContextVar("command-ledger has counted this message", default=False)
        self._recent: deque[tuple[str, str, str]] = deque(maxlen=256)

    def pre_gateway_dispatch(self, event: Any, gateway: Any, **_: object) -> None:
        """It sees every command in a chat. ``pre_command`` misses skills, and those sent during a turn."""
        self._is_counted.set(False)
        if is_isolated() or not (typed := event.get_command()):
            return
        if (session := admitted_session(gateway, event.source)) is None:
            return
        commands = commands_meant(gateway, typed, event.get_command_args())
        self._is_counted.set(True)
        # A message comes by again when it was queued behind a turn, or is edited.
        if (message := (session, event.message_id, typed)) in self._recent and event.message_id:
            return
        self._recent.append(message)
        where = {"session_key": session, "surface": "gateway", "platform": event.source.platform.value}
        for position, command in enumerate(commands):
            record(**where, command=command, alias_used="" if position or command == UNKNOWN else typed)

    def pre_command(self, **event: object) -> None:
        if not self._is_counted.get():
            record(**event)

    def pre_llm_call(
        self, user_message: object = "", session_id: str = "", platform: str = "", **_: object
    ) -> None:
        """Outside chats, a skill command is seen only as the turn that it starts."""
        if (skills := skills_invoked(user_message)) and current_caller(platform).origin == "local":
            for skill in skills:
                record(session_key=session_id, surface="cli", platform=platform, command=skill)


def record(**event: object) -> None:
    from .ledger import Ledger
    from .rows import new_row

    fields = (
        str(event.get(key) or "") for key in ("session_key", "surface", "platform", "command", "alias_used")
    )
    row = new_row(time.time(), *fields)
    if row.command and row.command.replace("_", "-") != COMMAND:
        Ledger(data_dir(PLUGIN_ID)).append(row)
