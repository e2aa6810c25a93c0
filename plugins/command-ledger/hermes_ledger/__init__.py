"""command-ledger: which slash commands you use."""

from functools import partial

from . import cli
from ._shared.doctor.checkup import register_checkup
from ._shared.guard.guard import Guard
from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import PluginContext, require_host
from .hooks import Hooks
from .settings import COMMAND, PLUGIN_ID, Source, new_source

__all__ = ["register"]


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    source = new_source()
    hooks = Hooks(source)
    for name in ("pre_gateway_dispatch", "pre_command", "pre_llm_call"):
        ctx.register_hook(name, never_raises(getattr(hooks, name), f"Recording slash commands in {name}"))
    register_checkup(ctx, PLUGIN_ID, __name__)
    Guard(PLUGIN_ID, lambda: source.current().owners, holds_words=False).register(ctx)
    summary, hint = "Show which slash commands you use", "[7d|all|march] [days|months|recent|unused]"
    ctx.register_command(COMMAND, partial(_chat_command, source), description=summary, args_hint=hint)
    for name in (COMMAND, PLUGIN_ID):
        ctx.register_cli_command(name, summary, cli.add_arguments, cli.run)


def _chat_command(source: Source, words: str) -> str:
    from .commands import chat_command  # Every `hermes` command runs register(), so this waits for first use.

    return chat_command(words, source)
