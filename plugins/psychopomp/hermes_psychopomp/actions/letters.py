"""Sealing and withdrawing letters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from ..model.attachments import Upload
from ..model.refusal import Refusal, line, pick, prose
from ..model.state import Envelope, new_id
from ..status.envelopes import NEEDS_A_MACHINE, EnvelopeStatus, envelope_status
from ..storage import keys
from ..storage.profile import Profile
from ..storage.records import Records
from ..watch.machine import Watch
from .acting import Actions
from .addresses import check_address
from .days import day_to_wait_for

MOST_LETTERS = 500


@dataclass(frozen=True)
class Sealed:
    envelope: EnvelopeStatus
    warnings: tuple[str, ...]


class LetterActions(Actions):
    def seal(
        self,
        to: str,
        words: str,
        *,
        channel: str = "",
        subject: str = "",
        fallback: bool = True,
        day: str | date | None = None,
        files: Sequence[Upload] = (),
        request: str = "",
    ) -> Sealed:
        """``channel`` is ``platform:chat id``, or a witness's name. The subject and the day are not sealed.

        A second call with the same ``request`` replaces the letter that the first one sealed.
        """
        words = prose(words, "The letter") if words.strip() or not files else ""
        with self.acting() as (watch, records):
            envelope, doubts = self._envelope(watch, to, channel, subject, fallback, day)
            made = records.made_by(request)
            if earlier := next((known for known in watch.waiting if known.id == made), None):
                envelope.id = earlier.id
                watch.state.envelopes.remove(earlier)
            else:
                watch.note(f"You sealed a letter to {envelope.to}.")
            _check_room(watch)
            put_letter(self.profile, watch, records, envelope, words, files)
            records.remember(request, envelope.id)
            fault, status = self.profile.keys.fault(watch.waiting), envelope_status(envelope)
        warnings = (*filter(None, [fault]), *doubts, *self.profile.forget_drafts(words))
        return Sealed(status, warnings)

    def envelope_for(
        self,
        to: str,
        *,
        channel: str = "",
        subject: str = "",
        fallback: bool = True,
        day: str | date | None = None,
    ) -> EnvelopeStatus:
        """What ``seal`` would make of these, before anyone spends an hour on the letter.

        Its ``route`` ends with whatever ``seal`` would warn about.
        """
        with self.profile.reading() as (watch, _):
            _check_room(watch)
            envelope, doubts = self._envelope(watch, to, channel, subject, fallback, day)
        status = envelope_status(envelope)
        return replace(status, route=" ".join([status.route, *doubts]))

    def amend_letter(
        self, id_or_name: str, *, words: str = "", files: Sequence[Upload] = ()
    ) -> EnvelopeStatus:
        """Add files to a letter that is still waiting, or replace its words. It is not opened."""
        with self.acting() as (watch, records):
            envelope = pick(watch.waiting, id_or_name, lambda known: known.to, "waiting letter")
            key = self.profile.keys.public_key(envelope)
            if words:
                records.put_letter(envelope.id, keys.seal(key, envelope, prose(words, "The letter")))
                envelope.sealed_at = watch.now
            sealed = [keys.seal_file(key, envelope, upload) for upload in files]
            envelope.files = records.attach(sealed, to=envelope.files)
            return envelope_status(envelope)

    def withdraw(self, id_or_name: str) -> EnvelopeStatus:
        with self.acting() as (watch, records):
            envelope = pick(watch.state.envelopes, id_or_name, lambda known: known.to, "letter")
            watch.state.envelopes.remove(envelope)
            watch.state.removed.append(envelope.id)
            watch.drop(lambda parcel: parcel.about == envelope.id)
            records.delete_letter(envelope.id)
            watch.note(f"You withdrew a letter to {envelope.to}.")
            return envelope_status(envelope)

    def _envelope(
        self, watch: Watch, to: str, channel: str, subject: str, fallback: bool, day: str | date | None
    ) -> tuple[Envelope, tuple[str, ...]]:
        """The one check of an envelope, for a chat, a shell, a tool and the page."""
        found = check_address(line(channel, "The channel", optional=True), watch, self.profile.platforms())
        if not found.address and not fallback:
            raise Refusal("A letter that no witness may carry needs a channel of its own.")
        to, subject = line(to, "The recipient's name"), line(subject, "The subject", optional=True)
        envelope = Envelope(
            new_id(), to, found.address, subject, fallback, "", watch.now, witness=found.witness
        )
        envelope.day = day_to_wait_for(day, self.profile.day_of(watch.now))
        return envelope, (*found.doubts, *([NEEDS_A_MACHINE] if envelope.day else []))


def _check_room(watch: Watch) -> None:
    if len(watch.state.envelopes) >= MOST_LETTERS:
        raise Refusal(f"You can keep {MOST_LETTERS} letters at most.")


def put_letter(
    profile: Profile,
    watch: Watch,
    records: Records,
    envelope: Envelope,
    words: str,
    files: Sequence[Upload] = (),
) -> None:
    """A key is made only while no waiting letter depends on an earlier one."""
    state = watch.state
    if not state.key or (not watch.waiting and state.key.id not in profile.keys.private_keys()):
        state.key = profile.keys.create()
    envelope.key = state.key.id
    envelope.files = records.attach(keys.seal_file(state.key, envelope, upload) for upload in files)
    records.put_letter(envelope.id, keys.seal(state.key, envelope, words))
    state.envelopes.append(envelope)
