from . import register
from ._shared.host import PluginContext


class Plugin:
    def register(self, ctx: PluginContext) -> None:
        register(ctx)
