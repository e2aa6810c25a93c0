"""Sealing and withdrawing letters."""

import re
from dataclasses import dataclass

from ..owner.acting import Actions
from ..owner.refusal import Refusal, folded, line, pick, prose
from ..storage.profile import Profile
from ..storage.store import Records
from ..watch.machine import Watch
from ..watch.state import Envelope, new_id
from . import keys
from .envelopes import EnvelopeStatus, envelope_status

MOST_LETTERS = 500


@dataclass(frozen=True)
class Sealed:
    envelope: EnvelopeStatus
    warnings: tuple[str, ...]


class LetterActions(Actions):
    def seal(
        self, to: str, words: str, *, channel: str = "", subject: str = "", fallback: bool = True
    ) -> Sealed:
        """``channel`` is ``platform:chat id``, or a witness's name. The subject is not sealed."""
        words = prose(words, "The letter")
        with self.acting() as (watch, records):
            envelope = _address(watch, to, channel, subject, fallback)
            put_letter(self.profile, watch, records, envelope, words)
            watch.note(f"You sealed a letter to {envelope.to}.")
            fault = self.profile.keys.fault(watch.waiting)
            return Sealed(envelope_status(envelope), (fault,) if fault else ())

    def envelope_for(
        self, to: str, *, channel: str = "", subject: str = "", fallback: bool = True
    ) -> EnvelopeStatus:
        """What ``seal`` would make of these, before anyone spends an hour on the letter."""
        with self.profile.reading() as (watch, _):
            return envelope_status(_address(watch, to, channel, subject, fallback))

    def withdraw(self, id_or_name: str) -> EnvelopeStatus:
        with self.acting() as (watch, records):
            envelope = pick(watch.state.envelopes, id_or_name, lambda known: known.to, "letter")
            watch.state.envelopes.remove(envelope)
            watch.state.removed.append(envelope.id)
            records.delete_letter(envelope.id)
            watch.note(f"You withdrew a letter to {envelope.to}.")
            return envelope_status(envelope)


def put_letter(profile: Profile, watch: Watch, records: Records, envelope: Envelope, words: str) -> None:
    """A key is made only while no waiting letter depends on an earlier one."""
    state = watch.state
    if not state.key or (not watch.waiting and state.key.id not in profile.keys.private_keys()):
        state.key = profile.keys.create()
    envelope.key = state.key.id
    records.put_letter(envelope.id, keys.seal(state.key, envelope, words))
    state.envelopes.append(envelope)


def channel_address(channel: str) -> str | None:
    match = re.fullmatch(r"([A-Za-z][\w-]*)\s*:\s*(\S{1,200})", channel.strip())
    return f"{match[1].lower()}:{match[2]}" if match else None


def _address(watch: Watch, to: str, channel: str, subject: str, fallback: bool) -> Envelope:
    if len(watch.state.envelopes) >= MOST_LETTERS:
        raise Refusal(f"You can keep {MOST_LETTERS} letters at most.")
    channel = line(channel, "The channel", optional=True)
    chats = {folded(witness.name): witness.chat.address for witness in watch.witnesses if witness.chat}
    address = chats.get(folded(channel)) or channel_address(channel) or ""
    if channel and not address:
        raise Refusal("A channel is platform:chat-id, such as telegram:12345, or the name of a witness.")
    if not address and not fallback:
        raise Refusal("A letter that no witness may carry needs a channel of its own.")
    to, subject = line(to, "The recipient's name"), line(subject, "The subject", optional=True)
    return Envelope(new_id(), to, address, subject, fallback, "", watch.now)
