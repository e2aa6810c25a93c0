"""screenpipe: what you saw and heard, recalled for the owner alone."""

from functools import partial

from . import cli, commands, hooks, tools
from ._shared.doctor.checkup import register_checkup
from ._shared.guard.guard import Guard
from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import PluginContext, require_host
from .host import Profile
from .settings import PLUGIN_ID

__all__ = ["PLUGIN_ID", "register"]


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    profile = Profile()
    ctx.register_hook(
        "pre_llm_call", never_raises(partial(hooks.before_turn, profile), "The screenpipe plugin")
    )
    ctx.register_hook("on_session_start", never_raises(profile.cache.sweep, "Clearing Screenpipe excerpts"))
    register_checkup(ctx, PLUGIN_ID, __name__, profile)
    Guard(PLUGIN_ID, lambda: profile.source.current().owners).register(ctx)
    for name, schema in tools.SCHEMAS.items():
        ctx.register_tool(name, PLUGIN_ID, {"name": name, **schema}, partial(tools.use_tool, profile, name))
    summary = "Search what you saw and heard, or see where the time went"
    ctx.register_command(
        "recall",
        partial(commands.recall, profile),
        description=summary,
        args_hint="<query> | timeline | clip",
    )
    ctx.register_cli_command(
        PLUGIN_ID, "Timelines, clips, and checking the setup", cli.add_arguments, partial(cli.run, profile)
    )
    ctx.on_unload(profile.close)
