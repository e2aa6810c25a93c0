# Generated from shared/runtime/hermes/adapters.py by `nox -s vendor`. Do not edit.
"""Reaching a profile's live platform adapters, and observing one instance without patching its class."""

from __future__ import annotations

import contextvars
import functools
import inspect
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..settings.config import config_value
from .host import PluginContext, hermes_home, is_isolated

if TYPE_CHECKING:
    from .protocols import Adapter, Client

# Adapters built into the gateway. The others are plugins, which the registry names.
_BUILT_IN = (
    "api_server", "bluebubbles", "homeassistant", "msgraph_webhook", "qqbot", "signal", "webhook",
    "wecom_callback", "weixin", "whatsapp_cloud", "yuanbao",
)  # fmt: skip
_LONGEST_RELOAD_SECONDS = 30


def on_every_adapter(ctx: PluginContext, attach: Callable[[Client, Adapter], None]) -> None:
    """Call ``attach(native_client, adapter)`` on the gateway's loop when any adapter connects.

    A reconnect can bring the same adapter again with a new client. Under isolation nothing is called.
    """
    if is_isolated():
        return
    # One factory serves all of a plugin's callers, since each is registered for some thirty platforms.
    attachers = ctx.suite_attachers = [*getattr(ctx, "suite_attachers", ()), attach]
    if len(attachers) > 1:
        return
    from gateway.platform_registry import platform_registry

    handovers: dict[object, Callable[[], None]] = {}

    def factory(native: Client, adapter: Adapter) -> None:
        from .failures import never_raises

        handovers[adapter.platform] = _handover(adapter)
        profile = contextvars.copy_context()
        profile.run(_bind_secrets)
        for each in ctx.suite_attachers:
            profile.run(never_raises(each, "Attaching to a chat platform"), native, adapter)

    def hand_over() -> None:
        while handovers:
            handovers.popitem()[1]()

    ctx.on_unload(hand_over)

    # Hermes runs a factory once per name, so under its old name a reloaded plugin would get no adapter.
    factory.__qualname__ += f"_{os.urandom(4).hex()}"
    for platform in {*_BUILT_IN, *platform_registry.registered_names(), *(config_value("platforms") or ())}:
        ctx.register_platform_handler(platform, factory)


def _bind_secrets() -> None:
    """With several profiles, Hermes connects the default one's adapters without binding its secrets."""
    from agent import secret_scope

    if secret_scope.is_multiplex_active() and secret_scope.current_secret_scope() is None:
        home = hermes_home()
        secret_scope.set_secret_scope(secret_scope.build_profile_secret_scope(home), profile_home=str(home))


def _handover(adapter: Adapter) -> Callable[[], None]:
    """What passes an adapter to the reloaded plugin. Hermes does so only when a reload adds a new one."""
    import asyncio

    loop, profile = asyncio.get_running_loop(), contextvars.copy_context()

    def offer(until: float) -> None:
        adapter.rewire_plugin_handlers()  # It runs only the factories that have not had this adapter.
        if loop.time() < until:
            loop.call_later(0.05, offer, until)

    def begin() -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(offer, loop.time() + _LONGEST_RELOAD_SECONDS, context=profile)

    return begin


def wrap(instance: object, method: str, around: Callable[..., Any]) -> Callable[[], None]:
    """Route calls of one instance's method through ``around(call_next, *args, **kwargs)``.

    ``around`` is async if the method is. Returns the undo, which leaves other plugins' wrappers in place.
    """
    original = getattr(instance, method)
    is_active = True

    def call(*args: Any, **kwargs: Any) -> Any:
        inner = wrapper.__wrapped__
        return around(inner, *args, **kwargs) if is_active else inner(*args, **kwargs)

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        return await call(*args, **kwargs)

    def undo() -> None:
        nonlocal is_active
        is_active = False
        outer: Any = vars(instance).get(method)
        if outer is wrapper:
            setattr(instance, method, wrapper.__wrapped__)
            if getattr(wrapper.__wrapped__, "__func__", None) is getattr(type(instance), method, wrapper):
                delattr(instance, method)
            return
        while inspect.isfunction(outer) and hasattr(outer, "__wrapped__"):
            if outer.__wrapped__ is wrapper:
                outer.__wrapped__ = wrapper.__wrapped__
            outer = outer.__wrapped__

    wrapper: Any = functools.wraps(original)(call_async if inspect.iscoroutinefunction(original) else call)
    setattr(instance, method, wrapper)
    return undo
