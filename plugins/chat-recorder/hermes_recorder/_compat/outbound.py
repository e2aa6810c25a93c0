from collections.abc import Callable

from .platforms import outbound
from .platforms.connection import Connection
from .platforms.outbound import Trigger as Trigger


class Outbound(outbound.Outbound):
    def observe(self, link: Connection) -> list[Callable[[], None]]:
        return super().observe(link)
