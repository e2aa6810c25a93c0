"""One chat of a source, a day or so at a time: what is admitted, what is new, and what is gone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from .._shared.privacy.markers import CONCEALED
from ..messages import Chat, Message, privacy
from ..people import links
from ..text import app_words
from ..text.model import plain
from ..vault import Vault, entries, sections
from ..vault.forgotten import Forgotten
from . import wording
from .alignment import NEAR_SECONDS_FOR_THE_BOT, Aligner, Arrival
from .coverage import Coverage
from .holdings import Held, Holdings
from .model import Past
from .screening import Screen
from .staging import Extent, Staging
from .survey import NEAR_SECONDS, Overlap, survey
from .writing import SectionWriter, attachment_of

_MOST_AT_ONCE = 20_000
_PROOF = 2
_FORGOTTEN = "forgotten earlier"
_PHONE_NUMBER = re.compile(r"\+?\d[\d ()-]{5,}")
_Batch = list[tuple[Past, Message]]


class ChatImport:
    def __init__(
        self, key: str, recorded: list[Chat], staging: Staging, vault: Vault, writer: SectionWriter
    ) -> None:
        """``recorded`` are the vault's chats that this one is. New messages go into the first."""
        self._key, self._staging, self._vault, self._writer = key, staging, vault, writer
        self._source, self._rules, self._summary = writer.source, writer.rules, writer.summary
        self._about, self._extent, self._zone = (
            self._source.chats[key],
            staging.extents[key],
            self._rules.zone,
        )
        chat, *others = recorded or [self._about.chat]
        self._chat = replace(chat, title=vault.title_of(chat) or chat.title)
        self._holdings = [Holdings(vault, each, self._zone) for each in (self._chat, *others)]
        self._coverage = Coverage(self._source, self._about, self._chat, vault, self._zone)
        self._days: dict[str, list[Held]] = {}
        self._offset = 0
        self._forgotten_minutes: set[float] = set()
        self._repeats = Counter[tuple[str, str]]()

    def run(self) -> Iterator[int]:
        """Yields how many more messages are done."""
        aligner, is_admitted = self._prepared(), False
        for batch in self._batches():
            if not is_admitted:
                is_admitted = True
                self._coverage.keep()
            self._import(batch, aligner)
            self._writer.drafts.write()
            yield len(batch)
        if is_admitted:
            self._note_deletions()

    def _prepared(self) -> Aligner:
        about, name, imported = self._about, self._source.name, Extent()
        senders: dict[str, set[str]] = self._holdings[0].senders
        for holdings in self._holdings:
            for known, section in holdings.scan():
                is_ours = section.fields.get("imported") == name
                if is_ours:
                    imported.include(entries.time_of(section, known.day).timestamp())
                if holdings.chat is self._chat:
                    self._coverage.holds(known, section)
                if holdings.chat is self._chat and (
                    about.ids == "platform" or (about.ids == "own" and is_ours)
                ):
                    own_id = known.id if about.ids == "platform" else known.id.rpartition("@")[0]
                    self._staging.remember(self._key, own_id, known)
        overlaps = [
            survey(self._source, self._staging, self._key, each)
            for each in self._holdings
            if about.ids != "platform"
        ] or [Overlap()]
        shifts = list(dict.fromkeys(shift for each in overlaps for shift in each.shifts))
        self._coverage.begin(self._extent, shifts[0])
        if shifts[0] and about.ids == "none" and not self._source.hints.is_zone_given:
            self._offset, side = shifts[0], "ahead of" if shifts[0] > 0 else "behind"
            self._summary.notes.append(
                f"The export's clock is {abs(self._offset) / 3600:g} h {side} the vault's, which was kept. "
                "--timezone gives the export's own."
            )
        is_renamed = about.is_known_by_title and self._chat.id.startswith("export:")
        is_namesake = self._chat.id != about.chat.id and self._vault.title_of(about.chat) == about.chat.title
        if is_renamed and not is_namesake and self._coverage.is_newest():
            self._chat = replace(self._chat, title=about.chat.title)
        first, last = self._extent.first - self._offset, self._extent.last - self._offset
        self._extent = replace(self._extent, first=first, last=last)
        self._link([pair for each in overlaps for pair, count in each.accounts.items() if count >= _PROOF])
        self._bots = {name for each in overlaps for name in each.bots if about.ids == "none"}
        aliases = {alias for each in overlaps for alias in each.aliases}
        return Aligner(
            self._source,
            about,
            self._extent,
            imported,
            [each - self._offset for each in shifts],
            aliases,
            senders,
        )

    def _link(self, pairs: list[tuple[str, str]]) -> None:
        """Where the same messages stand under a phone number and under a name, those are one person."""
        if (data := self._vault.data) and not self._source.hints.is_dry_run:
            for pair in (pair for pair in pairs if any(map(_PHONE_NUMBER.match, pair))):
                accounts = {links.account(self._chat.platform, each) for each in pair}
                if len(accounts) > 1 and accounts.isdisjoint(links.read(data).apart):
                    links.link(data, accounts)

    def _batches(self) -> Iterator[_Batch]:
        """Each ends in a pause, so that no message of the next could be taken for one of this."""
        batch: _Batch = []
        for past, message in self._admitted():
            if batch and (pause := past.at - batch[-1][0].at):
                is_new_day = message.time.date() != batch[0][1].time.date()
                is_full = len(batch) > _MOST_AT_ONCE and past.at // 60 != batch[-1][0].at // 60
                if is_full or (is_new_day and pause > 2 * NEAR_SECONDS):
                    yield batch
                    batch = []
            batch.append((past, message))
        yield from [batch] * bool(batch)

    def _admitted(self) -> Iterator[tuple[Past, Message]]:
        rules, forgotten, screen, chat = self._rules, self._vault.forgotten(), Screen(), self._chat
        if not chat.title:
            person = next((past for past in self._staging.in_order(self._key) if past.kind != "reply"), None)
            name = person and chat.is_direct and (rules.override("users", person.sender_id) or person.sender)
            chat = replace(chat, title=name or "")
        titles = (chat.title, self._holdings[0].chat.title, *self._vault.folder_names(chat))
        is_excluded = rules.excludes(chat, *titles) or rules.excludes(self._about.chat)
        self._may_quote_forgotten = forgotten.concerns(chat)
        has_lost_file = False
        for past in self._staging.in_order(self._key):
            is_private = past.is_private or (past.is_further_file and has_lost_file)
            message = screen.screened(self._message(past, chat), is_private=is_private)
            has_lost_file = bool(past.file_name) and not message.attachment
            message = self._with_id(message) if self._about.ids == "none" else message
            if message.quote and (self._may_quote_forgotten or screen.has_withheld):
                message = replace(message, quote="")
            reason = ""
            if is_excluded or not rules.records(chat.platform):
                reason = "left out by your settings (enabled, platforms or exclude_chats)"
            elif message.is_outbound and not rules.record_outbound:
                reason = "the bot's, as record_outbound is off"
            elif forgotten.covers(message) or self._is_changed_and_forgotten(message, forgotten):
                reason = _FORGOTTEN
                self._forgotten_minutes.add(message.time.timestamp() // 60)
            elif screen.is_unprompted(message) and not self._source.hints.keeps_unprompted:
                reason = "sent by the bot unasked, so possibly confidential (--unprompted imports them)"
            if reason:
                self._summary.skipped[reason] += not past.is_further_file
                self._coverage.has(message.id)
            else:
                yield past, message

    def _is_changed_and_forgotten(self, message: Message, forgotten: Forgotten) -> bool:
        """Without ids, only its time tells that an edit or a late file is a forgotten message's."""
        if self._about.ids != "none" or not self._may_quote_forgotten:
            return False
        is_changed = app_words.whatsapp(message.text).is_edited or bool(message.attachment)
        return is_changed and forgotten.has_one_at(message.chat, message.time.timestamp())

    def _is_version_of_forgotten(self, message: Message) -> bool:
        """A new message in the minute of a forgotten one, if no other message is that one."""
        at = message.time.timestamp()
        if self._about.ids != "none" or not self._may_quote_forgotten or at // 60 in self._forgotten_minutes:
            return False
        return self._vault.forgotten().has_one_at(message.chat, at)

    def _message(self, past: Past, chat: Chat) -> Message:
        rules, ids = self._rules, self._about.ids
        past = past._replace(kind="reply") if past.sender in self._bots else past
        sender = rules.bot_name if past.kind == "reply" else rules.override("users", past.sender_id)
        return Message(
            chat,
            # Where an export counts messages in its own way, its numbers must not pass for live ones.
            f"{past.id}@{past.at:.0f}" if ids == "own" else past.id,
            datetime.fromtimestamp(past.at - self._offset, UTC).astimezone(self._zone),
            past.kind,
            past.text,
            past.sender_id,
            sender or past.sender or ("bot" if past.kind == "reply" else past.sender_id),
            reply_to=past.reply_to if ids == "platform" else "",
            thread=past.thread,
            album=past.album and (past.album if ids == "platform" else f"{past.at:.0f}"),
            attachment=attachment_of(past),
            formatting=self._source.formatting(past),
            forwarded_from=past.forwarded_from,
            forwarded_from_id=past.forwarded_from_id,
            quote=past.quote,
            topic=past.topic,
            subject=past.subject,
            cc=tuple(past.cc),
            is_disappearing=past.is_disappearing,
        )

    def _with_id(self, message: Message) -> Message:
        """For a source without ids. It only names the message, since another export may give it another."""
        about = message.time.isoformat()[:16], message.text.strip()
        if len(self._repeats) > 100_000:
            self._repeats = Counter(
                {key: count for key, count in self._repeats.items() if key[0] == about[0]}
            )
        self._repeats[about] += 1
        return replace(message, id=sections.digest(*about, str(self._repeats[about]), length=12))

    def _import(self, batch: _Batch, aligner: Aligner) -> None:
        held, summary = self._around(batch, aligner), self._summary
        arrivals = [
            Arrival(past, message, wording.of(plain(message.content), message.kind, self._source.name))
            for past, message in (batch if held else ())
        ]
        found = aligner.match(arrivals, held)
        taken_ids, following = {each.entry.id for each in held}, dict[int, str]()
        for number in reversed(range(len(arrivals) - 1)):
            if arrivals[number].at // 60 == arrivals[number + 1].at // 60:
                same = found.get(number + 1)
                following[number] = same.entry.block_id if same else following.get(number + 1, "")
        for number, (past, message) in enumerate(batch):
            is_entry = not past.is_further_file
            if same := found.get(number):
                known, is_newer = same.known, self._coverage.is_newest(same.at)
                change = self._writer.update(arrivals[number], same, is_newer=is_newer)
                (summary.updated if change else summary.skipped)[change or "already in the vault"] += is_entry
            elif self._is_version_of_forgotten(message):
                summary.skipped[_FORGOTTEN] += is_entry
                self._coverage.has(message.id)
                continue
            else:
                new = message
                while new.id in taken_ids and self._about.ids == "none":
                    new = replace(new, id=sections.digest(new.id, length=12))
                answered = self._staging.answered_by(past)
                if new.reply_to and not answered and self._may_quote_forgotten:
                    new = replace(new, text=privacy.without_quotes(new.text))
                known = self._writer.add(past, new, answered, following.get(number, ""))
                self._coverage.adds(new)
                summary.messages += is_entry
                summary.withheld += is_entry and new.text == CONCEALED
                summary.chats[new.chat.title or new.chat.id] += is_entry
            self._coverage.has(known.id)
            self._staging.remember(self._key, past.id, known)

    def _around(self, batch: _Batch, aligner: Aligner) -> list[Held]:
        """After a change of time zone, a message may be in the next day's note.

        A day is read before this import writes in it, since none of its messages stands for another.
        """
        reach = timedelta(seconds=max(map(abs, aligner.shifts)) + NEAR_SECONDS_FOR_THE_BOT, days=1)
        first, last = ((batch[0][1].time - reach).toordinal(), (batch[-1][1].time + reach).toordinal())
        self._days = {
            day: self._days[day]
            if day in self._days
            else [each for of in self._holdings for each in of.on(day)]
            for day in (date.fromordinal(number).isoformat() for number in range(first, last + 1))
        }
        return [each for held in self._days.values() for each in held]

    def _note_deletions(self) -> None:
        for each in self._staging.passed_ids(self._key):
            self._coverage.has(each)
        for gone in self._coverage.deleted():
            about = self._chat, gone.id, datetime.fromtimestamp(gone.at, UTC)
            deletion = Message(*about, "text", "", gone.sender_id, gone.sender, change="deleted")
            self._writer.add_change(deletion, gone.at)
            self._summary.gone += 1
        self._writer.drafts.write()
        self._coverage.keep()
