"""All that the owner can do. The commands, the tools and the page are thin layers over this.

Methods return dataclasses or raise ``Refusal``. The caller has already made sure that it is the owner.
"""

from ..book.actions import BookActions
from ..letters.actions import LetterActions
from ..rehearsal.actions import RehearsalActions
from ..storage.profile import Profile
from .actions import WatchActions


class Service(WatchActions, BookActions, LetterActions, RehearsalActions):
    profile: Profile
