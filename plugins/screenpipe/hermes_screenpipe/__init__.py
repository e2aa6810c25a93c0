"""screenpipe: what you saw and heard, recalled for the owner alone."""

from functools import partial

from ._shared.hermes.host import PluginContext
from ._shared.suite.member import Member
from .schemas import SCHEMAS

__all__ = ["PLUGIN_ID", "register"]

PLUGIN_ID = "screenpipe"


def register(ctx: PluginContext) -> None:
    member = Member(ctx, PLUGIN_ID, __name__)
    profile = member.opened("host:Profile")
    member.hook("pre_llm_call", member.late("hooks:before_turn", profile), "The screenpipe plugin")
    member.hook("on_session_start", lambda **_: profile().cache.sweep(), "Clearing Screenpipe excerpts")
    member.named_owners = lambda: profile().source.current().owners
    member.diagnose = member.late("doctor:diagnose", profile)
    member.join()
    for name, schema in SCHEMAS.items():
        use = partial(member.late("tools:use_tool", profile), name)
        ctx.register_tool(name, PLUGIN_ID, {"name": name, **schema}, use)
    ctx.register_command(
        "recall",
        member.late("commands:recall", profile),
        description="Search what you saw and heard, or see where the time went",
        args_hint="<query> | timeline | clip",
    )
    summary = "Timelines, clips, and checking the setup"
    ctx.register_cli_command(
        PLUGIN_ID, summary, member.late("cli:add_arguments"), member.late("cli:run", profile)
    )
