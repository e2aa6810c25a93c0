"""bilinc: long-term memory that is current, survives outages and shows its history.

Hermes loads ``cli.py`` without running this file, so no other module imports from it.
"""

from typing import Any

__all__ = ["new_provider", "register"]


def new_provider(ctx: Any = None) -> Any:
    """With ``ctx``, it also guards its files."""
    from .provider import BilincProvider

    return BilincProvider(ctx)


def register(ctx: Any) -> None:
    ctx.register_memory_provider(new_provider(ctx))
