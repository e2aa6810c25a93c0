from typing import Any

from .messages import Chat, Message
from .platforms import events
from .platforms.connection import Connection
from .platforms.events import files_of as files_of
from .platforms.events import local_file as local_file
from .platforms.events import read_by_hermes as read_by_hermes
from .platforms.events import value_of as value_of


def chat_of(source: Any, link: Connection) -> Chat:
    return events.chat_of(source, link)


def messages_of(event: Any, link: Connection) -> list[Message]:
    return events.messages_of(event, link)
