from ._shared.caller import caller_of as caller_of
from .host import require_owner as require_owner
from .owner.roster import Roster as Roster
from .owner.roster import known_people as known_people
