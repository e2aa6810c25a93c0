"""Applies the settings and the rules of privacy to each message, and sees it into the vault."""

import contextvars
import math
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from ..media.processor import Processor, Read, Task
from ..messages import Chat, Message, privacy
from ..vault import Place, Vault
from ..vault.markup import PLACEHOLDER
from ..vault.sections import Outcome
from . import admission, coverage, retries
from .coverage import Coverage, Gap, Position
from .retries import Refetch
from .rules import Rules
from .sequels import LastingSequels
from .writer import Writer

_CHATS_REMEMBERED = 4096
_ASK_AGAIN_SECONDS = 60
_CLOSING_SECONDS = 5
_LATELY_SECONDS = 24 * 3600
_TIDY_SECONDS = 3600


class Intake:
    """Its public methods, but for ``flush`` and ``close``, return at once. The writer's thread does the work.

    ``data`` is the plugin's data folder. Without it, nothing but the vault outlasts the object.
    """

    def __init__(
        self,
        load_settings: Callable[[], Rules],
        report: Callable[[Writer], None],
        read: Read,
        data: Path | None = None,
    ) -> None:
        self.profile = contextvars.copy_context()
        self._load_settings, self._report, self._data = load_settings, report, data
        self._vault: Vault | None = None
        self._chats: OrderedDict[str, tuple[Chat, float]] = OrderedDict()
        self._coverage = Coverage(data)
        self._after_sleep: dict[str, Callable[[], object] | None] = {}
        self._diversions: dict[str, Callable[[Message], None]] = {}
        self._refetches: dict[str, Refetch] = {}
        self._repairs: dict[str, set[Place]] = {}
        self._tidied_at = -math.inf
        self._writer = Writer(self._tick)
        self._sequels = LastingSequels(data, self._writer.ask)
        self.media = Processor(self._complete, read)

    def add(self, message: Message) -> None:
        self._diversions.get(message.chat.platform, self.admit)(message)

    def divert(self, platform: str, take: Callable[[Message], None] | None) -> None:
        """Have ``add`` pass a platform's messages to ``take``, which is to ``admit`` them in their turn."""
        if take:
            self._diversions[platform] = take
        else:
            self._diversions.pop(platform, None)

    def admit(self, message: Message) -> None:
        if not (message.is_outbound or message.change):
            message = self._sequels.screened(message)
        self._writer.submit(message.chat.address, partial(self._take, message))

    def lose(self, reason: str) -> None:
        """Count a message that could not be read."""
        self._writer.ask(partial(self._writer.lose, reason))

    def resume(self, platform: str, refetch: Refetch = lambda _: None) -> None:
        """Finish the sections that an earlier run left pending."""
        self._refetches[platform] = refetch
        self._writer.submit(platform, partial(self._resume, platform, refetch))

    def began(self, platform: str, recover: Callable[[], object] | None) -> None:
        """A platform has connected. ``recover`` gets what it held meanwhile. Else a break is a gap."""

        def begin() -> None:
            self._after_sleep[platform] = recover
            if (gap := self._coverage.began(platform)) and not recover:
                self._add_gap(platform, gap)

        self._writer.ask(begin)

    def ended(self, platform: str) -> None:
        def end() -> None:
            self._beat(self._writer)
            self._coverage.ended(platform)

        self._writer.ask(end)

    def numbered(self, platform: str, numbers: list[int]) -> None:
        """A platform that numbers its updates is about to bring these. A jump before them is a gap."""

        def check() -> None:
            if gap := self._coverage.skipped(platform, numbers):
                self._add_gap(platform, gap)

        self._writer.ask(check)

    def saved(self, platform: str) -> Future[None]:
        """Done once all that was added is on disk, or has met a failure that it must wait out in memory."""

        def save() -> None:
            if self._vault:
                self._vault.sync()
            if not self._writer.waiting:
                self._coverage.save_number(platform)

        return self._writer.ask(save)

    def positions(self, platform: str) -> Future[tuple[dict[str, Position], float]]:
        """Where each known chat has got to, and since when the others have had no message."""

        def look() -> tuple[dict[str, Position], float]:
            covered = self._coverage.of(platform)
            return {chat_id: replace(each) for chat_id, each in covered.chats.items()}, covered.complete

        return self._writer.ask(look)

    def caught_up(self, platform: str, until: float) -> None:
        def note() -> None:
            if not self._writer.waiting:
                self._coverage.of(platform).complete = until
                self._coverage.save()

        self._writer.ask(note)

    def give_up(self, chat: Chat, gap: Gap) -> None:
        """A chat's history cannot be had."""

        def tell() -> None:
            self._tell(chat, [gap])
            self._coverage.of(chat.platform).chats.pop(chat.id, None)

        self._writer.submit(chat.address, tell)

    def flush(self, timeout: float = _CLOSING_SECONDS) -> bool:
        return self._writer.flush(timeout)

    def close(self) -> None:
        for platform in list(self._after_sleep):
            self.ended(platform)
        self._writer.close(_CLOSING_SECONDS)
        self.media.close(_CLOSING_SECONDS)

    def _tick(self, writer: Writer) -> None:
        try:
            self._beat(writer)
            self._report(writer)
            if self._data:
                self._repair(self._data)
        finally:
            if self._vault:
                self._vault.settle()
                if time.monotonic() - self._tidied_at > _TIDY_SECONDS and self._vault.root.is_dir():
                    self._tidied_at = time.monotonic()
                    with self._vault.lock():
                        self._vault.journals.expire()

    def _beat(self, writer: Writer) -> None:
        for platform, gap in self._coverage.beat(is_writing=not writer.waiting).items():
            if recover := self._after_sleep.get(platform):
                recover()
            else:
                self._add_gap(platform, gap)

    def _open(self, settings: Rules) -> Vault:
        root, is_flat = settings.root, settings.bot_type == "1on1"
        if self._vault is None or (self._vault.root, self._vault.is_flat) != (root, is_flat):
            self._vault = Vault(root, is_flat=is_flat, data=self._data)
            with suppress(OSError):  # `status` names a note that cannot be read, or a copy that is left.
                self._vault.recover()
        return self._vault

    def _add_gap(self, platform: str, gap: Gap) -> None:
        """Chats that spoke lately are told now, and the others before their next message."""
        self._coverage.add_gap(platform, gap)
        for chat_id, position in list(self._coverage.of(platform).chats.items()):
            if position.at > gap[0] - _LATELY_SECONDS:
                chat = Chat(platform, chat_id)
                self._writer.submit(chat.address, partial(self._tell_untold, chat))

    def _tell_untold(self, chat: Chat) -> None:
        if gaps := self._coverage.untold(chat.platform, chat.id):
            self._tell(chat, gaps)
            self._coverage.told(chat.platform, chat.id)

    def _tell(self, chat: Chat, gaps: list[Gap]) -> None:
        """Only a chat that is in the vault gets a notice."""
        settings = self._load_settings()
        vault = self._open(settings)
        if not settings.records(chat.platform) or (title := vault.title_of(chat)) is None:
            return
        chat = replace(chat, title=title)
        if not settings.excludes(chat, *vault.folder_names(chat)):
            end = datetime.fromtimestamp(gaps[-1][1], UTC).astimezone(settings.zone)
            text = coverage.wording(gaps, settings.zone)
            notice = Message(chat, f"gap:{gaps[-1][1]:.3f}", end, "gap", text, sender="chat-recorder")
            vault.add(notice, stage="gap", override=settings.override("rooms", chat.id))

    def _take(self, message: Message) -> None:
        chat = message.chat
        self._tell_untold(chat)
        self._record(message)
        is_part = message.album and message.id.startswith(f"{message.album}:")
        if not (message.is_outbound or message.change or is_part):
            self._coverage.reached(chat.platform, chat.id, message.id, message.time.timestamp())

    def _record(self, message: Message) -> None:
        settings = self._load_settings()
        if not settings.records(message.chat.platform) or (
            message.is_outbound and not settings.record_outbound
        ):
            return
        chat = message.chat
        if chat.is_direct and not chat.title:
            chat = replace(chat, title=settings.override("users", message.sender_id) or message.sender)
        message = replace(message, chat=self._titled(chat), is_authorized=cache(message.is_authorized))
        vault = self._open(settings)
        if settings.exclude_chats and settings.excludes(message.chat, *vault.folder_names(message.chat)):
            return
        if (admitted := admission.admitted(message, settings, vault)) is None:
            return
        message = privacy.screened(admitted)
        message = replace(
            message, time=message.time.astimezone(settings.zone), sender=admission.sender(message, settings)
        )
        stage, closing = admission.first_state(message, settings)
        override = settings.override("rooms", message.chat.id)
        # Anyone can take a name, and must not get the folder of the person who had it.
        may_inherit = not message.chat.is_direct or message.is_authorized() is not False
        place = vault.add(
            message,
            stage=stage,
            closing=closing,
            override=override,
            may_inherit=may_inherit,
            rewrite_limit=settings.rewrite_limit,
        )
        if place and (attachment := message.attachment) and closing == PLACEHOLDER:
            if message.is_authorized() is False:
                attachment = replace(attachment, patience=0)  # Hermes will not read a stranger's file.
            self.media.start(Task(place, message.kind, attachment, settings.attachment_limit))

    def _titled(self, chat: Chat) -> Chat:
        """A reply names its chat by id alone."""
        known, asked_at = self._chats.pop(chat.address, (None, 0.0))
        if known and not chat.title and (known.title or time.monotonic() - asked_at < _ASK_AGAIN_SECONDS):
            chat = replace(known, find_aliases=chat.find_aliases)
        elif not chat.title:
            chat, asked_at = replace(chat, title=chat.find_title()), time.monotonic()
        self._chats[chat.address] = replace(chat, find_title=str), asked_at
        if len(self._chats) > _CHATS_REMEMBERED:
            self._chats.popitem(last=False)
        return chat

    def _complete(self, place: Place, outcome: Outcome) -> None:
        def complete() -> None:
            self._open(self._load_settings()).complete(place, outcome)
            for places in self._repairs.values():
                places.discard(place)

        self._writer.submit(str(place.note), complete)

    def _resume(self, platform: str, refetch: Refetch) -> None:
        settings = self._load_settings()
        if settings.records(platform):
            for place, section in list(self._open(settings).unfinished(platform)):
                self.media.start(retries.task_for(place, section, settings.attachment_limit, refetch))

    def _repair(self, data: Path) -> None:
        """Download again what ``hermes chat-recorder repair`` has asked for, and say when it is done."""
        for platform, refetch in list(self._refetches.items()):
            request = retries.request_for(data, platform)
            if platform not in self._repairs and request.exists():
                settings = self._load_settings()
                failed = [
                    (place, each) for name, place, each in retries.failed(settings.root) if name == platform
                ]
                self._repairs[platform] = {place for place, _ in failed}
                for place, section in failed:
                    self.media.start(retries.task_for(place, section, settings.attachment_limit, refetch))
            if self._repairs.get(platform) == set():
                del self._repairs[platform]
                request.unlink(missing_ok=True)
