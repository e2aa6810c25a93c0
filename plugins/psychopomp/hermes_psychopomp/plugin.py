"""What Hermes calls. Every `hermes` command registers this, so the rest is imported on first use."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import PLUGIN_ID
from ._shared.adapters import on_every_adapter
from ._shared.failures import never_raises
from ._shared.host import PluginContext
from .schemas import TOOLS

if TYPE_CHECKING:
    from .door import Door
    from .turns import Turns

_SUMMARY = "Your Book, your sealed letters, and the watch that carries them"


class Plugin:
    """One for each profile."""

    def __init__(self) -> None:
        self._door: Door | None = None

    def register(self, ctx: PluginContext) -> None:
        ctx.register_hook("pre_llm_call", never_raises(self._before_turn, "Noting signs of life"))
        ctx.register_hook("pre_gateway_dispatch", never_raises(_mask_codes, "Masking codes"))
        ctx.register_command(
            PLUGIN_ID,
            self._chat_command,
            description=_SUMMARY,
            args_hint="[status|here|invite|rehearse|help]",
        )
        ctx.register_cli_command(PLUGIN_ID, _SUMMARY, _add_shell_arguments, _shell_command)
        for schema in TOOLS:
            ctx.register_tool(schema["name"], PLUGIN_ID, schema, partial(_call_tool, schema["name"]))
        ctx.register_skill(
            "weekly-page",
            Path(__file__).parent / "skills/weekly-page/SKILL.md",
            "Write a page of the owner's Book, a year in review, or a letter to seal.",
        )
        on_every_adapter(ctx, self._attach)
        ctx.on_unload(self._unload)

    def _attach(self, native: Any, adapter: Any) -> None:
        from .door import Door

        self._door = self._door or Door()
        self._door.attach(native, adapter)

    def _unload(self) -> None:
        if self._door:
            self._door.close()

    @cached_property
    def _turns(self) -> "Turns":
        from .turns import Turns

        return Turns()

    def _before_turn(self, **turn: Any) -> dict[str, str] | None:
        return self._turns.before(**turn)

    def _chat_command(self, words: str) -> str | None:
        from .slash import slash_command

        return slash_command(words, self._door.post if self._door else None)


def _mask_codes(event: Any, **_: Any) -> dict[str, str] | None:
    """The door sees a message first, except under isolation or on an adapter that no plugin is given."""
    from ._shared.confidential import conceal

    text = event.text or ""
    return {"action": "rewrite", "text": masked} if (masked := conceal(text)) != text else None


def _call_tool(name: str, arguments: dict[str, Any], **_: Any) -> str:
    from .tools import call

    return call(name, arguments)


def _add_shell_arguments(parser: Any) -> None:
    parser.add_argument("words", nargs="*", help="a verb and what it needs; `help` lists the verbs")
    letter = parser.add_argument_group("seal")
    letter.add_argument("--to", metavar="NAME", help="whom the letter is for")
    letter.add_argument("--channel", default="", help="platform:chat-id, or the name of a witness")
    letter.add_argument("--subject", default="", help="shown on the envelope, so it is not sealed")
    letter.add_argument(
        "--no-fallback", action="store_true", help="never hand it to a witness, even if its channel fails"
    )


def _shell_command(args: Any) -> int:
    from .shell import shell_command

    return shell_command(args)
