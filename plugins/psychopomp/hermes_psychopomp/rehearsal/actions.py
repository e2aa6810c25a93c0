"""Starting a rehearsal, and answering it."""

import secrets

from ..owner.acting import Actions
from ..watch import rehearsal


class RehearsalActions(Actions):
    def rehearse(self) -> rehearsal.Rehearsal:
        with self.profile.writing() as (watch, _):
            watch.state.rehearsal_seed = secrets.token_hex()
            return rehearsal.rehearse(watch)

    def confirm_rehearsal(self, code: str) -> rehearsal.Passage:
        with self.profile.writing() as (watch, _):
            passage = rehearsal.confirm(watch, code)
            watch.state.rehearsal_seed, watch.state.rehearsed = "", True
            return passage
