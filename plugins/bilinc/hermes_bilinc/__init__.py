"""bilinc: long-term memory with a history, on this machine or in Bilinc.

Hermes loads ``cli.py`` without running this file, so no other module imports from it.
"""

from typing import Any


def register(ctx: Any) -> None:
    """A wheel's entry point as a provider. ``hooks`` is its entry point as a plugin."""
    from .provider import BilincProvider

    ctx.register_memory_provider(BilincProvider())


def register_folder(ctx: Any) -> None:
    """Hermes loads a folder twice: among its plugins, and with a narrower ``ctx`` for each conversation."""
    from . import hooks
    from ._shared.hermes.host import is_isolated

    if hasattr(ctx, "get_config") and not is_isolated():
        hooks.register(ctx)
    else:
        register(ctx)
