"""Every incoming message passes here, before Hermes checks its sender or finds the agent busy."""

import asyncio
import contextvars
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias, TypeVar

from .. import PLUGIN_ID, wording
from .._shared.hermes.adapters import wrap
from .._shared.hermes.caller import Caller, caller_of
from .._shared.hermes.failures import describe
from .._shared.hermes.host import data_dir, start_thread
from .._shared.hermes.protocols import Adapter, Client, Event, Undo
from .._shared.platforms import registry
from .._shared.platforms.base import Activity, Platform
from .._shared.privacy.markers import CONCEALED, WRITING, conceal, conceal_typed
from ..delivery.scheduler import Scheduler
from ..host import HermesProfile
from ..model.refusal import Refusal
from ..storage import pulse
from ..storage.roster import Roster
from ..verbs.requests import Reply
from ..watch.downtime import may_have_missed
from . import mail_text
from .catching_up import is_counted_already, missed_messages
from .hearing import COMMAND, Hearing
from .outbound import Outbound
from .replies import send_reply, source_of
from .shielding import shield
from .writings import Writings

T = TypeVar("T")
_Hear: TypeAlias = Callable[[], Awaitable[tuple[Reply, bool]]]

_CONFIDENTIAL_VERBS = ("confirm", "seal", "write", "edit")
_MESSAGES_REMEMBERED = 64

logger = logging.getLogger(__name__)


