"""Every incoming message passes here, before Hermes checks its sender or finds the agent busy."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from .. import PLUGIN_ID, wording
from .._shared.hermes.adapters import wrap
from .._shared.hermes.caller import Caller, caller_of
from .._shared.hermes.failures import describe
from .._shared.hermes.host import data_dir, start_thread
from .._shared.privacy.markers import CONCEALED, WRITING, conceal, conceal_typed
from ..delivery.scheduler import Scheduler
from ..host import HermesProfile
from ..storage import pulse
from ..storage.roster import Roster
from ..verbs.requests import Reply
from . import mail_text
from .catching_up import is_counted_already, missed_messages
from .hearing import COMMAND, Hearing
from .outbound import Post
from .replies import send_reply, source_of
from .sighting import Sighting, Undo
from .writings import Writings

T = TypeVar("T")

_WITH_A_MODULE = ("discord", "email", "matrix", "mattermost", "signal", "slack", "telegram", "whatsapp")
_WITHOUT_A_CLIENT = ("email", "mattermost", "signal", "whatsapp")
_CONFIDENTIAL_VERBS = ("confirm", "seal", "write", "edit")
_MESSAGES_REMEMBERED = 64

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Ear:
    door: "Door"
    adapter: Any
    scheduler: Scheduler

    @property
    def roster(self) -> Roster | None:
        return self.scheduler.roster

    async def see(self, sightings: Sequence[Sighting]) -> None:
        for sighting in sightings:
            try:
                await self.door.see(self.adapter, sighting)
            except Exception as error:
                logger.debug("psychopomp could not look at a message: %s", describe(error))

    def await_backlog(self) -> Undo:
        return self.scheduler.await_backlog(self.adapter.platform.value)


class Door:
    def __init__(self) -> None:
        from hermes_cli.profiles import get_active_profile_name

        folder, self._profile_name = data_dir(PLUGIN_ID), get_active_profile_name()
        self.post, self._last_awake = Post(), pulse.latest(folder)
        self._scheduler = Scheduler(folder, HermesProfile.active, self.post)
        self._profile_context = contextvars.copy_context()
        self._writings = Writings(self.post, self._profile_name, self._in_profile)
        self._hearing = Hearing(self._scheduler, self._in_profile)
        self._undo: dict[str, list[Undo]] = {}
        self._attached_at: dict[str, float] = {}
        self._seen: dict[tuple[str, str], asyncio.Future[bool] | None] = {}
        """Recent messages that may come here twice: whether each was taken, or None for a sign of life."""
        start_thread(self._scheduler.run, "psychopomp-keeper")

    def attach(self, native: Any, adapter: Any) -> None:
        platform, ear = adapter.platform.value, _Ear(self, adapter, self._scheduler)
        self._detach(platform)
        self._attached_at[platform] = time.time()
        self._undo[platform] = [wrap(adapter, "handle_message", partial(self._around, adapter))]
        if platform in _WITH_A_MODULE and (native or platform in _WITHOUT_A_CLIENT):
            module = import_module(f".{platform}", __package__)
            try:
                self._undo[platform] += module.listen(native, adapter, ear)
            except AttributeError as error:
                logger.warning("On %s, psychopomp hears only what Hermes passes on: %s", platform, error)
            if hasattr(module, "missed"):
                self.post.spawn(
                    self._catch_up(ear, partial(module.missed, native, adapter), ear.await_backlog())
                )
        self.post.attach(native, adapter)

    def wake(self) -> None:
        self._scheduler.wake()

    def close(self) -> None:
        self._scheduler.stop()
        for platform in list(self._undo):
            self._detach(platform)

    def _detach(self, platform: str) -> None:
        for undo in self._undo.pop(platform, ()):
            undo()

    async def _catch_up(self, ear: _Ear, read: Any, caught_up: Undo) -> None:
        try:
            found = await missed_messages(
                ear.adapter.platform.value, read, self._in_profile, self._last_awake
            )
            await ear.see([replace(sighting, is_dropped=True) for sighting in found])
        except Exception as error:
            logger.warning("psychopomp could not read what arrived while it was away: %s", describe(error))
        finally:
            caught_up()

    async def see(self, adapter: Any, sighting: Sighting) -> None:
        """Deal with what the adapter will not pass on: strangers, unaddressed talk, reactions, a backlog."""
        chat_type = "dm" if sighting.is_private else "group"
        caller = Caller("chat", adapter.platform.value, sighting.user_id, sighting.chat_id, chat_type)
        roster, who, text = await self._hearing.roster(), caller.identity, sighting.text
        if who in roster.owners:
            if not await self._is_replayed(caller.platform, sighting):
                self._note_sign(caller, sighting.message_id)
            if sighting.is_dropped and sighting.is_private and WRITING.search(text or ""):
                self._reply(adapter, caller, None, Reply(wording.ARRIVED_WHILE_AWAY))
        elif text is not None and (who in roster.witnesses or roster.may_concern(caller, text)):
            is_admitted = _admits(adapter, caller, unsure=False)
            if sighting.is_dropped or not is_admitted or not (sighting.is_private or roster.is_calm):
                hear = partial(self._hearing.hear, caller, text, lambda: is_admitted, lambda: None)
                await self._once(adapter, caller, sighting.message_id, None, hear)

    async def _is_replayed(self, platform: str, sighting: Sighting) -> bool:
        """A client that connects may be shown old messages again, and those are no new sign of life."""
        if not 0 < sighting.at < self._attached_at[platform]:
            return False
        return await self._in_profile(partial(is_counted_already, sighting.at, self._last_awake))

    async def _around(self, adapter: Any, handle_message: Any, event: Any) -> Any:
        caller = caller_of(event.source)
        # Loops, heartbeats and goals speak in the owner's name, but no platform delivered their words.
        is_typed = not event.internal and (event.message_id or event.raw_message is not None)
        if is_typed and caller.origin == "chat" and await self._takes(adapter, caller, event):
            return None
        roster = self._scheduler.roster
        may_quote_us = bool(roster and roster.was_confided_in(caller))
        if may_quote_us and caller.platform == "email":
            event.text = mail_text.own_words(event.text or "") or CONCEALED
        event.text = event.text and conceal(event.text)
        # Hermes logs what a message quotes, and shows it to the model.
        for field in ("reply_to_text", "channel_context"):
            if quoted := getattr(event, field):
                setattr(event, field, CONCEALED if may_quote_us else conceal_typed(quoted))
        return await handle_message(event)

    async def _takes(self, adapter: Any, caller: Caller, event: Any) -> bool:
        """Whether the message was for this plugin alone."""
        text, thread_id = event.text or "", event.source.thread_id
        if caller.platform == "email":
            body = mail_text.without_subject(text)
            event.text, text = (body, body) if COMMAND.match(body) else (text, mail_text.answer_in(text))
        try:
            if caller.identity in (await self._hearing.roster()).owners:
                self._note_sign(caller, event.message_id)
        except Exception as error:
            logger.debug("psychopomp cannot tell who its owner is: %s", describe(error))
        try:
            if await self._writings.takes(adapter, event):
                return True
        except Exception as error:
            logger.warning("psychopomp withheld a message that it could not look at: %s", describe(error))
            if WRITING.search(text):
                self._reply(adapter, caller, thread_id, Reply(wording.NOT_KEPT))
                return True
        admits = partial(_admits, adapter, caller, unsure=None if COMMAND.match(text) else False)
        command = partial(_command_to_take, adapter, event, text, self._profile_name)
        hear = partial(self._hearing.hear, caller, text, admits, command, event.source.user_name or "")
        if (earlier := self._seen.pop((caller.identity, event.message_id), None)) is not None:
            return await earlier
        if adapter.platform.value == "discord":  # Its client shows us a message while the adapter has it.
            return await self._once(adapter, caller, event.message_id, thread_id, hear)
        return await self._answer(adapter, caller, thread_id, hear)

    async def _once(
        self, adapter: Any, caller: Caller, message_id: str, thread_id: str | None, hear: Any
    ) -> bool:
        if not (answering := self._seen.get((caller.identity, message_id))):
            answering = asyncio.ensure_future(self._answer(adapter, caller, thread_id, hear))
            self._remember(caller, message_id, answering)
        return await answering

    async def _answer(self, adapter: Any, caller: Caller, thread_id: str | None, hear: Any) -> bool:
        reply, is_taken = await hear()
        self._reply(adapter, caller, thread_id, reply)
        return bool(is_taken)

    def _reply(self, adapter: Any, caller: Caller, thread_id: str | None, reply: Reply) -> None:
        if reply.text:
            self.post.spawn(send_reply(self.post, adapter, caller, thread_id, reply))

    def _note_sign(self, caller: Caller, message_id: str | None) -> None:
        if (caller.identity, message_id) not in self._seen:
            self._scheduler.note_sign(source_of(caller))
            self._remember(caller, message_id, None)

    def _remember(
        self, caller: Caller, message_id: str | None, outcome: "asyncio.Future[bool] | None"
    ) -> None:
        if message_id:
            self._seen[caller.identity, message_id] = outcome
        if len(self._seen) > _MESSAGES_REMEMBERED:
            del self._seen[next(iter(self._seen))]

    async def _in_profile(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(self._profile_context.copy().run, work)


def _admits(adapter: Any, caller: Caller, *, unsure: bool | None) -> bool:
    """``unsure`` is the answer where Hermes cannot be asked. With None, that is an error."""
    if unsure is not None and not hasattr(adapter, "_is_sender_authorized"):
        return unsure
    return bool(adapter._is_sender_authorized(caller.user_id, caller.chat_type, caller.chat_id))


def _command_to_take(adapter: Any, event: Any, text: str, profile_name: str) -> str | None:
    """Hermes may log a command's words, and hands them to the model while the agent is busy."""
    command = COMMAND.match(text)
    if not command or event.source.profile not in (None, "", profile_name):
        return None  # A shared bot can route a chat to another profile, whose command it then is.
    if command["verb"].lower() in _CONFIDENTIAL_VERBS:
        return command["words"]
    return command["words"] if adapter._event_session_key(event) in adapter._active_sessions else None
