"""bilinc: long-term memory with a history, on this machine or in Bilinc.

Hermes loads ``cli.py`` without running this file, so no other module imports from it.
"""

from typing import Any


def register(ctx: Any) -> None:
    """A wheel's entry point as a provider. ``hooks`` is its entry point as a plugin."""
    ctx.register_memory_provider(new_provider())


def is_loading_provider(ctx: Any) -> bool:
    """Hermes loads a folder twice: among its plugins, and with a narrower ``ctx`` for each conversation."""
    from ._shared.hermes.host import is_isolated

    return not hasattr(ctx, "get_config") or is_isolated()


def new_provider() -> Any:
    from .provider import BilincProvider

    return BilincProvider()


def register_hooks(ctx: Any) -> None:
    from . import hooks

    hooks.register(ctx)
