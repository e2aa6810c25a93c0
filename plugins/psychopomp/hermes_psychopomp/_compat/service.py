from typing import Self

from .book.actions import BookFile as BookFile
from .host import HermesProfile
from .letters.actions import MOST_LETTERS as MOST_LETTERS
from .letters.actions import Sealed as Sealed
from .letters.actions import channel_address as channel_address
from .letters.actions import put_letter as put_letter
from .owner import service
from .owner.actions import ISOLATED as ISOLATED
from .owner.actions import Invitation as Invitation
from .owner.actions import admission_notes as admission_notes


class Service(service.Service):
    @classmethod
    def active(cls, source: str) -> Self:
        return cls(HermesProfile.active(), source)
