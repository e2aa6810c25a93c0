"""All that the owner can do. The commands, the tools and the page are thin layers over this.

Methods return dataclasses or raise ``Refusal``. The caller has already made sure that it is the owner.
"""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from . import book, book_html, keys
from ._shared.caller import Caller
from .book import Page, PageKind
from .profile import KEEPER_LOCK, Profile
from .refusal import Refusal, folded, line, pick, prose
from .status import EnvelopeStatus, Status, envelope_status, status_of
from .store import Records
from .watch import codes, people, rehearsal, wording
from .watch.machine import Watch
from .watch.state import Envelope, new_id, platform_of

MOST_LETTERS = 500
ISOLATED = (
    "Under `plugins.isolation: host` a plugin can neither hear you nor send anything, so I cannot keep "
    "watch. Remove that setting and restart Hermes."
)
# These adapters drop a stranger's message, or invitation to a room, before any plugin can see it.
_ADMIT_FIRST = {
    "discord": "DISCORD_ALLOWED_USERS",
    "email": "EMAIL_ALLOWED_USERS",
    "matrix": "MATRIX_ALLOWED_USERS",
    "slack": "SLACK_ALLOWED_USERS",
    "whatsapp": "WHATSAPP_ALLOWED_USERS",
}


@dataclass(frozen=True)
class Invitation:
    id: str
    name: str
    message: str
    """For the owner to forward. It holds the invitation code, which cannot be shown again."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Sealed:
    envelope: EnvelopeStatus
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class BookFile:
    name: str
    html: str
    pages: int


@dataclass(frozen=True)
class Service:
    profile: Profile
    source: str
    """Where the owner is, such as "the page". Each change they make is a sign of life from there."""

    @classmethod
    def active(cls, source: str) -> Self:
        """For the active profile. Make one for each request."""
        return cls(Profile.active(), source)

    @contextmanager
    def acting(self) -> Iterator[tuple[Watch, Records]]:
        with self.profile.writing() as (watch, records):
            watch.sign_of_life(self.source, watch.now)
            yield watch, records

    # The watch

    def status(self) -> Status:
        with self.profile.reading() as (watch, records):
            records.check()
            return status_of(watch, len(records.written()), list(self._warnings(watch)))

    def _warnings(self, watch: Watch) -> Iterator[str]:
        profile, state = self.profile, watch.state
        yield from self._obstacles(watch)
        if state.phase not in ("resting", "carried"):
            if not profile.is_held(KEEPER_LOCK):
                yield "No gateway is running, so the watch is paused. Start one: `hermes gateway start`."
            elif not any(platform_of(chat.address) in state.connected for chat in state.chats):
                yield "None of your chats is connected, so the watch is paused."
        if (profile.folder / "state.json").exists():
            yield (
                f"{profile.folder / 'state.json'} still holds your letters as plain text. Delete it."
                if state.original_imported
                else "The original plugin's data is here. Bring it in with `hermes psychopomp import`."
            )

    def _obstacles(self, watch: Watch) -> Iterator[str]:
        if self.profile.is_isolated:
            yield ISOLATED
        if fault := self.profile.keys.fault(watch.waiting):
            yield fault
        if self.profile.is_held("ticker.lock"):
            yield "The original plugin is still keeping its own watch. Restart every Hermes process."

    def watch(self) -> None:
        with self.acting() as (watch, _):
            if obstacles := list(self._obstacles(watch)):
                raise Refusal("\n".join(obstacles))
            people.arm(watch)

    def rest(self) -> None:
        with self.acting() as (watch, _):
            watch.rest()

    def rehearse(self) -> rehearsal.Rehearsal:
        with self.profile.writing() as (watch, _):
            watch.state.rehearsal_seed = secrets.token_hex()
            return rehearsal.rehearse(watch)

    def confirm_rehearsal(self, code: str) -> rehearsal.Passage:
        with self.profile.writing() as (watch, _):
            passage = rehearsal.confirm(watch, code)
            watch.state.rehearsal_seed, watch.state.rehearsed = "", True
            return passage

    # People

    def enrol(self, caller: Caller, name: str) -> None:
        with self.acting() as (watch, _):
            people.enrol(watch, caller, line(name, "Your name", optional=True))

    def forget_chat(self, address: str) -> None:
        with self.acting() as (watch, _):
            people.forget(watch, address)

    def send_test(self, *, witnesses: bool = False) -> list[str]:
        """Queue a real message to each of the owner's chats, or the witnesses'. Returns their addresses.

        People schedule tests, so this is no sign of life.
        """
        with self.profile.writing() as (watch, _):
            if witnesses:
                for witness in watch.witnesses:
                    watch.tell(witness, "hello", wording.witness_test(witness.name, watch.owner))
                    witness.awaited = True
                chats = [witness.chat for witness in watch.witnesses if witness.chat]
            else:
                watch.tell_owner("hello", f"This is a test. {wording.owner_hello()}")
                chats = watch.state.chats
            if not chats:
                raise Refusal("\n".join(["There is no chat to test yet.", *people.missing(watch)]))
            return [chat.address for chat in chats]

    def invite(self, name: str) -> Invitation:
        with self.acting() as (watch, _):
            witness = people.invite(watch, line(name, "Your witness's name"))
            assert witness.invitation
            state = watch.state
            where = wording.listed(list(state.accounts.values()), "or")
            notes = [] if where else ["Tell them how to find your Hermes: its account, number or address."]
            code = codes.invitation(witness.invitation)
            message = wording.invitation(witness.name, watch.name, where or "my Hermes", code)
            return Invitation(witness.id, witness.name, message, (*notes, *admission_notes(watch)))

    def remove_witness(self, id_or_name: str) -> str:
        """Returns their name. Without a witness left, the watch rests."""
        with self.acting() as (watch, _):
            return people.remove(watch, id_or_name).name

    # Letters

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

    # The Book

    def pages(self, *, drafts: bool = False) -> list[Page]:
        """Oldest first, with those that are kept back."""
        with self.profile.reading() as (watch, records):
            return [page for page in records.pages(drafts=drafts) if not _has_expired(page, watch.now)]

    def page(self, page_id: str) -> Page:
        """A draft or a page. A draft keeps its id when it is added."""
        with self.profile.reading() as (watch, records):
            return _find(records, page_id, watch.now)

    def year(self, year: int | None = None) -> book.Year:
        today = self.profile.day_of(self.profile.clock())
        if year is not None and not 1900 <= year <= 9998:
            raise Refusal("The year must lie between 1900 and 9998.")
        return book.year_in_weeks(self.pages(), year or today.isocalendar().year, today)

    def draft(self, title: str, text: str, kind: PageKind = "week") -> Page:
        """Propose a page. The model may do this, so it is no sign of life and no part of the Book."""
        title, text = line(title, "The title", optional=True), prose(text, "The page")
        with self.profile.writing() as (watch, records):
            for old in records.pages(drafts=True):
                if _has_expired(old, watch.now):
                    records.delete_page(old.id)
            page = Page(new_id(), kind, title, text, watch.now, self.profile.day_of(watch.now), is_draft=True)
            records.put_page(page)
            return page

    def add_draft(self, page_id: str) -> Page:
        """Adding a draft twice adds it once."""
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            page.is_draft = False
            records.put_page(page)
            return page

    def write_page(self, title: str, text: str, kind: PageKind = "week") -> Page:
        return self.add_draft(self.draft(title, text, kind).id)

    def edit_page(
        self,
        page_id: str,
        *,
        title: str | None = None,
        text: str | None = None,
        kept_back: bool | None = None,
    ) -> Page:
        """Change what is given. A page that is kept back is left out of the Book that is shared."""
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            page.title = page.title if title is None else line(title, "The title", optional=True)
            page.text = page.text if text is None else prose(text, "The page")
            page.kept_back = page.kept_back if kept_back is None else kept_back
            records.put_page(page)
            return page

    def delete_page(self, page_id: str) -> Page:
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            watch.state.removed.append(page.id)
            records.delete_page(page.id)
            return page

    def book(self) -> BookFile:
        """The Book as the witness would receive it."""
        with self.profile.reading() as (watch, records):
            pages = records.shared_pages()
        return BookFile(book_html.file_name(watch.name), book_html.render(watch.name, pages), len(pages))


def admission_notes(watch: Watch) -> list[str]:
    """The settings to change where a stranger's code would never arrive."""
    platforms = {*watch.state.connected, *(platform_of(chat.address) for chat in watch.state.chats)}
    return [
        f"On {platform.title()}, Hermes turns strangers away before I can see them. Add a witness who will "
        f"write from there to {variable}, and restart the gateway. That also lets them talk to your Hermes."
        for platform, variable in _ADMIT_FIRST.items()
        if platform in platforms
    ]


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


def _has_expired(page: Page, now: float) -> bool:
    return page.is_draft and now - page.written_at > book.DRAFT_LIFE


def _find(records: Records, page_id: str, now: float) -> Page:
    page = records.page(line(page_id, "The page's id").lower())
    if not page or _has_expired(page, now):
        raise Refusal("There is no such page. It may have been deleted, and a draft lasts 30 days.")
    return page
