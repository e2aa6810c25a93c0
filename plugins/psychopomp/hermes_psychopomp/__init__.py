"""psychopomp: your Book, your sealed letters, and the watch that carries them."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from ._shared.hermes.host import PluginContext
from ._shared.suite.member import Member

__all__ = ["PLUGIN_ID", "register"]

PLUGIN_ID = "psychopomp"
_SUMMARY = "Your Book, your sealed letters, and the watch that carries them"


def register(ctx: PluginContext) -> None:
    member = Member(ctx, PLUGIN_ID, __name__)
    from ._shared.hermes.adapters import on_every_adapter
    from .platforms import Platforms
    from .schemas import TOOLS

    platforms, turns = Platforms(), cache(member.late("hooks:Turns"))
    member.hook("pre_llm_call", lambda **turn: turns().before(**turn), "Noting signs of life")
    member.hook("pre_gateway_dispatch", member.late("hooks:mask_codes"), "Masking codes")
    source = cache(member.late("settings:new_source"))
    member.named_owners = lambda: source().current().owners
    member.owners, member.open_keeper = member.late("host:owner_identities"), member.late("host:open_keeper")
    member.join()
    ctx.register_command(
        PLUGIN_ID,
        platforms.chat_command,
        description=_SUMMARY,
        args_hint="[status|here|invite|rehearse|help]",
    )
    ctx.register_cli_command(
        PLUGIN_ID, _SUMMARY, member.late("cli:add_arguments"), member.late("cli:shell_command")
    )
    for schema in TOOLS:
        ctx.register_tool(schema["name"], PLUGIN_ID, schema, partial(_call_tool, schema["name"]))
    ctx.register_skill(
        "weekly-page",
        Path(__file__).parent / "skills/weekly-page/SKILL.md",
        "Write a page of the owner's Book, a year in review, or a letter to seal.",
    )
    on_every_adapter(ctx, platforms.attach)
    ctx.on_unload(platforms.close)


def _call_tool(name: str, arguments: dict[str, Any], **_: Any) -> str:
    from .tools import call

    return call(name, arguments)
