"""Every incoming message passes here, before Hermes checks its sender or finds the agent busy."""

import asyncio
import contextvars
import logging
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from .. import PLUGIN_ID
from .._shared.adapters import wrap
from .._shared.caller import Caller, identity
from .._shared.confidential import CODE, CONCEALED, conceal, conceal_typed
from .._shared.failures import Outage, describe
from .._shared.host import data_dir, start_thread
from ..commands import Reply, Request, answer
from ..delivery.scheduler import Scheduler
from ..host import HermesProfile
from ..owner.refusal import Refusal
from ..owner.roster import Roster, caller_of
from ..watch import answers, codes, wording
from .outbound import Post
from .replies import send_reply, source_of
from .writings import Writings

T = TypeVar("T")

_COMMAND = re.compile(r"\s*[/!]psychopomp(?:@\w+)?(?:\s+|$)(?P<words>(?P<verb>\w*).*)", re.I | re.S)
_CONFIDENTIAL_VERBS = ("confirm", "seal", "write", "edit")
_TELEGRAM_GROUP = -7792  # Telegram's library runs one handler in each group, lowest group first.


class Door:
    def __init__(self) -> None:
        from hermes_cli.profiles import get_active_profile_name

        self.post = Post()
        self._profile_name = get_active_profile_name()
        self._scheduler = Scheduler(data_dir(PLUGIN_ID), HermesProfile.active, self.post)
        self._profile_context = contextvars.copy_context()
        self._writings = Writings(self.post, self._profile_name, self._in_profile)
        self._undo: dict[str, list[Callable[[], None]]] = {}
        self._noted: tuple[str, str] | None = None
        """The sender and id of the last message that counted as a sign of life before it reached the door."""
        self._outage = Outage(logging.getLogger(__name__), "Answering psychopomp's codes")
        start_thread(self._scheduler.run, "psychopomp-keeper")

    def attach(self, native: Any, adapter: Any) -> None:
        platform = adapter.platform.value
        self._detach(platform)
        self._undo[platform] = [wrap(adapter, "handle_message", partial(self._around, adapter))]
        if platform == "telegram" and native:
            from telegram.ext import MessageHandler, filters

            new_text = filters.UpdateType.MESSAGE & filters.TEXT
            handler = MessageHandler(new_text, partial(self._before_telegram, adapter))
            native.add_handler(handler, _TELEGRAM_GROUP)
            self._undo[platform].append(partial(native.remove_handler, handler, _TELEGRAM_GROUP))
            if hasattr(adapter, "_cache_replied_media"):
                self._undo[platform].append(wrap(adapter, "_cache_replied_media", self._around_replied_media))
        self.post.attach(native, adapter)

    def close(self) -> None:
        self._scheduler.stop()
        for platform in list(self._undo):
            self._detach(platform)

    def _detach(self, platform: str) -> None:
        for undo in self._undo.pop(platform, ()):
            undo()

    async def _around(self, adapter: Any, handle_message: Any, event: Any) -> Any:
        # Loops, heartbeats and goals speak in the owner's name, but no platform delivered their words.
        is_typed = not event.internal and (event.message_id or event.raw_message is not None)
        if is_typed and await self._writings.takes(adapter, event):
            caller, roster = caller_of(event.source), self._scheduler.roster
            if roster and caller.identity in roster.owners:
                self._scheduler.note_sign(source_of(caller))
            return None
        if is_typed and await self._takes(adapter, event.source, event.text or "", event):
            return None
        event.text = event.text and conceal(event.text)
        # Hermes logs what a message quotes, and shows it to the model.
        for field in ("reply_to_text", "channel_context"):
            if quoted := getattr(event, field):
                setattr(event, field, CONCEALED if self._may_quote_us(event) else conceal_typed(quoted))
        return await handle_message(event)

    def _may_quote_us(self, event: Any) -> bool:
        roster = self._scheduler.roster
        return bool(roster and roster.was_confided_in(caller_of(event.source)))

    async def _around_replied_media(self, fetch: Any, message: Any, event: Any) -> None:
        """Telegram's adapter would download the Book again, for the model, when someone replies to it."""
        replied = message.reply_to_message
        is_bots_file = replied and replied.document and replied.from_user and replied.from_user.is_bot
        if not (is_bots_file and self._may_quote_us(event)):
            await fetch(message, event)

    async def _before_telegram(self, adapter: Any, update: Any, _: Any) -> None:
        """The adapter drops what strangers write, and a group's unaddressed talk, before the door."""
        message, user, roster = update.message, update.message.from_user, self._scheduler.roster
        if not user:
            return
        sender = identity("telegram", user.id)
        if roster and sender in roster.owners:
            self._scheduler.note_sign("a message on Telegram")
            self._noted = sender, str(message.message_id)
        may_matter = not roster or sender in roster.witnesses or CODE.search(message.text)
        if may_matter and not adapter._is_user_authorized_from_message(message):
            chat_type = "dm" if message.chat.type == "private" else "group"
            source = adapter.build_source(message.chat.id, None, chat_type, user.id, is_bot=user.is_bot)
            await self._takes(adapter, source, message.text, None)

    async def _takes(self, adapter: Any, source: Any, text: str, event: Any) -> bool:
        """Whether the message was for this plugin alone. An ordinary one never leaves the loop."""
        caller = caller_of(source)
        if caller.origin != "chat":
            return False
        try:
            roster = self._scheduler.roster or await self._in_profile(self._scheduler.load_roster)
            is_noted = event and self._noted == (caller.identity, event.message_id)
            if caller.identity in roster.owners and not is_noted:
                self._scheduler.note_sign(source_of(caller))
            is_witness = caller.identity in roster.witnesses
            is_for_us = CODE.search(text) or _COMMAND.match(text)
            if not (is_for_us or is_witness):
                return False
            is_admitted = bool(
                event and adapter._is_sender_authorized(caller.user_id, caller.chat_type, caller.chat_id)
            )
            is_answering = caller.identity in roster.awaited or (
                is_witness and answers.may_be_an_answer(text)
            )
            if is_admitted and not (is_for_us or is_answering):
                return False
            words = _command_to_take(adapter, event, text, self._profile_name) if is_admitted else None
            request = Request(caller, source_of(caller), source.user_name or "")
            reply, is_taken = await self._in_profile(partial(self._decide, request, text, words, is_admitted))
            self._outage.ended()
        except Exception as error:
            self._outage.began(str(error) if isinstance(error, Refusal) else describe(error))
            is_taken = bool(codes.whole_code(text))
            reply = Reply(wording.TRY_LATER if is_taken else "")
        if reply.text:
            self.post.spawn(send_reply(self.post, adapter, caller, source.thread_id, reply))
        return is_taken

    async def _in_profile(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(self._profile_context.copy().run, work)

    def _decide(
        self, request: Request, text: str, words: str | None, is_admitted: bool
    ) -> tuple[Reply, bool]:
        caller, roster = request.caller, self._scheduler.load_roster()
        is_owner, guess = roster.is_owner(caller), codes.whole_code(text)
        if words is not None and (is_owner or not CODE.search(text)):
            return answer(words, request), True
        if is_owner and guess:
            return _owner_sent_code(request, text, guess), True
        if is_owner or not (guess or _is_asked_about(roster, caller, text, is_admitted)):
            return Reply(""), False
        with (profile := HermesProfile.active()).writing() as (watch, _):
            said, is_taken = answers.receive(watch, caller, text, is_admitted=is_admitted)
        self._scheduler.roster = Roster.of(watch.state, profile.settings.owners)
        return Reply(said), is_taken


def _is_asked_about(roster: Roster, caller: Caller, text: str, is_admitted: bool) -> bool:
    """A housemate's sentence that only looks as if it held a code goes on to the model, masked."""
    if caller.identity in roster.witnesses:
        return True
    return bool(CODE.search(text)) and (bool(_COMMAND.match(text)) or (caller.is_private and not is_admitted))


def _owner_sent_code(request: Request, text: str, guess: codes.Guess) -> Reply:
    if guess.is_invitation:
        return Reply(wording.OWNER_SENT_INVITATION)
    reply = answer(f"confirm {text}", request)
    return Reply(wording.OWNER_SENT_CODE) if reply.is_refusal else reply


def _command_to_take(adapter: Any, event: Any, text: str, profile_name: str) -> str | None:
    """Hermes may log a command's words, and hands them to the model while the agent is busy."""
    command = _COMMAND.match(text)
    if not command or event.source.profile not in (None, "", profile_name):
        return None  # A shared bot can route a chat to another profile, whose command it then is.
    is_busy = adapter._event_session_key(event) in adapter._active_sessions
    return command["words"] if is_busy or command["verb"].lower() in _CONFIDENTIAL_VERBS else None
