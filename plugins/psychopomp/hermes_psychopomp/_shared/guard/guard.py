# Generated from shared/runtime/guard/guard.py by `nox -s vendor`. Do not edit.
"""A plugin's claim on the guard. Each plugin registers one, and only the one that leads loads the rest."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..hermes.adapters import on_every_adapter
from ..hermes.host import PluginContext, is_isolated
from ..hermes.peers import Offer

if TYPE_CHECKING:
    from .enforcer import Enforcer

TOPIC = "guard/1"
_HOOKS = {
    "pre_tool_call": "before_tool",
    "pre_gateway_dispatch": "before_message",
    "transform_llm_output": "before_reply",
}


class Guard:
    """Other plugins' guards read its attributes, and call ``enforcer``'s ``prepare_`` methods."""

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

    def register(self, ctx: PluginContext) -> None:
        self.release = str(getattr(getattr(ctx, "manifest", None), "version", ""))
        self._offer.register(ctx)
        for hook, method in _HOOKS.items():
            ctx.register_hook(hook, self._if_leading(method))
        if not is_isolated():
            ctx.register_middleware("tool_execution", self._around_tool)
        on_every_adapter(ctx, lambda _, adapter: self._if_leading("connected")(adapter=adapter))

    @cached_property
    def enforcer(self) -> "Enforcer":
        from .enforcer import Enforcer

        return Enforcer(self._offer)

    def _if_leading(self, method: str) -> Callable[..., Any]:
        def guard(**arguments: Any) -> Any:
            return getattr(self.enforcer, method)(**arguments) if self._offer.leads else None

        return guard

    def _around_tool(self, **call: Any) -> Any:
        return self.enforcer.around_tool(**call) if self._offer.leads else call["next_call"](call["args"])
