"""What bilinc adds to Hermes besides a provider: its commands, forgetting, and the guard.

Hermes loads a provider only with a process's first conversation. Once bilinc is among ``plugins.enabled``,
this is also loaded at the start, as an ordinary plugin. So it imports little.
"""

from ._shared.doctor.checkup import register_checkup
from ._shared.forgetting.keepers import Forgetting
from ._shared.guard.guard import Guard
from ._shared.hermes.busy import hold_while_busy
from ._shared.hermes.host import PluginContext, deferred, require_host

_PLUGIN_ID = "bilinc"  # settings.py has it too, but is dear to import.


def register(ctx: PluginContext) -> None:
    require_host(_PLUGIN_ID)
    package = __name__.rpartition(".")[0]
    register_checkup(ctx, _PLUGIN_ID, package)
    Guard(_PLUGIN_ID, lambda: deferred(package, "settings:current_settings")().owners).register(ctx)
    Forgetting(_PLUGIN_ID, deferred(package, "commands:open_keeper")).register(ctx)
    hold_while_busy(ctx, _PLUGIN_ID)
    ctx.register_command(
        _PLUGIN_ID,
        deferred(package, "commands:answer"),
        description="List, search, pin, restore or forget your memories",
        args_hint="[list|search|history|pin|restore|forget]",
    )
