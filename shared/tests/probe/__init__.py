"""``/probe`` describes the gateway's threads and wrappers."""

import gc
import inspect
import json
import threading
from collections import Counter

from hermes_cli.plugins import get_plugin_manager
from hermes_constants import get_hermes_home


def chain_of(method):
    while inspect.isfunction(method) and hasattr(method, "__wrapped__"):
        yield method
        method = method.__wrapped__


def wrappers_on(instance):
    chains = {name: list(chain_of(value)) for name, value in vars(instance).items()}
    return {name: chain for name, chain in chains.items() if chain}


def register(ctx):
    async def probe(_):
        adapter = next(found for found in gc.get_objects() if type(found).__name__ == "TelegramAdapter")
        seen = {
            "load_order": [name for name, plugin in get_plugin_manager()._plugins.items() if plugin.enabled],
            "threads": Counter(thread.name for thread in threading.enumerate()),
            "wrappers": {name: len(chain) for name, chain in wrappers_on(adapter).items()},
            "handlers": sum(map(len, adapter._app.handlers.values())),
            "readers": len(adapter._app.updater.bot._readers),
        }
        (get_hermes_home() / "probe.json").write_text(json.dumps(seen))
        return "Probed."

    ctx.register_command("probe", probe)
