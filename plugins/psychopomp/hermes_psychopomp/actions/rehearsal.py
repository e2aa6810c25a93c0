"""Starting a rehearsal, and answering it."""

import secrets
from collections.abc import Sequence

from ..model.refusal import line
from ..watch import rehearsal
from .acting import Actions


class RehearsalActions(Actions):
    def rehearse(self) -> rehearsal.Rehearsal:
        with self.profile.writing() as (watch, _):
            watch.state.rehearsal_seed = secrets.token_hex()
            return rehearsal.rehearse(watch)

    def confirm_rehearsal(self, code: str) -> rehearsal.Passage:
        """The code, or anything else that a witness might answer."""
        with self.profile.writing() as (watch, records):
            code = line(code, "The answer", optional=True)
            passage = rehearsal.confirm(watch, code, bool(records.shared_pages()))
            if passage.phase == "carried":
                watch.state.rehearsal_seed, watch.state.rehearsed = "", True
            return passage

    def answer_rehearsal(self, run: str, said: Sequence[str]) -> rehearsal.Passage:
        """``said`` is all that the witness has answered in that run, with "" for each silence."""
        said = [line(words, "The answer", optional=True) for words in said]
        with self.profile.reading() as (watch, records):
            has_pages = bool(records.shared_pages())
        passage = rehearsal.answer(watch, line(run, "The rehearsal's run"), said, has_pages)
        if passage.phase == "carried":
            with self.profile.writing() as (watch, _):
                watch.state.rehearsed = True
        return passage
