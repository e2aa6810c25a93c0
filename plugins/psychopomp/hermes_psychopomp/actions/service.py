"""All that the owner can do. The commands, the tools and the page are thin layers over this.

Methods return dataclasses or raise ``Refusal``. The caller has already made sure that it is the owner.
"""

from ..storage.profile import Profile
from .book import BookActions
from .card_orders import CardActions
from .decoder import DecoderActions
from .kit import KitActions
from .letters import LetterActions
from .rehearsal import RehearsalActions
from .settings import SettingsActions
from .watch import WatchActions


class Service(
    WatchActions,
    BookActions,
    LetterActions,
    RehearsalActions,
    SettingsActions,
    KitActions,
    CardActions,
    DecoderActions,
):
    profile: Profile
