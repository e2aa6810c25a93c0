from .mirror.builtin import BuiltinMemory
from .server.connection import Connection
from .server.outbox import Outbox
from .turns import profile


class Profile(profile.Profile):
    def __init__(self, name: str, link: Connection, outbox: Outbox, builtin: BuiltinMemory) -> None:
        super().__init__(name, link, outbox, builtin)
