# Generated from shared/runtime/doctor/guests.py by `nox -s vendor`. Do not edit.
"""What the other people whom Hermes admits can really reach."""

from collections.abc import Iterator, Sequence

from ..guard.places import PLUGIN_IDS
from ..guard.reach import REACH, Reach, reach_of
from ..guard.rights import TRUSTED_KEY, trusted
from ..hermes.caller import EVERY_PLATFORM
from ..hermes.host import is_isolated
from ..hermes.owners import admitted_people, who_owns
from ..hermes.peers import peers
from ..settings.config import config_value
from .checks import Check, failed, note, passed

_NAME = "Other people"


def check_guests(plugin_id: str, owners: Sequence[str]) -> Iterator[Check]:
    if names := trusted():
        cause = f"{TRUSTED_KEY} gives {', '.join(names)} the terminal, which reads all of the plugins' data."
        yield note(_NAME, cause, "Remove from that list anyone who should not.")
    if not (others := admitted_people() - set(who_owns(owners, "")[0])):
        yield from () if names else [passed(_NAME, "Hermes admits nobody else.")]
        return
    platforms = {person.partition(":")[0].replace(EVERY_PLATFORM, "telegram") for person in others}
    findings = [*_check_tools(plugin_id, platforms), *_check_hermes(platforms)]
    yield from findings
    if not (names or findings):
        yield passed(_NAME, "Their agents can run no code here, and read neither your data nor your chats.")


def _check_tools(plugin_id: str, platforms: set[str]) -> Iterator[Check]:
    from hermes_cli.plugins import discover_plugins
    from hermes_cli.tools_config import _get_platform_tools
    from toolsets import resolve_toolset

    discover_plugins()
    offered = {name for platform in platforms for name in _get_platform_tools(config_value(), platform)}
    is_guarded = plugin_id != "command-ledger" or any(peer.holds_words for peer in peers())
    if not (is_guarded or config_value("memory", "provider") == "bilinc"):
        if ways := sorted(offered & {"terminal", "code_execution", "session_search"}):
            cure = f"To close that, add {', '.join(ways)} to the list agent.disabled_toolsets."
            yield note(_NAME, "The ledger holds nobody's words, so alone it takes no tool away.", cure)
        return
    if is_isolated() or config_value("plugins", "isolation") == "host":
        yield failed(
            _NAME, "Under isolation, `@file:` in their messages reads any file.", "Remove that setting."
        )
    foreign = {tool for name in offered - set(PLUGIN_IDS) for tool in resolve_toolset(name)} - REACH.keys()
    if unknown := sorted(tool for tool in foreign if reach_of(tool) is Reach.NOTHING):
        cause = f"They can use other plugins' tools, whose reach is not known: {', '.join(unknown)}."
        yield note(_NAME, cause, "Turn off any that reads files or runs code: `hermes tools`.")


def _check_hermes(platforms: set[str]) -> Iterator[Check]:
    """What Hermes itself shows to everyone, by no tool."""
    switches = {"USER.md": "user_profile_enabled", "MEMORY.md": "memory_enabled"}
    if shown := [name for name, switch in switches.items() if config_value("memory", switch) is not False]:
        cause = f"Hermes puts its own {' and '.join(shown)} into everyone's prompt."
        cure = f"Keep private things out of those, or set memory.{switches[shown[0]]} to false."
        yield note(_NAME, cause, cure)
    limits = (("allow_admin_from",), ("extra", "allow_admin_from"))
    if open_ones := sorted(p for p in platforms if not any(config_value("platforms", p, *k) for k in limits)):
        cause = "They can use Hermes's own slash commands, such as /model and /restart."
        yield note(_NAME, cause, f"Name yourself in platforms.{open_ones[0]}.extra.allow_admin_from.")
