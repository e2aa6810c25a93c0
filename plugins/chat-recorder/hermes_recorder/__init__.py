"""chat-recorder: every gateway chat, in a Markdown vault."""

import sys
import threading
from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._shared.hermes.adapters import on_every_adapter
from ._shared.hermes.host import PluginContext, data_dir
from ._shared.suite.member import Member
from .schemas import TOOLS

if TYPE_CHECKING:
    from .platforms.recorder import Recorder
    from .search.serving import Serving
    from .settings import Archive, Settings, Source

__all__ = ["PLUGIN_ID", "register"]

PLUGIN_ID = "chat_recorder"
_HOOKS = ("pre_gateway_dispatch", "gateway_platform_event", "pre_llm_call", "post_llm_call")


def register(ctx: PluginContext) -> None:
    member, recorder = Member(ctx, PLUGIN_ID, __name__), _OnFirstUse()
    for name in _HOOKS:
        member.hook(name, recorder.hook(name), f"chat-recorder's {name} hook")
    on_every_adapter(ctx, lambda native, adapter: recorder.get().attach(native, adapter))
    member.named_owners, member.folders = (
        lambda: recorder.settings().owners,
        lambda: [recorder.settings().root],
    )
    member.open_keeper = lambda: recorder.archive().keeper()
    member.join()
    for verb, (description, properties) in TOOLS.items():
        name, parameters = f"{PLUGIN_ID}_{verb}", {"type": "object", "properties": properties}
        schema = {"name": name, "description": description, "parameters": parameters}
        ctx.register_tool(name, PLUGIN_ID, schema, partial(member.late("tools:use"), recorder.archive, verb))
    chats = cache(partial(member.late("commands:ChatsCommand"), recorder.archive))
    member.hook(
        "pre_gateway_dispatch", lambda **message: chats().notice(**message), "Noticing files for /chats"
    )
    member.command("chats", lambda typed: chats().run(typed), "Search your chats, or import one", "[words]")
    ctx.register_skill(
        "weekly-digest",
        Path(__file__).parent / "skills/weekly-digest/SKILL.md",
        "Write or schedule a digest of the owner's chats.",
    )
    ctx.on_unload(recorder.close)
    if "send" in sys.argv and "tools.send_message_tool" in sys.modules:  # This process is `hermes send`.
        from .platforms import standalone

        ctx.on_unload(standalone.observe(recorder.settings))
    ctx.register_cli_command(
        "chat-recorder",
        "Look after the vault of recorded chats",
        member.late("cli:add_arguments"),
        member.late("cli:run"),
    )


class _OnFirstUse:
    """Every `hermes` command runs register(), so the recorder is imported only once a gateway needs it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recorder: Recorder | None = None

    @cached_property
    def source(self) -> "Source":
        from .settings import new_source

        return new_source()

    def settings(self) -> "Settings":
        from .settings import load

        return load(self.source)

    @cached_property
    def _serving(self) -> "Serving":
        from .host import start_command
        from .search.serving import Serving

        return Serving(partial(start_command, "chat-recorder", "index"))

    def archive(self) -> "Archive":
        from .settings import Archive

        settings = self.settings()
        return Archive(settings, self._serving.catalog(settings.root, data_dir(PLUGIN_ID), settings.zone))

    def get(self) -> "Recorder":
        with self._lock:
            if self._recorder is None:
                from .platforms.recorder import Recorder

                self._recorder = Recorder(self.source)
            return self._recorder

    def hook(self, name: str) -> Callable[..., None]:
        def call(**arguments: Any) -> None:
            # A terminal's turns fire the model's hooks too, and are no reason to start.
            if self._recorder or "gateway" in name:
                getattr(self.get().hooks, name)(**arguments)

        return call

    def close(self) -> None:
        if "_serving" in vars(self):
            self._serving.close()
        if self._recorder:
            self._recorder.close()
