"""Applies the settings and the rules of privacy to each message, and sees it into the vault."""

import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from ..media import LARGEST_READ, from_file, too_large
from ..media.processor import Processor, Read, Task
from ..messages import Attachment, Chat, Fetch, Message, privacy
from ..vault import Place, Vault, sections
from ..vault.markup import PLACEHOLDER
from ..vault.sections import Outcome
from .rules import Rules
from .writer import Writer

Refetch: TypeAlias = Callable[[Mapping[str, str]], Fetch | None]
"""How to download a file again, given its section's fields."""

_CHATS_REMEMBERED = 4096
_ASK_AGAIN_SECONDS = 60
_CLOSING_SECONDS = 5


class Intake:
    """``add`` and ``resume`` return at once. Their work is done on the writer's thread."""

    def __init__(
        self, load_settings: Callable[[], Rules], report: Callable[[Writer], None], read: Read
    ) -> None:
        self._load_settings, self._report = load_settings, report
        self._vault: Vault | None = None
        self._chats: OrderedDict[str, tuple[Chat, float]] = OrderedDict()
        self._writer = Writer(self._tick)
        self.media = Processor(self._complete, read)

    def add(self, message: Message) -> None:
        self._writer.submit(message.chat.address, partial(self._record, message))

    def resume(self, platform: str, refetch: Refetch = lambda _: None) -> None:
        """Finish the sections that an earlier run left pending."""
        self._writer.submit(platform, partial(self._resume, platform, refetch))

    def flush(self, timeout: float = _CLOSING_SECONDS) -> bool:
        return self._writer.flush(timeout)

    def close(self) -> None:
        self._writer.close(_CLOSING_SECONDS)
        self.media.close(_CLOSING_SECONDS)

    def _tick(self, writer: Writer) -> None:
        try:
            self._report(writer)
        finally:
            if self._vault:
                self._vault.settle()

    def _open(self, settings: Rules) -> Vault:
        root, is_flat = settings.root, settings.bot_type == "1on1"
        if self._vault is None or (self._vault.root, self._vault.is_flat) != (root, is_flat):
            self._vault = Vault(root, is_flat=is_flat)
        return self._vault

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
        if settings.excludes(message.chat):
            return
        vault = self._open(settings)
        if (admitted := _admitted(message, settings, vault)) is None:
            return
        message = privacy.screened(admitted)
        message = replace(
            message, time=message.time.astimezone(settings.zone), sender=_sender(message, settings)
        )
        stage, closing = _first_state(message, settings)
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
            chat = known
        elif not chat.title:
            chat, asked_at = replace(chat, title=chat.find_title()), time.monotonic()
        self._chats[chat.address] = replace(chat, find_title=str), asked_at
        if len(self._chats) > _CHATS_REMEMBERED:
            self._chats.popitem(last=False)
        return chat

    def _complete(self, place: Place, outcome: Outcome) -> None:
        self._writer.submit(
            str(place.note), lambda: self._open(self._load_settings()).complete(place, outcome)
        )

    def _resume(self, platform: str, refetch: Refetch) -> None:
        settings = self._load_settings()
        if not settings.records(platform):
            return
        for place, section in list(self._open(settings).unfinished(platform)):
            fields = section.fields
            name = fields.get("file_name", "")
            task = Task(place, section.kind, Attachment(name), settings.attachment_limit)
            places = (place.note.parent / task.copy, Path(fields.get("media_path", "")))
            fetch = next((from_file(path) for path in places if path.is_file()), None) or refetch(fields)
            attachment = Attachment(name, fetch, has_words=section.stage == "received")
            self.media.start(replace(task, attachment=attachment))


def _admitted(message: Message, settings: Rules, vault: Vault) -> Message | None:
    """As much of a message as may be recorded."""
    if message.needs_original:
        original = vault.find(message.chat, message.id)
        return replace(message, sender=original.sender) if original else None
    if message.kind == "notice" and not message.is_authorized():
        # What Hermes tells a stranger holds a pairing code.
        return privacy.withheld(message) if settings.record_unauthorized else None
    if not (message.is_outbound or settings.record_unauthorized or message.is_authorized()):
        return None
    # A confidential message is not in the vault, and must not get there by being answered.
    is_quoting = message.may_hold_quote and message.reply_to and privacy.has_quote(message.text)
    if is_quoting and not vault.find(message.chat, message.reply_to):
        return replace(message, text=privacy.without_quotes(message.text))
    return message


def _sender(message: Message, settings: Rules) -> str:
    if message.is_outbound:
        return settings.bot_name or message.find_sender() or "bot"
    name = settings.override("users", message.sender_id) or message.sender or message.find_sender()
    return name or message.sender_id.removeprefix("@").partition(":")[0]


def _first_state(message: Message, settings: Rules) -> tuple[str, str]:
    """A new section's stage, and what follows its text."""
    stage = "sent" if message.is_outbound else "received" if message.kind == "text" else "recorded"
    attachment = message.attachment
    if attachment is None:
        return stage, "" if message.text or message.kind == "text" else f"({message.kind} message)"
    if not (message.is_outbound or settings.process_unauthorized_media or message.is_authorized()):
        return stage, sections.remark("not copied or read: the sender is not known to be authorised")
    if message.kind in ("voice", "image") and attachment.has_words and attachment.size <= LARGEST_READ:
        return "received", PLACEHOLDER
    problem = too_large(attachment.size, settings.attachment_limit)
    return stage, sections.remark(problem) if problem else PLACEHOLDER
