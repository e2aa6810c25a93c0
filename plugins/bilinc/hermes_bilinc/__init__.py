"""bilinc: long-term memory that is current, survives outages and shows its history.

Hermes loads ``cli.py`` without running this file, so no other module imports from it.
"""

from typing import Any


def new_provider() -> Any:
    from .provider import BilincProvider

    return BilincProvider()


def register(ctx: Any) -> None:
    ctx.register_memory_provider(new_provider())
