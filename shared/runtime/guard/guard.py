"""The guard's hooks. Each plugin registers a guard, and the one that leads acts on the claims of all.

Hermes reads a file in three ways: through a tool, for ``@file:`` in a message, and to attach it to a reply.
"""

import json
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..hermes.adapters import on_every_adapter
from ..hermes.caller import Caller, acting_for, caller_of, opener_of
from ..hermes.failures import never_raises
from ..hermes.host import HOUSEHOLD, PluginContext, hermes_home, is_isolated, start_thread
from ..hermes.notices import Notices
from ..hermes.peers import Offer
from ..hermes.replies import inert
from ..storage.files import make_private
from .gateway import watch_gateway
from .paths import files_in, referred_to, without_references

if TYPE_CHECKING:
    from .rights import Rights

TOPIC = "guard/1"
_UNDECIDED = "It could not be worked out who may use this, so nobody may. The plugins' `doctor` says why."
_SECONDS_TO_CONNECT = 5


class Guard:
    """Other plugins' guards read the arguments as attributes, and call the ``prepare_`` methods."""

    def __init__(
        self,
        plugin_id: str,
        named_owners: Callable[[], Sequence[str]],
        *,
        owners: Callable[[], Sequence[str]] | None = None,
        folders: Callable[[], Iterable[Path]] = tuple,
        holds_words: bool = True,
    ) -> None:
        """``named_owners`` gives the plugin's setting, and ``owners`` any that it knows of besides.

        ``folders`` are those that it keeps outside its data folder.
        """
        self.named_owners, self.owners = named_owners, owners or named_owners
        self.folders, self.holds_words = folders, holds_words
        self._offer = Offer(TOPIC, plugin_id, self)
        self._notices, self._looking = Notices(), threading.Lock()
        self._configuration: object = None
        self._has_started = False
        self._look = never_raises(self._look_at_owners, "Telling the owner of a change of owner")

    def register(self, ctx: PluginContext) -> None:
        self.release = str(getattr(getattr(ctx, "manifest", None), "version", ""))
        self._offer.register(ctx)
        ctx.register_hook("pre_tool_call", self.before_tool)
        ctx.register_hook("pre_gateway_dispatch", self.before_message)
        ctx.register_hook("transform_llm_output", self.before_reply)
        if not is_isolated():
            ctx.register_middleware("tool_execution", self.around_tool)
        on_every_adapter(ctx, self._connected)

    def before_tool(
        self, tool_name: str = "", args: object = None, task_id: str = "", session_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        if not self._offer.leads:
            return None
        try:
            arguments = args if isinstance(args, Mapping) else {}
            refusal = self._rights_in(session_id).refusal(tool_name, arguments, task_id)
        except Exception:
            refusal = _UNDECIDED
        return {"action": "block", "message": refusal} if refusal else None

    def around_tool(
        self, tool_name: str, args: Any, next_call: Any, task_id: str = "", session_id: str = "", **_: Any
    ) -> Any:
        if not self._offer.leads:
            return next_call(args)
        from .sieves import SIEVES, made_files

        if tool_name not in SIEVES:
            result = made_files(self._rights_in(session_id), args, next_call, task_id)
            self._look_if_reconfigured()
            return result
        try:
            return SIEVES[tool_name](self._rights_in(session_id), args, next_call, task_id)
        except Exception:  # Hermes would give the model the result as it is.
            return json.dumps({"error": _UNDECIDED})

    def before_reply(self, response_text: str = "", session_id: str = "", **_: Any) -> str | None:
        if not self._offer.leads or not (files := set(files_in(response_text))):
            return None
        return inert(response_text) if _bars(lambda: self._rights_in(session_id), files) else None

    def before_message(self, event: Any = None, gateway: Any = None, **_: Any) -> None:
        """The text is changed in place, because a returned rewrite would overrule other plugins' verdicts."""
        if self._offer.leads and not is_isolated():
            event.text = event.text and self.prepare_text(event.source, event.text)
            watch_gateway(gateway, TOPIC)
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
        from . import belongings

        if self._rights_of(caller := caller_of(source)).is_guest:
            belongings.note((Path(file).resolve() for file in files), caller)

    def _rights_in(self, session_id: str) -> "Rights":
        caller = acting_for(session_id)
        # Hermes's own upkeep after a turn, and any turn under isolation, comes without its caller.
        is_nameless = caller.origin == "unknown" and not caller.platform
        return self._rights_of(opener_of(session_id) if is_nameless and session_id else caller)

    def _rights_of(self, caller: Caller) -> "Rights":
        from .rights import Rights

        return Rights(caller, self._offer.with_peers)

    def _connected(self, _native: Any, adapter: Any) -> None:
        self._notices.attach(adapter)
        if self._offer.leads and not self._has_started:
            from ..hermes.renewal import renew_chats

            self._has_started = True
            never_raises(renew_chats, "Telling open chats of new plugins")(self._offer.with_peers)
            start_thread(self._start, "guard")

    def _start(self) -> None:
        from .places import PLUGIN_IDS

        self._look()
        for name in (*PLUGIN_IDS, HOUSEHOLD):
            make_private(hermes_home() / "plugin-data" / name)
        threading.Event().wait(_SECONDS_TO_CONNECT)  # For a notice that the first look could not yet send.
        self._look()

    def _look_if_reconfigured(self) -> None:
        from ..settings.config import config_value

        if self._has_started and (configuration := config_value()) is not self._configuration:
            self._configuration = configuration
            start_thread(self._look, "guard")

    def _look_at_owners(self) -> None:
        from .succession import tell_former_owners

        with self._looking:
            tell_former_owners(self._offer.with_peers, self._notices)


def _bars(rights: Callable[[], "Rights"], names: Iterable[str]) -> bool:
    """Where anything cannot be worked out, the answer is yes."""
    try:
        return rights().bars_any(names)
    except Exception:
        return True
