# Generated from shared/runtime/guard/enforcer.py by `nox -s vendor`. Do not edit.
"""What the leading guard does at each of Hermes's hooks, on the claims of all the installed plugins.

Hermes reads a file in three ways: through a tool, for ``@file:`` in a message, and to attach it to a reply.
"""

import json
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..hermes.caller import Caller, acting_for, caller_of, opener_of
from ..hermes.failures import never_raises
from ..hermes.host import HOUSEHOLD, hermes_home, is_isolated, start_thread
from ..hermes.notices import Notices
from ..hermes.peers import Peer
from ..hermes.renewal import renew_chats
from ..hermes.replies import inert
from ..settings.config import config_value
from ..storage.files import make_private
from . import belongings
from .gateway import watch_gateway
from .paths import files_in, referred_to, without_references
from .places import PLUGIN_IDS, data_of
from .rights import Rights
from .sieves import SIEVES, made_files
from .succession import tell_former_owners

_UNDECIDED = "It could not be worked out who may use this, so nobody may. `hermes checkup` says why."
_SECONDS_TO_CONNECT = 5


class Enforcer:
    def __init__(self, peers: Sequence[Peer]) -> None:
        self._peers = peers
        self._notices, self._looking = Notices(), threading.Lock()
        self._configuration: object = None
        self._has_started, self._renewed_for = False, 0
        self._look = never_raises(self._look_at_owners, "Telling the owner of a change of owner")

    def before_tool(
        self, tool_name: str = "", args: object = None, task_id: str = "", session_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        try:
            arguments = args if isinstance(args, Mapping) else {}
            refusal = self._rights_in(session_id).refusal(tool_name, arguments, task_id)
        except Exception:
            refusal = _UNDECIDED
        return {"action": "block", "message": refusal} if refusal else None

    def around_tool(
        self, tool_name: str, args: Any, next_call: Any, task_id: str = "", session_id: str = "", **_: Any
    ) -> Any:
        if tool_name not in SIEVES:
            result = made_files(self._rights_in(session_id), args, next_call, task_id)
            self._look_if_reconfigured()
            return result
        try:
            return SIEVES[tool_name](self._rights_in(session_id), args, next_call, task_id)
        except Exception:  # Hermes would give the model the result as it is.
            return json.dumps({"error": _UNDECIDED})

    def before_reply(self, response_text: str = "", session_id: str = "", **_: Any) -> str | None:
        if not (files := set(files_in(response_text))):
            return None
        return inert(response_text) if _bars(lambda: self._rights_in(session_id), files) else None

    def before_message(self, event: Any = None, gateway: Any = None, **_: Any) -> None:
        """The text is changed in place, because a returned rewrite would overrule other plugins' verdicts."""
        if not is_isolated():
            event.text = event.text and self.prepare_text(event.source, event.text)
            watch_gateway(gateway)
            self._renew()
            self._look_if_reconfigured()

    def prepare_text(self, source: Any, text: str) -> str:
        names = set(referred_to(text)) if "@" in text else ()
        is_barred = names and _bars(lambda: self._rights_of(caller_of(source)), names)
        return without_references(text) if is_barred else text

    def prepare_command(self, source: Any, command: str) -> str | None:
        """Why one of Hermes's own slash commands is refused."""
        try:
            return self._rights_of(caller_of(source)).refusal_of_command(command)
        except Exception:
            return _UNDECIDED

    def prepare_files(self, source: Any, files: Sequence[str]) -> None:
        if self._rights_of(caller := caller_of(source)).is_guest:
            belongings.note((Path(file).resolve() for file in files), caller)

    def _rights_in(self, session_id: str) -> Rights:
        caller = acting_for(session_id)
        # Hermes's own upkeep after a turn, and any turn under isolation, comes without its caller.
        is_nameless = caller.origin == "unknown" and not caller.platform
        return self._rights_of(opener_of(session_id) if is_nameless and session_id else caller)

    def _rights_of(self, caller: Caller) -> Rights:
        return Rights(caller, self._peers)

    def connected(self, adapter: Any) -> None:
        self._notices.attach(adapter)
        if not self._has_started:
            self._has_started = True
            self._renew()
            start_thread(self._start, "guard")

    def _renew(self) -> None:
        """A reload can hand over an adapter before the last plugin has joined."""
        if self._has_started and len(self._peers) != self._renewed_for:
            self._renewed_for = len(self._peers)
            never_raises(renew_chats, "Telling open chats of new plugins")(self._peers)

    def _start(self) -> None:
        self._look()
        for folder in {folder for name in (*PLUGIN_IDS, HOUSEHOLD) for folder in data_of(name)}:
            if hermes_home().resolve() in folder.parents:  # Only those are in Hermes's backups.
                make_private(folder)
        threading.Event().wait(_SECONDS_TO_CONNECT)  # For a notice that the first look could not yet send.
        self._look()

    def _look_if_reconfigured(self) -> None:
        if self._has_started and (configuration := config_value()) is not self._configuration:
            self._configuration = configuration
            start_thread(self._look, "guard")

    def _look_at_owners(self) -> None:
        with self._looking:
            tell_former_owners(self._peers, self._notices)


def _bars(rights: Callable[[], Rights], names: Iterable[str]) -> bool:
    """Where anything cannot be worked out, the answer is yes."""
    try:
        return rights().bars_any(names)
    except Exception:
        return True
