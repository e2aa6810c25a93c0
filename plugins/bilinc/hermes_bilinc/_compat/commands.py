from datetime import tzinfo

from .cli import bilinc_command
from .host import rewrite_builtin
from .terminal import actions
from .turns.profile import Profile


class Commands(actions.Commands):
    def __init__(self, profile: Profile, zone: tzinfo | None) -> None:
        super().__init__(profile, zone, rewrite_builtin)


run = bilinc_command

CommandError = actions.CommandError
