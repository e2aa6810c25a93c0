# Generated from shared/runtime/forgetting/keepers.py by `nox -s vendor`. Do not edit.
"""How a plugin offers the words that it keeps. This is all that plugins of different versions share.

The plugin that was asked hands its ``Sought`` to every ``Keeper``, so that all match alike. Attributes may be
added to these types. Any other change needs a new ``TOPIC``.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from ..hermes.busy import hold_while_busy
from ..hermes.failures import never_raises
from ..hermes.host import PluginContext
from ..hermes.peers import Offer

if TYPE_CHECKING:
    from ..hermes.caller import Caller
    from .command import ForgetCommand
    from .replay import Replay

TOPIC = "forgetting-1"


class Sought(Protocol):
    @property
    def query(self) -> str:
        """What to ask an index for candidates. It is empty where ``chat`` and ``since`` narrow the search."""

    @property
    def chat(self) -> str:
        """Only what was said in this chat: ``platform:id``, or ``local``. Empty means anywhere."""

    @property
    def since(self) -> float: ...

    def sentences_in(self, text: str) -> list[str]:
        """Those that hold the words. A text matches if there is any."""


@dataclass(frozen=True)
class Trace:
    """One message, memory or page that holds the words."""

    key: str
    place: str
    """As the owner reads it in a list: "Bilinc", or "Family Chat in the vault"."""
    text: str
    author: str = ""
    """Someone other than the owner or the agent. Their words go only when they are picked."""


class Keeper(Protocol):
    def refusal(self, caller: "Caller") -> str | None: ...

    def find(self, sought: Sought) -> Iterable[Trace]:
        """It may block, and changes nothing."""

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        """Leave no byte of these traces. Returns the copies that are out of reach: "exported sites"."""


class Forgetting:
    """A plugin's part. ``open_keeper`` is called for each use, so that registering imports little."""

    def __init__(self, plugin_id: str, open_keeper: Callable[[], Keeper]) -> None:
        self.open_keeper = open_keeper
        self._offer = Offer(TOPIC, plugin_id, self)
        self._screened = never_raises(self._screen, "Keeping forgotten words from the model")

    def register(self, ctx: PluginContext) -> None:
        self._offer.register(ctx)
        ctx.register_middleware("llm_execution", self.before_request)
        hold_while_busy(ctx, "forget")
        # Hermes keeps the last of several commands of one name, and each can do the whole work.
        ctx.register_command(
            "forget",
            self.run,
            description="Find words wherever they are kept, to remove them",
            args_hint="[words]",
        )

    def run(self, typed: str) -> str:
        return self._command.run(typed, self._offer.with_peers)

    def before_request(self, request: Any, next_call: Callable[[Any], Any], **about: Any) -> Any:
        return next_call(self._screened(request, about) or request)

    def _screen(self, request: Any, about: dict[str, Any]) -> Any:
        if not self._offer.leads:
            return request
        return self._replay.screened(request, about["session_id"], opens_turn=about["api_call_count"] <= 1)

    @cached_property
    def _command(self) -> "ForgetCommand":
        from .command import ForgetCommand

        return ForgetCommand()

    @cached_property
    def _replay(self) -> "Replay":
        from .replay import Replay

        return Replay()
