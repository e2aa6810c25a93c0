from typing import Any

from .platforms import observer
from .platforms.connection import Connection
from .recording.intake import Intake


class Observer(observer.Observer):
    def __init__(self, archive: Intake) -> None:
        super().__init__(archive)

    def observe(self, link: Connection) -> None:
        super().observe(link)

    def has_seen(self, event: Any, link: Connection) -> bool:
        return super().has_seen(event, link)
