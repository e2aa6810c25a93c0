"""A message as the recorder sees it, whichever platform it came from."""

from .model import (
    LONGEST_TURN,
    Attachment,
    Chat,
    Fetch,
    FileEdit,
    Kind,
    Message,
    Words,
    kind_of,
    now,
    real_title,
)

__all__ = [
    "LONGEST_TURN",
    "Attachment",
    "Chat",
    "Fetch",
    "FileEdit",
    "Kind",
    "Message",
    "Words",
    "kind_of",
    "now",
    "real_title",
]
