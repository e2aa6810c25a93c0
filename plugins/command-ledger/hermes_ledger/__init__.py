"""command-ledger: which slash commands you use."""

from functools import cache, partial
from typing import Any

from . import cli
from ._shared.doctor.checkup import register_checkup
from ._shared.guard.guard import Guard
from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import PluginContext, deferred, require_host

PLUGIN_ID = "command-ledger"
COMMAND = "command-log"


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    source = cache(deferred(__name__, "settings:new_source"))
    hooks = cache(lambda: deferred(__name__, "hooks:Hooks")(source()))

    def call(hook: str, **arguments: Any) -> None:
        getattr(hooks(), hook)(**arguments)

    def answer(words: str) -> Any:
        return deferred(__name__, "commands:chat_command")(words, source())

    for name in ("pre_gateway_dispatch", "pre_command", "pre_llm_call"):
        ctx.register_hook(name, never_raises(partial(call, name), f"Recording slash commands in {name}"))
    register_checkup(ctx, PLUGIN_ID, __name__)
    Guard(PLUGIN_ID, lambda: source().current().owners, holds_words=False).register(ctx)
    summary, hint = "Show which slash commands you use", "[7d|all|march] [days|months|recent|unused]"
    ctx.register_command(COMMAND, answer, description=summary, args_hint=hint)
    for name in (COMMAND, PLUGIN_ID):
        ctx.register_cli_command(name, summary, cli.add_arguments, cli.run)
