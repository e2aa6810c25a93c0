"""psychopomp: your Book, your sealed letters, and the watch that carries them."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._shared.hermes.host import PluginContext, deferred, require_host

if TYPE_CHECKING:
    from .actions.forgetting import BookKeeper

__all__ = ["PLUGIN_ID", "register"]

PLUGIN_ID = "psychopomp"
_SUMMARY = "Your Book, your sealed letters, and the watch that carries them"


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    from . import cli
    from ._shared.doctor.checkup import register_checkup
    from ._shared.forgetting.keepers import Forgetting
    from ._shared.guard.guard import Guard
    from ._shared.hermes.adapters import on_every_adapter
    from ._shared.hermes.failures import never_raises
    from .actions.schemas import TOOLS
    from .platforms import Platforms

    platforms = Platforms()
    turns = cache(deferred(__name__, "hooks:Turns"))
    ctx.register_hook(
        "pre_llm_call", never_raises(lambda **turn: turns().before(**turn), "Noting signs of life")
    )
    ctx.register_hook(
        "pre_gateway_dispatch", never_raises(deferred(__name__, "hooks:mask_codes"), "Masking codes")
    )
    register_checkup(ctx, PLUGIN_ID, __name__)
    Guard(PLUGIN_ID, _named_owners, owners=deferred(__name__, "host:owner_identities")).register(ctx)
    Forgetting(PLUGIN_ID, _keeper).register(ctx)
    ctx.register_command(
        PLUGIN_ID,
        platforms.chat_command,
        description=_SUMMARY,
        args_hint="[status|here|invite|rehearse|help]",
    )
    ctx.register_cli_command(PLUGIN_ID, _SUMMARY, cli.add_arguments, cli.shell_command)
    for schema in TOOLS:
        ctx.register_tool(schema["name"], PLUGIN_ID, schema, partial(_call_tool, schema["name"]))
    ctx.register_skill(
        "weekly-page",
        Path(__file__).parent / "skills/weekly-page/SKILL.md",
        "Write a page of the owner's Book, a year in review, or a letter to seal.",
    )
    on_every_adapter(ctx, platforms.attach)
    ctx.on_unload(platforms.close)


def _named_owners() -> tuple[str, ...]:
    from .settings import new_source

    return new_source().current().owners


def _keeper() -> "BookKeeper":
    from .actions.forgetting import BookKeeper
    from .host import active_service, owners_refusal

    return BookKeeper(partial(active_service, "/forget"), owners_refusal)


def _call_tool(name: str, arguments: dict[str, Any], **_: Any) -> str:
    from .tools import call

    return call(name, arguments)
