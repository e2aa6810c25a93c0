"""screenpipe: what you saw and heard, recalled for the owner alone."""

from functools import partial

from ._shared.failures import never_raises
from ._shared.host import PluginContext, require_host
from .plugin import PLUGIN_ID, Plugin
from .schemas import SCHEMAS


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    plugin = Plugin()
    ctx.register_hook("pre_llm_call", never_raises(plugin.before_turn, "The screenpipe plugin"))
    ctx.register_hook("on_session_start", never_raises(plugin.cache.sweep, "Clearing Screenpipe excerpts"))
    for name, schema in SCHEMAS.items():
        ctx.register_tool(name, PLUGIN_ID, {"name": name, **schema}, partial(plugin.use_tool, name))
    ctx.register_command(
        "recall", plugin.command, description="Search what you saw and heard", args_hint="<query>"
    )
    ctx.on_unload(plugin.cache.close)
