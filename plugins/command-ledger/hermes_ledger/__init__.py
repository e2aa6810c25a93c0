"""command-ledger: which slash commands you use."""

from typing import Any

from ._shared.failures import never_raises
from ._shared.host import PluginContext, require_host

PLUGIN_ID = "command-ledger"
COMMAND = "command-log"


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    ctx.register_hook("pre_command", never_raises(_record, "Recording slash commands"))
    summary = "Show which slash commands you use"
    ctx.register_command(
        COMMAND, _chat_command, description=summary, args_hint="[7d|all|today] [days|recent|unused]"
    )
    ctx.register_cli_command(COMMAND, summary, _add_shell_arguments, _shell_command)


# Every `hermes` command runs register(), so the rest is imported on first use.
def _record(**event: Any) -> None:
    from .recording import record

    record(**event)


def _chat_command(words: str) -> str:
    from .commands import chat_command

    return chat_command(words)


def _add_shell_arguments(parser: Any) -> None:
    parser.add_argument("words", nargs="*", help="the words of /command-log; `help` lists them")
    formats = parser.add_mutually_exclusive_group()
    for name in ("json", "csv"):
        formats.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=f"print {name.upper()}"
        )


def _shell_command(args: Any) -> int:
    from .commands import shell_command

    return shell_command(" ".join(args.words), args.format or "text")
