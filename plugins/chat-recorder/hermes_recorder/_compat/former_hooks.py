from collections.abc import Callable

from .hooks import GatewayHooks
from .platforms.connection import Connection
from .platforms.observer import Observer
from .recording.intake import Intake


class Hooks(GatewayHooks):
    def __init__(
        self,
        archive: Intake,
        observer: Observer,
        link_to: Callable[[str], Connection],
        capture: dict[str, str],
    ) -> None:
        super().__init__(archive, observer, link_to, capture)