class Inbound:
    def __init__(self) -> None:
        from hermes_cli.profiles import get_active_profile_name

        folder, self._profile_name = data_dir(PLUGIN_ID), get_active_profile_name()
        self.outbound, self._last_awake = Outbound(), pulse.latest(folder)
        self._scheduler = Scheduler(folder, HermesProfile.active, self.outbound)
        self._profile_context = contextvars.copy_context()
        self._writings = Writings(self.outbound, self._profile_name, self._in_profile)
        self._hearing = Hearing(self._scheduler, self._in_profile)
        self._undo: dict[str, list[Undo]] = {}
        self._attached_at: dict[str, float] = {}
        self._seen: dict[tuple[str, str], asyncio.Future[bool] | None] = {}
        """Recent messages that may come here twice: whether each was taken, or None for a sign of life."""
        self._passed: deque[tuple[str, str]] = deque(maxlen=_MESSAGES_REMEMBERED)
        """Recent messages that came through Hermes, and which a history may show again."""
        self._catching_up = asyncio.Lock()
        start_thread(self._scheduler.run, "psychopomp-keeper")

    def attach(self, client: Client, adapter: Adapter) -> None:
        platform = registry.connect(client, adapter, PLUGIN_ID)
        self._detach(name := platform.name)
        self._attached_at[name] = time.time()
        platform.on_missed.append(lambda *_: self._missed(platform))
        self._undo[name] = [
            wrap(adapter, "handle_message", partial(self._around, platform)),
            *platform.listen(lambda activity: self._see_all(platform, [activity])),
            *self._read_queue(platform),
            *shield(platform, self._roster),
            platform.on_missed.clear,
        ]
        if time.time() - self._last_awake > platform.queue_seconds:
            self._missed(platform)
        self.outbound.attach(platform)

    def wake(self) -> None:
        self._scheduler.wake()

    def close(self) -> None:
        self._scheduler.stop()
        for platform in list(self._undo):
            self._detach(platform)

    def _detach(self, platform: str) -> None:
        for undo in self._undo.pop(platform, ()):
            undo()

    def _roster(self) -> Roster | None:
        with suppress(Refusal, OSError):
            return self._scheduler.roster or self._profile_context.copy().run(self._scheduler.load_roster)
        return None

    def _read_queue(self, platform: Platform) -> list[Undo]:
        if not platform.queue_seconds:
            return []
        caught_up = self._scheduler.await_backlog()

        async def in_turn(backlog: Sequence[Activity]) -> None:
            async with self._catching_up:
                await self._see_all(platform, backlog)
            if not backlog:
                caught_up()

        def read(batch: Sequence[Activity], is_backlog: bool) -> Awaitable[None] | None:
            return asyncio.ensure_future(in_turn(batch)) if is_backlog or not batch else None

        return [*platform.read_queue(read), caught_up]

    def _missed(self, platform: Platform) -> None:
        self.outbound.spawn(self._catch_up(platform, self._scheduler.await_backlog()))

    async def _catch_up(self, platform: Platform, caught_up: Undo) -> None:
        is_complete = False
        try:
            if platform.has_history:
                found, is_complete = await missed_messages(platform, self._in_profile, self._last_awake)
                async with self._catching_up:
                    await self._see_all(
                        platform, [replace(each, is_direct=True, is_dropped=True) for each in found]
                    )
        except Exception as error:
            logger.warning("psychopomp could not read what arrived while it was away: %s", describe(error))
        finally:
            if not is_complete:
                self._scheduler.hear_later(partial(may_have_missed, platform=platform.name))
                self.wake()
            caught_up()

    async def _see_all(self, platform: Platform, activities: Sequence[Activity]) -> None:
        for activity in activities:
            try:
                if activity.sender_id and activity.kind != "other" and not activity.is_automatic:
                    await self._see(platform, activity)
            except Exception as error:
                logger.debug("psychopomp could not look at a message: %s", describe(error))

    async def _see(self, platform: Platform, activity: Activity) -> None:
        """Deal with what the adapter will not pass on: strangers, unaddressed talk, reactions, a backlog."""
        chat_type = "dm" if activity.is_direct else "group"
        caller = Caller("chat", platform.name, activity.sender_id, activity.chat_id, chat_type)
        roster, who = await self._hearing.roster(), caller.identity
        text = mail_text.answer_in(activity.text) if platform.name == "email" else activity.text
        message_id = activity.change_id or (
            f"{activity.id} {activity.at}" if activity.kind == "edit" else activity.id
        )
        # Only Hermes knows whether a room on Matrix is private, and an answer depends on that.
        is_words = activity.kind not in ("gesture", "deletion") and activity.is_direct is not None
        if activity.is_dropped and (who, message_id) in self._passed:
            return
        if who in roster.owners:
            if not await self._is_replayed(platform, activity):
                self._note_sign(caller, message_id)
            if activity.is_dropped and caller.is_private and WRITING.search(text):
                self._reply(platform, caller, None, Reply(wording.ARRIVED_WHILE_AWAY))
        elif is_words and (who in roster.witnesses or roster.may_concern(caller, text)):
            is_admitted = _admits(platform, caller, unsure=False)
            if activity.is_dropped or not is_admitted or not (caller.is_private or roster.is_calm):
                hear = partial(self._hearing.hear, caller, text, lambda: is_admitted, lambda: None)
                await self._once(platform, caller, message_id, hear)

    async def _is_replayed(self, platform: Platform, activity: Activity) -> bool:
        """A client that connects may be shown old messages again, and those are no new sign of life."""
        if not (platform.replays and activity.at < self._attached_at[platform.name]):
            return False
        return await self._in_profile(partial(is_counted_already, activity.at, self._last_awake))

    async def _around(
        self, platform: Platform, handle_message: Callable[[Event], Awaitable[object]], event: Event
    ) -> object:
        caller = caller_of(event.source)
        # Loops, heartbeats and goals speak in the owner's name, but no platform delivered their words.
        is_typed = not event.internal and (event.message_id or event.raw_message is not None)
        if is_typed and caller.origin == "chat" and await self._takes(platform, caller, event):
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

    async def _takes(self, platform: Platform, caller: Caller, event: Event) -> bool:
        """Whether the message was for this plugin alone."""
        text, thread_id, message_id = event.text or "", event.source.thread_id, platform.message_id(event)
        if caller.platform == "email":
            body = mail_text.without_subject(text)
            event.text, text = (body, body) if COMMAND.match(body) else (text, mail_text.answer_in(text))
        try:
            if caller.identity in (await self._hearing.roster()).owners:
                self._note_sign(caller, message_id)
        except Exception as error:
            logger.debug("psychopomp cannot tell who its owner is: %s", describe(error))
        try:
            if await self._writings.takes(platform, event):
                return True
        except Exception as error:
            logger.warning("psychopomp withheld a message that it could not look at: %s", describe(error))
            if WRITING.search(text):
                self._reply(platform, caller, thread_id, Reply(wording.NOT_KEPT))
                return True
        admits = partial(_admits, platform, caller, unsure=None if COMMAND.match(text) else False)
        command = partial(_command_to_take, platform.adapter, event, text, self._profile_name)
        hear = partial(self._hearing.hear, caller, text, admits, command, event.source.user_name or "")
        self._passed.append((caller.identity, message_id))
        if (earlier := self._seen.pop((caller.identity, message_id), None)) is not None:
            return await earlier
        return await self._answer(platform, caller, thread_id, hear)

    async def _once(self, platform: Platform, caller: Caller, message_id: str, hear: _Hear) -> bool:
        if not (answering := self._seen.get((caller.identity, message_id))):
            answering = asyncio.ensure_future(self._answer(platform, caller, None, hear))
            self._remember(caller, message_id, answering)
        return await answering

    async def _answer(self, platform: Platform, caller: Caller, thread_id: str | None, hear: _Hear) -> bool:
        reply, is_taken = await hear()
        self._reply(platform, caller, thread_id, reply)
        return bool(is_taken)

    def _reply(self, platform: Platform, caller: Caller, thread_id: str | None, reply: Reply) -> None:
        if reply.text:
            self.outbound.spawn(send_reply(self.outbound, platform.adapter, caller, thread_id, reply))

    def _note_sign(self, caller: Caller, message_id: str) -> None:
        if (caller.identity, message_id) not in self._seen:
            self._scheduler.note_sign(source_of(caller))
            self._remember(caller, message_id, None)

    def _remember(self, caller: Caller, message_id: str, outcome: "asyncio.Future[bool] | None") -> None:
        if message_id:
            self._seen[caller.identity, message_id] = outcome
        if len(self._seen) > _MESSAGES_REMEMBERED:
            del self._seen[next(iter(self._seen))]

    async def _in_profile(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(self._profile_context.copy().run, work)


def _admits(platform: Platform, caller: Caller, *, unsure: bool | None) -> bool:
    """``unsure`` is the answer where Hermes cannot be asked. With None, that is an error."""
    if (verdict := platform.admits(caller.user_id, caller.chat_type, caller.chat_id)) is not None:
        return verdict
    if unsure is None:
        raise LookupError("Hermes does not say whom it admits")
    return unsure


def _command_to_take(adapter: Adapter, event: Event, text: str, profile_name: str) -> str | None:
    """Hermes may log a command's words, and hands them to the model while the agent is busy."""
    command = COMMAND.match(text)
    if not command or event.source.profile not in (None, "", profile_name):
        return None  # A shared bot can route a chat to another profile, whose command it then is.
    if command["verb"].lower() in _CONFIDENTIAL_VERBS:
        return command["words"]
    return command["words"] if adapter._event_session_key(event) in adapter._active_sessions else None
