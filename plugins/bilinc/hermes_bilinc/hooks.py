"""What bilinc adds to Hermes besides a provider: its commands, forgetting, and the guard.

Hermes loads a provider only with a process's first conversation. Once bilinc is among ``plugins.enabled``,
this is also loaded at the start, as an ordinary plugin. So it imports little.
"""

from ._shared.doctor.checkup import register_checkup
from ._shared.forgetting.keepers import Forgetting, Keeper
from ._shared.guard.guard import Guard
from ._shared.hermes.busy import hold_while_busy
from ._shared.hermes.host import PluginContext, require_host
from .settings import PLUGIN_ID, current_settings


def register(ctx: PluginContext) -> None:
    require_host(PLUGIN_ID)
    register_checkup(ctx, PLUGIN_ID, __name__.rpartition(".")[0])
    Guard(PLUGIN_ID, lambda: current_settings().owners).register(ctx)
    Forgetting(PLUGIN_ID, _open_keeper).register(ctx)
    hold_while_busy(ctx, PLUGIN_ID)
    ctx.register_command(
        PLUGIN_ID,
        _answer,
        description="List, search, pin, restore or forget your memories",
        args_hint="[list|search|history|pin|restore|forget]",
    )


def _answer(typed: str) -> str:
    from .commands import answer

    return answer(typed)


def _open_keeper() -> Keeper:
    from .commands import open_keeper

    return open_keeper()
