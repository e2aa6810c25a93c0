from collections.abc import Callable

from ._forwarding import forward
from .server import sender
from .server.connection import Connection
from .server.outbox import Outbox


class Courier(sender.Sender):
    def __init__(self, link: Connection, outbox: Outbox, errand: Callable[[], bool]) -> None:
        super().__init__(link, outbox, errand)


forward(__name__, sender, Courier=Courier)
