"""A home with a model and a Telegram bot: where every end-to-end test, and the demo, begins."""

import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from shared.tooling.hosts import Host

from .home import Home
from .model import ScriptedModel
from .telegram import Telegram

T = TypeVar("T")


@dataclass(frozen=True)
class Stage:
    home: Home
    model: ScriptedModel
    telegram: Telegram
    _stack: ExitStack
    services: dict[str, Any] = field(default_factory=dict)
    """The stand-ins that scenes have opened, by plugin folder."""

    def open(self, resource: AbstractContextManager[T]) -> T:
        """Keep a gateway or a stand-in open for as long as the stage is."""
        return self._stack.enter_context(resource)

    def shell(self, command: str, *, check: bool = True) -> str:
        """Run ``hermes COMMAND``, and return it with its output as a terminal would show them."""
        output = self.home.run(*shlex.split(command), check=check).stdout
        return f"$ hermes {command}\n{output}".replace(str(self.home.root), "~").rstrip()


@contextmanager
def open_stage(host: Host, root: Path) -> Iterator[Stage]:
    with ScriptedModel() as model, Telegram() as telegram, ExitStack() as stack:
        home = Home(host, root)
        home.use_model(model)
        home.use_telegram(telegram)
        yield Stage(home, model, telegram, stack)
