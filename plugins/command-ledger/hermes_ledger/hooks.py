"""Counting each use of a command once, through whichever hook sees it first."""

import time
from collections import deque
from contextvars import ContextVar
from typing import Any

from . import COMMAND, PLUGIN_ID
from ._shared.hermes.caller import caller_of, current_caller
from ._shared.hermes.host import data_dir, is_isolated
from ._shared.hermes.owners import is_owner
from ._shared.settings.parsers import SettingsError
from .host import admitted_session, commands_meant, nearest_command, skills_invoked
from .settings import Source
from .storage.ledger import Ledger
from .storage.rows import UNKNOWN, new_row


class Hooks:
    def __init__(self, source: Source) -> None:
        self._source = source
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
        is_guest = not self._is_owner(event.source)
        where = {"surface": "gateway", "platform": event.source.platform.value}
        for position, command in enumerate(commands):
            alias, meant = (
                ("", nearest_command(typed)) if command == UNKNOWN else ("" if position else typed, "")
            )
            key = "" if is_guest else session
            record({**where, "session_key": key, "command": command, "alias_used": alias}, is_guest, meant)

    def _is_owner(self, sender: Any) -> bool:
        try:
            return is_owner(caller_of(sender), self._source.current().owners)
        except SettingsError:  # The use is still counted.
            return False

    def pre_command(self, **event: object) -> None:
        if not self._is_counted.get():
            record(event)

    def pre_llm_call(
        self, user_message: object = "", session_id: str = "", platform: str = "", **_: object
    ) -> None:
        """Outside chats, a skill command is seen only as the turn that it starts."""
        if (skills := skills_invoked(user_message)) and current_caller(platform).origin == "local":
            for skill in skills:
                record({"session_key": session_id, "surface": "cli", "platform": platform, "command": skill})


def record(event: dict[str, object], is_guest: bool = False, meant: str = "") -> None:
    fields = (
        str(event.get(key) or "") for key in ("session_key", "surface", "platform", "command", "alias_used")
    )
    row = new_row(time.time(), *fields)._replace(guest=is_guest, meant=meant)
    if row.command and row.command.replace("_", "-") != COMMAND:
        Ledger(data_dir(PLUGIN_ID)).append(row)
