"""What the ledger asks of Hermes."""

from typing import Any

from . import COMMAND
from .counting.insights import Command
from .storage.rows import UNKNOWN

_UNCOUNTED = "in chats, skill commands and commands sent during a turn are not counted"
PRIVATE_NAMES = {
    "gateway.run:GatewayRunner._is_user_authorized_for_source": _UNCOUNTED,
    "gateway.run:GatewayRunner._session_key_for_source": _UNCOUNTED,
    "gateway.run:GatewayRunner._hm_quick_commands": _UNCOUNTED,
    "hermes_cli.commands:_is_gateway_available": "`unused` fails, and unknown commands are not counted",
}


def available_commands(*, is_chat: bool) -> list[Command]:
    """Those that Hermes offers in a chat, or else at a terminal."""
    from agent.skill_bundles import get_skill_bundles
    from agent.skill_commands import get_skill_commands
    from hermes_cli.commands import COMMAND_REGISTRY, _is_gateway_available
    from hermes_cli.plugins import get_plugin_commands

    others = {"Plugins": get_plugin_commands(), "Skills": {**get_skill_commands(), **get_skill_bundles()}}
    return [
        *(
            Command(command.name, command.category, command.description)
            for command in COMMAND_REGISTRY
            if (_is_gateway_available(command) if is_chat else not command.gateway_only)
        ),
        *(
            Command(name.removeprefix("/"), category, " ".join(str(about.get("description") or "").split()))
            for category, commands in others.items()
            for name, about in commands.items()
            if name != COMMAND
        ),
    ]


def nearest_command(typed: str) -> str:
    """The command that a word is a slip of the fingers for, if any."""
    from difflib import get_close_matches

    names = [COMMAND, *(command.name for command in available_commands(is_chat=True))]
    return "".join(get_close_matches(typed.lower().replace("_", "-"), names, 1, 0.75))


def admitted_session(gateway: Any, source: Any) -> str | None:
    """The sender's session key, or None for someone whom Hermes does not admit."""
    is_admitted = gateway._is_user_authorized_for_source(source)
    return str(gateway._session_key_for_source(source)) if is_admitted else None


def commands_meant(gateway: Any, typed: str, arguments: str) -> list[str]:
    """The command that a word in a chat stands for, in Hermes's order, and the skills stacked after it."""
    from agent.skill_bundles import resolve_bundle_command_key
    from agent.skill_commands import resolve_skill_command_key, split_stacked_skill_commands
    from hermes_cli.commands import resolve_command
    from hermes_cli.plugins import get_plugin_commands

    if not resolve_command(typed) and (quick := gateway._hm_quick_commands().get(typed)):
        if not (target := quick.get("type") == "alias" and str(quick.get("target") or "").split()):
            return [typed]
        typed = target[0].removeprefix("/")
    if built_in := resolve_command(typed):
        return [built_in.name]
    # Telegram spells /two-words as /two_words.
    if name := next((n for n in (typed, typed.replace("_", "-")) if n in get_plugin_commands()), None):
        return [name]
    if bundle := resolve_bundle_command_key(typed):
        return [bundle]
    if skill := resolve_skill_command_key(typed):
        return [skill, *split_stacked_skill_commands(arguments)[0]]
    return [UNKNOWN]


def skills_invoked(message: object) -> list[str]:
    """The skill commands that a turn's message was expanded from."""
    from agent.skill_commands import describe_skill_invocation

    # A message that only carries an auto-loaded skill is described by its own words, so it is left out.
    if not (isinstance(message, str) and message.startswith("[IMPORTANT: The user has invoked")):
        return []
    label = (describe_skill_invocation(message, separator="\n") or "").partition("\n")[0]
    return [name.strip().replace(" ", "-").replace("_", "-") for name in label.split("/")[1:]]
