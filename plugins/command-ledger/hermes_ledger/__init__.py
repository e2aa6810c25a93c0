"""command-ledger: which slash commands you use."""

from functools import cache, partial
from typing import Any

from ._shared.hermes.host import PluginContext
from ._shared.suite.member import Member

PLUGIN_ID = "command-ledger"
COMMAND = "command-log"


def register(ctx: PluginContext) -> None:
    member = Member(ctx, PLUGIN_ID, __name__)
    source = cache(member.late("settings:new_source"))
    hooks = cache(member.late("hooks:Hooks", source))

    def call(hook: str, **arguments: Any) -> None:
        getattr(hooks(), hook)(**arguments)

    for name in ("pre_gateway_dispatch", "pre_command", "pre_llm_call"):
        member.hook(name, partial(call, name), f"Recording slash commands in {name}")
    member.named_owners, member.holds_words = lambda: source().current().owners, False
    member.join()
    summary, hint = "Show which slash commands you use", "[7d|all|march] [days|months|recent|unused]"
    answer = member.late("commands:chat_command")
    ctx.register_command(COMMAND, lambda words: answer(words, source()), description=summary, args_hint=hint)
    for name in (COMMAND, PLUGIN_ID):
        ctx.register_cli_command(name, summary, member.late("cli:add_arguments"), member.late("cli:run"))
