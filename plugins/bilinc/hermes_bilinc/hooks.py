"""What bilinc adds to Hermes besides a provider: its commands, forgetting, and the guard.

Hermes loads a provider only with a process's first conversation. Once bilinc is among ``plugins.enabled``,
this is also loaded at the start, as an ordinary plugin. So it imports little.
"""

from ._shared.hermes.host import PluginContext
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
