# Generated from shared/runtime/hermes/peers.py by `nox -s vendor`. Do not edit.
"""How the plugins of one profile find each other, though none imports another and their versions may differ.

A plugin makes an offer on a topic. It waits among Hermes's hooks, so it ends when its plugin is unloaded.
Each plugin has its own copy of every class, so an offer is known by its attributes, and so is what it holds.
"""

from typing import Any

from .host import PluginContext

_HOOK = "pre_gateway_dispatch"


class Offer:
    def __init__(self, topic: str, plugin_id: str, value: Any, version: int = 1) -> None:
        """Raise ``version`` when the shared work improves. A value of another shape needs a new topic."""
        self.suite_topic, self.plugin_id, self.value, self.version = topic, plugin_id, value, version

    def __call__(self, **_: object) -> None:
        """Hermes calls it as a hook."""

    def register(self, ctx: PluginContext) -> None:
        ctx.register_hook(_HOOK, self)

    @property
    def with_peers(self) -> list["Offer"]:
        """Under isolation a plugin sees no offer, and works alone."""
        return offers(self.suite_topic) or [self]

    @property
    def leads(self) -> bool:
        """Whether this plugin does the work that is to be done once. The newest does."""
        return leader(self.with_peers).plugin_id == self.plugin_id


def leader(among: list[Offer]) -> Offer:
    return max(among, key=lambda offer: (offer.version, offer.plugin_id))


def offers(topic: str) -> list[Offer]:
    """Those of the active profile, one for each plugin."""
    from hermes_cli.plugins import iter_hook_callbacks

    found = (each for each in iter_hook_callbacks(_HOOK) if getattr(each, "suite_topic", None) == topic)
    return list({offer.plugin_id: offer for offer in found}.values())
