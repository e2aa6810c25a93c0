"""psychopomp: your Book, your sealed letters, and the watch that carries them."""

from ._shared.host import PluginContext, require_host

PLUGIN_ID = "psychopomp"


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    from .plugin import Plugin

    Plugin().register(ctx)
