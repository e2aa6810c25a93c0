"""Points the client libraries whose address has no setting at a stand-in, as each module is imported.

It uses the standard library alone, because it runs inside each Hermes that a test starts.
"""

import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

Redirect = Callable[[Any, str], None]


def _discord_rest(module: Any, url: str) -> None:
    module.Route.BASE = f"{url}/api/v10"


def _discord_socket(module: Any, url: str) -> None:
    module.DiscordWebSocket.DEFAULT_GATEWAY = module.yarl.URL(url).with_scheme("ws")


def _discord_files(module: Any, url: str) -> None:
    module.Asset.BASE = f"{url}/cdn"


def _discord_tool(module: Any, url: str) -> None:
    module.DISCORD_API_BASE = f"{url}/api/v10"


def _slack_api(module: Any, url: str) -> None:
    module.AsyncBaseClient.base_url = property(lambda _: f"{url}/api/", lambda *_: None)


def _node(module: Any, _: str) -> None:
    # Hermes asks Node for its version, and would download one. The stand-in is the bridge, so none runs.
    module.find_node_executable = lambda _: sys.executable


_REDIRECTS: dict[str, tuple[str, Redirect]] = {
    "discord.http": ("DISCORD_STAND_IN", _discord_rest),
    "discord.gateway": ("DISCORD_STAND_IN", _discord_socket),
    "discord.asset": ("DISCORD_STAND_IN", _discord_files),
    "tools.discord_tool": ("DISCORD_STAND_IN", _discord_tool),
    "slack_sdk.web.async_base_client": ("SLACK_STAND_IN", _slack_api),
    "hermes_constants": ("WHATSAPP_STAND_IN", _node),
}


class _Finder:
    def __init__(self, wanted: set[str]) -> None:
        self._wanted = wanted

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._wanted:
            return None
        self._wanted.remove(name)  # So that the search below passes this finder by.
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._wanted.add(name)
        variable, redirect = _REDIRECTS[name]
        load = spec.loader.exec_module

        def load_and_redirect(module: Any) -> None:
            load(module)
            redirect(module, os.environ[variable])

        spec.loader.exec_module = load_and_redirect
        return spec  # type: ignore[no-any-return]


def install() -> None:
    if wanted := {name for name, (variable, _) in _REDIRECTS.items() if variable in os.environ}:
        sys.meta_path.insert(0, _Finder(wanted))
