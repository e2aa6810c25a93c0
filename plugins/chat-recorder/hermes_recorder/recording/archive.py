"""Applying the settings and the rules of privacy to a message, and writing it. For the writer's thread."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..media.processor import Task
from ..messages import Chat, Message, privacy
from ..vault import Vault
from ..vault.markup import PLACEHOLDER
from . import admission
from .rules import Rules
from .timers import Timers

_CHATS_REMEMBERED = 4096
_ASK_AGAIN_SECONDS = 60
_TIDY_SECONDS = 3600


class Archive:
    def __init__(self, load_settings: Callable[[], Rules], data: Path) -> None:
        self.load_settings, self._data = load_settings, data
        self.timers = Timers(data)
        self._vault: Vault | None = None
        self._chats: OrderedDict[str, tuple[Chat, float]] = OrderedDict()
        self._tidied_at = -math.inf

    def open(self, settings: Rules) -> Vault:
        root, is_flat = settings.root, settings.bot_type == "1on1"
        if self._vault is None or (self._vault.root, self._vault.is_flat) != (root, is_flat):
            self._vault = Vault(root, is_flat=is_flat, data=self._data)
            with suppress(OSError):  # `status` names a note that cannot be read, or a copy that is left.
                self._vault.recover()
        return self._vault

    def record(self, message: Message) -> Task | None:
        """Returns the task of fetching its file, if there is one."""
        settings, chat = self.load_settings(), message.chat
        if not settings.records(chat.platform) or (message.is_outbound and not settings.record_outbound):
            return None
        if chat.is_direct and not chat.title:
            chat = replace(chat, title=settings.override("users", message.sender_id) or message.sender)
        message = replace(message, chat=self.titled(chat), is_authorized=cache(message.is_authorized))
        vault = self.open(settings)
        if settings.exclude_chats and _may_be_excluded(message, settings, vault):
            return None
        given_id, chat = chat.id, vault.as_known(message.chat)
        message = replace(message, chat=chat)
        if (admitted := admission.admitted(message, settings, vault)) is None:
            return None
        message = privacy.screened(admitted)
        # An edit lasts as long as the message that it changes, whatever the timer is by now.
        if (timed := self.timed(message)) is not message and not (
            message.change and vault.find(chat, message.id)
        ):
            message = timed
        sender = admission.sender(message, settings)
        message = replace(message, time=message.time.astimezone(settings.zone), sender=sender)
        stage, closing = admission.first_state(message, settings)
        place = vault.add(
            message,
            stage=stage,
            closing=closing,
            override=settings.override("rooms", message.chat.id) or settings.override("rooms", given_id),
            # Anyone can take a name, and must not get the folder of the person who had it.
            may_inherit=lambda: not message.chat.is_direct or message.is_authorized() is not False,
            rewrite_limit=settings.rewrite_limit,
        )
        if not (place and (attachment := message.attachment) and closing == PLACEHOLDER):
            return None
        if message.is_authorized() is False:
            attachment = replace(attachment, patience=0)  # Hermes will not read a stranger's file.
        return Task(place, message.kind, attachment, settings.attachment_limit)

    def note(self, chat: Chat, write: Callable[[Rules, Chat], Message]) -> None:
        """Add a notice of the recorder's own, but only to a chat that is in the vault."""
        vault = self.open(settings := self.load_settings())
        chat = vault.as_known(chat)
        if settings.records(chat.platform) and (title := vault.title_of(chat)) is not None:
            chat = replace(chat, title=title)
            if not settings.excludes(chat, *vault.folder_names(chat)):
                vault.add(write(settings, chat), stage="gap", override=settings.override("rooms", chat.id))

    def timed(self, message: Message) -> Message:
        is_right = message.is_disappearing or message.kind == "gap" or not self.timers.covers(message)
        return message if is_right else replace(message, is_disappearing=True)

    def titled(self, chat: Chat) -> Chat:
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

    def sync(self) -> None:
        self.timers.save()
        if self._vault:
            self._vault.sync()

    def tidy(self) -> None:
        self.timers.save()
        if vault := self._vault:
            vault.settle()
            if time.monotonic() - self._tidied_at > _TIDY_SECONDS and vault.root.is_dir():
                self._tidied_at = time.monotonic()
                with vault.lock():
                    vault.journals.expire()


def _may_be_excluded(message: Message, settings: Rules, vault: Vault) -> bool:
    """Where nothing gives the name of a chat that the bot writes to, an exclusion may be naming it."""
    chat, known = message.chat, vault.as_known(message.chat)
    if message.is_outbound and not chat.title:
        if (title := vault.title_of(known)) is None:
            return True
        chat = replace(chat, title=title)
    return settings.excludes(chat, *vault.folder_names(known))
