"""Seeing a source's messages into their chats' notes, one day at a time.

A note is replaced in one step, after its files are in place, so a killed import can simply be run again.
"""

import math
import mimetypes
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from itertools import groupby, islice
from pathlib import Path

from .._shared.privacy.markers import CONCEALED
from .._shared.storage.files import write_atomically
from ..media import too_large
from ..messages import Attachment, Chat, Message, Words, privacy
from ..recording.rules import Rules
from ..vault import Vault, markup, names, notes, sections
from . import chats, insertion
from .model import Past, PastChat, Source
from .overlap import Holdings, already_there
from .screening import Screen
from .staging import Known, Staging

_MOST_AT_ONCE = 50_000
_REPORT_EVERY = 1000

Progress = Callable[[int, int | None], None]
"""Is told how many messages are done, and of how many. While they are being read, that is None."""
_Batch = list[tuple[Past, Message]]


@dataclass
class Summary:
    messages: int = 0
    withheld: int = 0
    files: int = 0
    chats: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    files_left: Counter[str] = field(default_factory=Counter)


@dataclass
class Importer:
    source: Source
    vault: Vault
    rules: Rules
    is_dry_run: bool = False
    keeps_unprompted: bool = False
    progress: Progress = lambda *_: None

    def run(self) -> Summary:
        self._summary, self._zone, self._done, self._total = Summary(), self.rules.zone, 0, 0
        with closing(Staging()) as self._staging:
            for past in self.source.messages(self._summary.skipped):
                if self._staging.add(past):
                    self._total += 1
                else:
                    self._summary.skipped["repeated in the source"] += 1
                if not self._total % _REPORT_EVERY:
                    self.progress(self._total, None)
            for key, chat in self.source.chats.items():
                self._import_chat(key, chat)
        self.progress(self._total, self._total)
        return self._summary

    def _import_chat(self, key: str, about: PastChat) -> None:
        self._holdings: dict[tuple[str, str], Holdings] = {}
        alike = (
            each for each in chats.candidates(self.vault, about) if self._shares_messages(key, about, each)
        )
        other = chats.namesake(self.vault, about) or next(alike, None)
        # A chat that an earlier import has begun stays where it is.
        chat = other if other and self.vault.title_of(about.chat) is None else about.chat
        chat = replace(chat, title=self.vault.title_of(chat) or chat.title)
        for number, (day, batch) in enumerate(self._days(key, about, chat, self._summary.skipped)):
            if not (number or self.is_dry_run):
                self._remove_drafts(batch[0][1].chat, day)
            self._import_day(day, batch, other if other and other.id != chat.id else None)
            self._done += len(batch)
            self.progress(self._done, self._total)

    def _remove_drafts(self, chat: Chat, day: str) -> None:
        """Those of notes, which a killed import may have left."""
        path = self._path(chat, day)
        with self.vault.lock():
            for draft in path.parent.glob(".????-??-??.md.*.tmp") if path else ():
                draft.unlink()

    def _shares_messages(self, key: str, about: PastChat, chat: Chat) -> bool:
        """Whether the source has half of what was recorded in its time. One "ok" in both proves nothing."""
        paths = {path.stem: path for path in self.vault.notes_of(chat)}

        def held(day: str) -> Holdings:
            return Holdings(notes.read(paths[day]), day, chat, "", self._zone)

        shared, first, last = 0, math.inf, 0.0
        for day, batch in self._days(key, about, chat, Counter()):
            first, last = min(first, batch[0][0].at), batch[-1][0].at
            if day in paths:
                shared += len(already_there([message for _, message in batch if message.text], [held(day)]))
        return bool(shared) and 2 * shared >= sum(held(day).count_between(first, last) for day in paths)

    def _days(
        self, key: str, about: PastChat, chat: Chat, skipped: Counter[str]
    ) -> Iterator[tuple[str, _Batch]]:
        for day, pairs in groupby(
            self._admitted(key, about, chat, skipped), lambda pair: pair[1].time.date()
        ):
            while batch := list(islice(pairs, _MOST_AT_ONCE)):
                yield day.isoformat(), batch

    def _admitted(
        self, key: str, about: PastChat, chat: Chat, skipped: Counter[str]
    ) -> Iterator[tuple[Past, Message]]:
        rules, forgotten, screen = self.rules, self.vault.forgotten(), Screen()
        if not chat.title:
            person = next((past for past in self._staging.in_order(key) if past.kind != "reply"), None)
            name = person and chat.is_direct and (rules.override("users", person.sender_id) or person.sender)
            chat = replace(chat, title=name or "")
        folders = self.vault.folder_names(chat)
        is_excluded = rules.excludes(chat, *folders) or rules.excludes(about.chat)
        for past in self._staging.in_order(key):
            message = screen.screened(self._message(past, about, chat), is_private=past.is_private)
            reason = ""
            if is_excluded or not rules.records(chat.platform):
                reason = "left out by your settings (enabled, platforms or exclude_chats)"
            elif message.is_outbound and not rules.record_outbound:
                reason = "the bot's, as record_outbound is off"
            elif forgotten.covers(message):
                reason = "forgotten earlier"
            elif screen.is_unprompted(message) and not self.keeps_unprompted:
                reason = "sent by the bot unasked, so possibly confidential (--unprompted imports them)"
            if reason:
                skipped[reason] += 1
            else:
                yield past, message

    def _message(self, past: Past, about: PastChat, chat: Chat) -> Message:
        sender = self.rules.bot_name if past.kind == "reply" else self.rules.override("users", past.sender_id)
        mime = past.file_name and mimetypes.guess_type(past.file_name)[0]
        fields = {"mime": mime or "", "duration_sec": past.duration}
        return Message(
            chat,
            # Where an export counts messages in its own way, its numbers must not pass for live ones.
            past.id if about.has_platform_ids or about.is_known_by_title else f"{past.id}@{past.at:.0f}",
            datetime.fromtimestamp(past.at, UTC).astimezone(self._zone),
            past.kind,
            past.text,
            past.sender_id,
            sender or past.sender or ("bot" if past.kind == "reply" else past.sender_id),
            reply_to=past.reply_to if about.has_platform_ids else "",
            thread=past.thread,
            attachment=Attachment(past.file_name, fields=fields) if past.file_name else None,
            formatting=self.source.formatting(past),
            forwarded_from=past.forwarded_from,
            topic=past.topic,
        )

    def _import_day(self, day: str, batch: _Batch, other: Chat | None) -> None:
        chat = batch[0][1].chat
        typed = [
            replace(message, text=message.text.replace(past.added, "")) if past.added else message
            for past, message in batch
        ]
        found = already_there(typed, self._around(day, chat, other))
        self._summary.skipped["already in the vault"] += len(found)
        path = self._path(chat, day)
        owner = (
            sections.address_in_frontmatter(text)
            if (text := notes.read(path) if path else "")
            else chat.address
        )
        new: dict[str, tuple[float, str]] = {}
        for number, (past, message) in enumerate(batch):
            if not (known := found.get(number)):
                known = Known(message.id, day, sections.block_id_of(message), message.sender)
                section = self._section(past, message, known.block_id, path, with_chat=owner != chat.address)
                new[known.block_id] = past.at, section
                self._summary.withheld += message.text == CONCEALED
            self._staging.remember(past, known)
        if new:
            self._summary.messages += len(new)
            self._summary.chats[chat.title or chat.id] += len(new)
        if new and path and not self.is_dry_run:
            self._write(path, chat, text, new)

    def _path(self, chat: Chat, day: str) -> Path | None:
        if self.is_dry_run:
            folders = [self.vault.root] if self.vault.is_flat else []
            folders += (self.vault.root / chat.platform / name for name in self.vault.folder_names(chat))
            return next((path for folder in folders if (path := folder / f"{day}.md").is_file()), None)
        with self.vault.lock():
            return self.vault.note_path(chat, day, override=self.rules.override("rooms", chat.id))

    def _around(self, day: str, chat: Chat, other: Chat | None) -> Sequence[Holdings]:
        """Near midnight, or after a change of time zone, a message may be in the next day's note.

        What this import has written is not read back, since none of its messages stands for another.
        """
        days = [(date.fromisoformat(day) + timedelta(offset)).isoformat() for offset in (-1, 0, 1)]
        held = {}
        for each in filter(None, (chat, other)):
            for near in days:
                if not (holdings := self._holdings.get((each.address, near))):
                    path = self._path(each, near)
                    holdings = Holdings(
                        notes.read(path) if path else "", near, each, self.source.name, self._zone
                    )
                held[each.address, near] = holdings
        self._holdings = held
        return list(held.values())

    def _section(
        self, past: Past, message: Message, block_id: str, note: Path | None, *, with_chat: bool
    ) -> str:
        answered = self._staging.answered_by(past)
        if answered:
            message = replace(message, reply_to=answered.id, reply_sender=answered.sender)
        stage = "sent" if message.is_outbound else "received" if message.kind == "text" else "recorded"
        closing = ""
        if attachment := message.attachment:
            day, key = message.time.date().isoformat(), block_id.partition("-")[0]
            copy = f"attachments/{names.attachment_name(day, key, markup.name(attachment.name))}"
            if problem := self._copy(past.file, note and note.parent / copy):
                closing = sections.remark(problem)
            else:
                closing = sections.embed(copy, attachment.name)
                message = replace(
                    message, attachment=replace(attachment, fields={**attachment.fields, "media_path": copy})
                )
            if past.description:
                words = privacy.screened_words(Words(past.description))
                stage, closing = "described", f"{closing}\n\n{sections.wording('image', words)}"
        link = (answered.day, answered.block_id) if answered and answered.block_id else None
        return sections.render(
            message,
            block_id,
            stage=stage,
            closing=closing,
            with_chat=with_chat,
            answered=link,
            imported=self.source.name,
        )

    def _copy(self, file: str, copy: Path | None) -> str:
        """Why the file is not copied, if it is not."""
        size = self.source.bundle.size(file) if file else None
        if (
            problem := "not copied: the file is missing"
            if size is None
            else too_large(size, self.rules.attachment_limit)
        ):
            self._summary.files_left[problem.removeprefix("not copied: ")] += 1
            return problem
        self._summary.files += 1
        if copy and not self.is_dry_run:
            copy.parent.mkdir(0o700, exist_ok=True)
            with self.source.bundle.open(file) as content:
                write_atomically(copy, content.read())
        return ""

    def _write(self, path: Path, chat: Chat, seen: str, new: dict[str, tuple[float, str]]) -> None:
        title = self.rules.override("rooms", chat.id) or chat.title
        with self.vault.lock():
            if (text := notes.read(path)) != seen:  # The gateway, or another import, has written meanwhile.
                held = {section.block_id for section in sections.parse(text)}
                new = {block_id: each for block_id, each in new.items() if block_id not in held}
            text = text or sections.frontmatter(replace(chat, title=title), path.stem)
            merged = insertion.merged(text, path.stem, new.values(), self._zone)
            write_atomically(path, merged.encode(errors="surrogateescape"))
