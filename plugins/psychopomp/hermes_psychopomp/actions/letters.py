"""Sealing and withdrawing letters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from ..model.attachments import Upload
from ..model.refusal import Refusal, folded, line, pick, prose
from ..model.state import Envelope, Witness, new_id
from ..status.envelopes import NEEDS_A_MACHINE, EnvelopeStatus, envelope_status
from ..storage import keys
from ..storage.profile import Profile
from ..storage.records import Records
from ..watch import recipients
from ..watch.machine import CALM, Watch
from ..wording.languages import chosen_language
from .acting import Actions
from .addresses import check_address
from .days import day_to_wait_for
from .sizes import checked_sizes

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
        language: str = "",
        own_card: bool | None = None,
        files: Sequence[Upload] = (),
        request: str = "",
    ) -> Sealed:
        """``channel`` is ``platform:chat id``, or a witness's name. The subject and the day are not sealed.

        A second call with the same ``request`` replaces the letter that the first one sealed.
        """
        words = prose(words, "The letter") if words.strip() or not files else ""
        with self.acting() as (watch, records):
            envelope, doubts = self._envelope(watch, to, channel, subject, fallback, day, language)
            envelope.own_card = own_card
            made = records.made_by(request)
            if earlier := next((known for known in watch.waiting if known.id == made), None):
                envelope.id = earlier.id
                watch.state.envelopes.remove(earlier)
            else:
                watch.note(f"You sealed a letter to {envelope.to}.")
            _check_room(watch)
            put_letter(self.profile, watch, records, envelope, words, files)
            doubts = (*doubts, *checked_sizes(watch, envelope))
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
        language: str = "",
        own_card: bool | None = None,
    ) -> EnvelopeStatus:
        """What ``seal`` would make of these, before anyone spends an hour on the letter.

        Its ``route`` ends with whatever ``seal`` would warn about.
        """
        with self.profile.reading() as (watch, _):
            _check_room(watch)
            envelope, doubts = self._envelope(watch, to, channel, subject, fallback, day, language)
        envelope.own_card = own_card
        status = envelope_status(envelope)
        return replace(status, route=" ".join([status.route, *doubts]))

    def amend_letter(
        self, id_or_name: str, *, words: str = "", files: Sequence[Upload] = ()
    ) -> EnvelopeStatus:
        """Add files to a letter that is still waiting, or replace its words. It is not opened."""
        with self.acting() as (watch, records):
            envelope = _waiting(watch, id_or_name)
            key = self.profile.keys.public_key(envelope)
            if words:
                records.put_letter(envelope.id, keys.seal(key, envelope, prose(words, "The letter")))
                envelope.sealed_at = watch.now
            sealed = [keys.seal_file(key, envelope, upload) for upload in files]
            envelope.files = records.attach(sealed, to=envelope.files)
            if files:
                checked_sizes(watch, envelope)
            return envelope_status(envelope)

    def withdraw(self, id_or_name: str) -> EnvelopeStatus:
        with self.taking_back() as (watch, records):
            envelope = pick(watch.state.envelopes, id_or_name, lambda known: known.to, "letter")
            watch.state.envelopes.remove(envelope)
            watch.state.removed.append(envelope.id)
            watch.state.address_invitations.pop(envelope.id, None)
            watch.drop(lambda parcel: parcel.about == envelope.id)
            records.delete_letter(envelope.id)
            watch.note(f"You withdrew a letter to {envelope.to}.")
            return envelope_status(envelope)

    def _envelope(
        self,
        watch: Watch,
        to: str,
        channel: str,
        subject: str,
        fallback: bool,
        day: str | date | None,
        language: str,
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
        namesakes: list[Witness | Envelope] = [*watch.state.witnesses, *reversed(watch.waiting)]
        known = (p.language for p in namesakes if p.language and folded(watch.to(p).to) == folded(to))
        envelope.language = chosen_language(language) or next(known, "")
        self._check_whose(watch, envelope)
        return envelope, (*found.doubts, *([NEEDS_A_MACHINE] if envelope.day else []))

    def _check_whose(self, watch: Watch, envelope: Envelope) -> None:
        """What Hermes does not know, a gateway asks the platform."""
        to, address = folded(envelope.to), envelope.address
        is_settled = any(
            (folded(e.to), e.destination, e.check) == (to, address, "right") for e in watch.waiting
        )
        if address and (name := recipients.known_name(watch, address) or self.profile.name_at(address)):
            recipients.judge(envelope, name)
        if envelope.witness or is_settled:
            envelope.check = "right"

    def agree_to_address(self, id_or_name: str) -> EnvelopeStatus:
        with self.acting() as (watch, _):
            recipients.agree(watch, envelope := _waiting(watch, id_or_name))
            return envelope_status(envelope)

    def test_address(self, id_or_name: str) -> EnvelopeStatus:
        with self.profile.writing() as (watch, _):
            if watch.state.phase not in CALM:
                raise Refusal("An address can be tested only while the watch is resting or all is well.")
            recipients.test(watch, envelope := _waiting(watch, id_or_name))
            return envelope_status(envelope)

    def invite_recipient(self, id_or_name: str) -> tuple[str, str]:
        """Their name, and a message to forward, by which their own chat becomes the letter's address."""
        with self.acting() as (watch, _):
            envelope = _waiting(watch, id_or_name)
            return envelope.to, recipients.invite(watch, envelope)


def _waiting(watch: Watch, id_or_name: str) -> Envelope:
    return pick(watch.waiting, id_or_name, lambda known: known.to, "waiting letter")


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
