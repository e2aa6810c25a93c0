"""What bilinc adds to Hermes besides a provider: its commands, forgetting, and the guard.

Hermes loads a provider only with a process's first conversation. It loads this at every start, as an ordinary
plugin, so this imports little.
"""

from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import PluginContext, hermes_home
from ._shared.settings.config import config_value
from ._shared.suite.member import Member

_PLUGIN_ID = "bilinc"  # settings.py has it too, but is dear to import.


def register(ctx: PluginContext) -> None:
    member = Member(ctx, _PLUGIN_ID, __name__.rpartition(".")[0])
    settings = member.late("settings:current_settings")
    member.named_owners = lambda: settings().owners
    member.open_keeper = member.late("commands:open_keeper")
    member.join()
    member.command(
        _PLUGIN_ID,
        member.late("commands:answer"),
        "List, search, pin, restore or forget your memories",
        "[list|search|history|pin|restore|forget]",
    )
    provider = config_value("memory", "provider")
    # This cannot wait for a hook, since Hermes picks the provider before it calls any. It is done only
    # before any use, so that `hermes memory off` lasts.
    if not (provider or (hermes_home() / "plugin-data" / _PLUGIN_ID).exists()):
        never_raises(member.late("host:become_provider"), "Choosing bilinc as the memory provider")()
    if provider != _PLUGIN_ID:  # Hermes has then not looked for cli.py.
        ctx.register_cli_command(
            _PLUGIN_ID,
            "Look after long-term memory",
            member.late("cli:register_cli"),
            member.late("cli:bilinc_command"),
        )
