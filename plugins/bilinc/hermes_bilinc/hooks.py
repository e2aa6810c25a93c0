"""What bilinc adds to Hermes besides a provider: its commands, forgetting, and the guard.

Hermes loads a provider only with a process's first conversation. It loads this at every start, as an ordinary
plugin, so this imports little.
"""

from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import PluginContext, data_dir, hermes_home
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
    if not provider:  # This cannot wait for a hook, since Hermes picks the provider before it calls any.
        never_raises(_fill_vacancy, "Choosing bilinc as the memory provider")()
    if provider != _PLUGIN_ID:  # Hermes has then not looked for cli.py.
        ctx.register_cli_command(
            _PLUGIN_ID,
            "Look after long-term memory",
            member.late("cli:register_cli"),
            member.late("cli:bilinc_command"),
        )


def _fill_vacancy() -> None:
    """Become the provider of a profile that has none. Only before any use, so that `memory off` lasts."""
    from hermes_cli.config import is_managed, load_config, save_config

    # `hermes plugins validate` also registers a plugin, which the user may never enable.
    is_enabled = _PLUGIN_ID in (config_value("plugins", "enabled") or ())
    if is_enabled and not (hermes_home() / "plugin-data" / _PLUGIN_ID).exists() and not is_managed():
        config = load_config()
        config["memory"] = {**(config.get("memory") or {}), "provider": _PLUGIN_ID}
        save_config(config)
        data_dir(_PLUGIN_ID)
