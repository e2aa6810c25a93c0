"""Starting a rehearsal, and answering it."""

import secrets
from collections.abc import Sequence

from ..model.refusal import line, prose
from ..watch import rehearsal
from .acting import Actions


def _answer(words: str) -> str:
    return prose(words, "The answer") if words.strip() else ""


class RehearsalActions(Actions):
    def rehearse(self) -> rehearsal.Rehearsal:
        with self.profile.writing() as (watch, _):
            watch.state.rehearsal_seed = secrets.token_hex()
            return rehearsal.rehearse(watch)

    def confirm_rehearsal(self, code: str) -> rehearsal.Passage:
        """The code, or anything else that a witness might answer."""
        with self.profile.writing() as (watch, records):
            code = _answer(code)
            passage = rehearsal.confirm(watch, code, bool(records.shared_pages()))
            watch.state.rehearsed |= passage.is_over
            if passage.phase == "carried":
                watch.state.rehearsal_seed = ""
            return passage

    def answer_rehearsal(self, run: str, said: Sequence[str]) -> rehearsal.Passage:
        """``said`` is all that the witness has answered in that run, with "" for each silence."""
        said = [_answer(words) for words in said]
        with self.profile.reading() as (watch, records):
            has_pages = bool(records.shared_pages())
        passage = rehearsal.answer(watch, line(run, "The rehearsal's run"), said, has_pages)
        if passage.is_over:
            with self.profile.writing() as (watch, _):
                watch.state.rehearsed = True
        return passage
