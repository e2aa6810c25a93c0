# Generated from shared/runtime/hermes/busy.py by `nox -s vendor`. Do not edit.
"""Hermes hands a plugin's command to the model, as ordinary text, when it arrives during a turn."""

from collections.abc import Callable
from typing import Any

from .adapters import on_every_adapter, wrap
from .host import PluginContext

_GLANCE_SECONDS = 0.05


def hold_while_busy(ctx: PluginContext, command: str) -> None:
    """Make ``/command`` wait for the end of the running turn instead."""
    undoings: dict[object, Callable[[], None]] = {}
    waiting: set[object] = set()

    def attach(_: Any, adapter: Any) -> None:
        import asyncio

        async def later(event: Any, session: str) -> None:
            while session in adapter._active_sessions:
                await asyncio.sleep(_GLANCE_SECONDS)
            await type(adapter).handle_message(adapter, event)  # The instance's wrappers have seen it.

        async def hold(call_next: Any, event: Any, session: str) -> None:
            if event.get_command() != command:
                await call_next(event, session)
                return
            waiting.add(task := asyncio.create_task(later(event, session)))
            task.add_done_callback(waiting.discard)

        undoings.pop(adapter.platform, lambda: None)()
        undoings[adapter.platform] = wrap(adapter, "_handle_message_while_active", hold)

    def detach() -> None:
        while undoings:
            undoings.popitem()[1]()

    on_every_adapter(ctx, attach)
    ctx.on_unload(detach)
