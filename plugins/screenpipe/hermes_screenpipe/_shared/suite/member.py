# Generated from shared/runtime/suite/member.py by `nox -s vendor`. Do not edit.
"""A plugin's place among the five, and the hooks of the work that only one of them does.

Hermes starts a thread for each callback of most hooks, so only a plugin that leads registers the shared
ones. Hermes unloads all plugins together, so a leader never leaves the others behind.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..hermes.failures import never_raises
from ..hermes.host import PluginContext, is_isolated, require_host
from ..hermes.peers import HOOK, TOPIC, Peer, keepers_among, leader, peers

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from ..guard.enforcer import Enforcer

_CHECKUP = "Check that the installed plugins work"


class Member:
    """It is the plugin's ``Peer``. Set what differs from the defaults, and then call ``join``."""

    version = 1
    holds_words = True
    open_keeper: Callable[[], Any] | None = None

    def __init__(self, ctx: PluginContext, plugin_id: str, package: str) -> None:
        require_host(plugin_id)
        self._ctx, self.plugin_id, self._package = ctx, plugin_id, package
        self.release = str(getattr(getattr(ctx, "manifest", None), "version", ""))
        self.diagnose: Callable[[], list[Any]] = self.late("doctor:diagnose")
        self.folders: Callable[[], Iterable[Path]] = tuple
        self.named_owners: Callable[[], Sequence[str]] = tuple
        self.owners: Callable[[], Sequence[str]] = lambda: self.named_owners()

    def late(self, name: str, *first: Callable[[], object]) -> Callable[..., Any]:
        """The function ``module:name``, imported at its first call. ``first`` give its first arguments."""
        module, _, function = name.partition(":")
        find = cache(lambda: getattr(import_module(f".{module}", self._package), function))
        return lambda *args, **kwargs: find()(*(argument() for argument in first), *args, **kwargs)

    def opened(self, name: str) -> Callable[[], Any]:
        """The one instance of the class ``module:name``. It is made at first use, and closed at unloading."""
        kind, lock, made = self.late(name), threading.Lock(), list[Any]()

        def instance() -> Any:
            with lock:
                if not made:
                    made.append(kind())
                return made[0]

        self._ctx.on_unload(lambda: made and made[0].close())
        return instance

    def hook(self, name: str, callback: Callable[..., Any], subject: str) -> None:
        self._ctx.register_hook(name, never_raises(callback, subject))

    def command(self, name: str, answer: Callable[[str], Any], description: str, args_hint: str) -> None:
        """A slash command that waits for the end of a running turn."""
        from ..hermes.busy import hold_while_busy

        hold_while_busy(self._ctx, name)
        self._ctx.register_command(name, answer, description=description, args_hint=args_hint)

    def join(self) -> None:
        self._peers: list[Peer] = peers()
        self._peers.append(self)
        self._ctx.on_unload(partial(self._peers.remove, self))
        if leader(self._peers) is self:
            self._guard()
            self._check_up()
        if self.open_keeper and leader(keepers_among(self._peers)) is self:
            self._forget()

    @cached_property
    def enforcer(self) -> Enforcer:
        from ..guard.enforcer import Enforcer

        return Enforcer(self._peers)

    def _guard(self) -> None:
        from ..hermes.adapters import on_every_adapter

        def while_leading(method: str) -> Any:
            def guard(**arguments: Any) -> Any:
                return getattr(self.enforcer, method)(**arguments) if leader(self._peers) is self else None

            return guard

        def around_tool(**call: Any) -> Any:
            is_leading = leader(self._peers) is self
            return self.enforcer.around_tool(**call) if is_leading else call["next_call"](call["args"])

        before_message = while_leading("before_message")
        setattr(before_message, TOPIC, self._peers)
        self._ctx.register_hook(HOOK, before_message)
        self._ctx.register_hook("pre_tool_call", while_leading("before_tool"))
        self._ctx.register_hook("transform_llm_output", while_leading("before_reply"))
        if not is_isolated():
            self._ctx.register_middleware("tool_execution", around_tool)
        on_every_adapter(self._ctx, lambda _, adapter: while_leading("connected")(adapter=adapter))

    def _check_up(self) -> None:
        def add_arguments(parser: ArgumentParser) -> None:
            parser.add_argument("--json", action="store_true", help="print every check, as JSON")

        def in_shell(args: Namespace) -> int:
            from ..doctor import checkup

            return checkup.in_shell(self._peers, as_json=args.json)

        def in_chat(_: str) -> str:
            from ..doctor import checkup

            return checkup.in_chat(self._peers)

        # Hermes keeps the last of several commands of one name, which is the leader's.
        self._ctx.register_command("checkup", in_chat, description=_CHECKUP)
        self._ctx.register_cli_command("checkup", _CHECKUP, add_arguments, in_shell)

    def _forget(self) -> None:
        # These go by name, so that only a plugin with a keeper ships them.
        command = cache(self.late("_shared.forgetting.command:ForgetCommand"))
        replay = cache(self.late("_shared.forgetting.replay:Replay"))

        def screen(request: Any, session_id: str, api_call_count: int, **_: Any) -> Any:
            if leader(keepers_among(self._peers)) is not self:
                return request
            return replay().screened(request, session_id, opens_turn=api_call_count <= 1)

        def before_request(request: Any, next_call: Callable[[Any], Any], **about: Any) -> Any:
            return next_call(screened(request, **about) or request)

        screened = never_raises(screen, "Keeping forgotten words from the model")
        self._ctx.register_middleware("llm_execution", before_request)
        summary = "Find words wherever they are kept, to remove them"
        self.command("forget", lambda typed: command().run(typed, self._peers), summary, "[words]")
