"""Observing live adapters. Every wrapper is on one instance, passes everything through and can be undone."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from .._shared.hermes.adapters import wrap
from .._shared.hermes.failures import describe, never_raises
from .._shared.hermes.protocols import Event, Undo
from .._shared.settings.config import config_value
from ..media import prompts
from ..messages import Message
from ..recording.intake import Intake
from . import events, handover
from .connection import Connection
from .history import CatchUp
from .outbound import Outbound, Trigger

_IDS_REMEMBERED = 4096
_SEEN = "_chat_recorder_seen_ids"
_Method = Callable[..., Any]


class Observer:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._outbound = Outbound(intake.add, ContextVar("trigger", default=None))
        self._observed: WeakSet[object] = WeakSet()
        # The undos refer to their adapter. Kept on it, they let a replaced adapter be freed.
        self._undos = f"_chat_recorder_undos_{id(self)}"
        self._lasting = f"_chat_recorder_lasting_{id(self)}"
        """Likewise for the connection, with the undos of what stays in place during a reload."""
        self._seen_events: WeakValueDictionary[int, Event] = WeakValueDictionary()
        self._seen_ids: OrderedDict[tuple[str, str], None] = OrderedDict()
        self._catch_ups: dict[str, Undo] = {}
        """For each platform, how to stop catching up on it."""
        self._guards: dict[str, Callable[..., Any]] = {}

    @property
    def trigger(self) -> ContextVar[Trigger | None]:
        return self._outbound.trigger

    def observe(self, connection: Connection) -> None:
        """Start on an adapter, or start again after it has reconnected."""
        adapter = connection.platform.adapter
        self._release(adapter)
        # After a reload, Hermes may still pass on what the recorder before this one has heard.
        self._seen_ids.update(dict(vars(adapter).get(_SEEN, {})))
        setattr(adapter, _SEEN, self._seen_ids)
        record = partial(self._quietly, self._record_native)
        lasting, takers = connection.relay(record)
        lasting += self._outbound.observe(connection) + self._wrap_all(
            adapter,
            handle_message=partial(self._around_message, connection),
            _enqueue_text_event=partial(self._around_batching, connection),
            on_processing_start=partial(self._around_turn_start, connection),
            on_processing_complete=partial(self._around_turn_end, connection),
        )
        setattr(adapter, self._lasting, (connection, lasting))
        undos = self._wrap_all(adapter, disconnect=partial(self._around_disconnect, connection))
        self._hold(adapter, undos)
        self._catch_ups.pop(connection.name, lambda: None)()
        self._catch_ups[connection.name] = CatchUp(connection, self._intake).listen()
        undos += connection.listen(record, self._intake)
        handover.on(connection).take(
            sending=partial(self._outbound.note, connection),
            event=partial(self._quietly, self._record_event, connection),
            turn_end=partial(self._quietly, self._end_turn, connection),
            **takers,
        )
        gateway = getattr(adapter, "gateway_runner", None)
        if gateway is not None and gateway not in self._observed:
            undos = self._wrap_all(
                gateway, _transcribe_one_clip=self._around_clip, _enrich_inbound_images=self._around_images
            )
            self._hold(gateway, undos)

    def has_seen(self, event: Event, connection: Connection) -> bool:
        return id(event) in self._seen_events or self._key(event, connection) in self._seen_ids

    def close(self) -> None:
        for instance in list(self._observed):
            connection, lasting = vars(instance).pop(self._lasting, (None, []))
            if connection:
                handover.on(connection).leave(connection, lasting)
                self._outbound.hand_over(connection)
            self._release(instance)
        while self._catch_ups:
            self._catch_ups.popitem()[1]()

    def _quietly(self, step: Callable[..., Any], *args: Any) -> Any:
        """Run a step without ever disturbing Hermes. Each logs its own outage."""
        name = step.__name__
        if name not in self._guards:
            self._guards[name] = never_raises(step, f"chat-recorder's {name}")
        return self._guards[name](*args)

    @staticmethod
    def _wrap_all(instance: object, **arounds: Callable[..., Any]) -> list[Undo]:
        return [wrap(instance, name, around) for name, around in arounds.items() if hasattr(instance, name)]

    def _hold(self, instance: object, undos: list[Undo]) -> None:
        setattr(instance, self._undos, undos)
        self._observed.add(instance)

    def _release(self, instance: object) -> None:
        self._observed.discard(instance)
        _, lasting = vars(instance).pop(self._lasting, (None, []))
        for undo in (*lasting, *vars(instance).pop(self._undos, ())):
            undo()

    @staticmethod
    def _key(event: Event, connection: Connection) -> tuple[str, str]:
        chat_id, message_id = connection.place_of(event)
        return f"{connection.name}:{chat_id}", message_id

    def _add(self, message: Message) -> None:
        self._seen_ids[message.chat.address, message.id] = None
        while len(self._seen_ids) > _IDS_REMEMBERED:
            self._seen_ids.popitem(last=False)
        self._intake.add(message)

    def _record_native(self, read: Callable[[], list[Message]]) -> None:
        try:
            for message in read():
                self._add(message)
        except Exception as error:
            self._intake.lose(describe(error))

    def _record_event(self, connection: Connection, event: Event) -> None:
        is_native = connection.is_native and self.has_seen(event, connection)
        if not (event.internal or is_native or id(event) in self._seen_events):
            self._seen_events[id(event)] = event
            for message in events.messages_of(event, connection):
                self._add(message)

    def _leave_files_to_hermes(self, connection: Connection, event: Event) -> None:
        media = self._intake.media
        media.claimed(events.read_by_hermes(event))
        if connection.name == "telegram" and (sticker := getattr(event.raw_message, "sticker", None)):
            media.described(sticker.file_unique_id, prompts.sticker_description(event.text))

    def _around_batching(self, connection: Connection, enqueue: _Method, event: Event) -> Any:
        handover.on(connection).give("event", event)
        return enqueue(event)

    async def _around_message(
        self, connection: Connection, handle: _Method, event: Event, *args: Any, **kwargs: Any
    ) -> Any:
        self._quietly(self._leave_files_to_hermes, connection, event)
        handover.on(connection).give("event", event)
        token = self.trigger.set(self._quietly(_trigger, connection, event))
        try:
            return await handle(event, *args, **kwargs)
        finally:
            token.var.reset(token)

    def _around_turn_start(self, connection: Connection, start: _Method, event: Event) -> Any:
        # A queued message runs in a task that was started for an earlier one.
        earlier, trigger = self.trigger.get(), self._quietly(_trigger, connection, event)
        if earlier and trigger and earlier.task is trigger.task:
            trigger.queued_behind = earlier.queued_behind or earlier.message_id
        self.trigger.set(trigger)
        return start(event)

    def _around_turn_end(
        self, connection: Connection, end: _Method, event: Event, *args: Any, **kwargs: Any
    ) -> Any:
        handover.on(connection).give("turn_end", event, self.trigger.get())
        return end(event, *args, **kwargs)

    def _end_turn(self, connection: Connection, event: Event, trigger: Trigger | None) -> None:
        if trigger:
            self._outbound.streams.finish(trigger)
        # A gateway that is still starting puts the message aside, and takes it up again later.
        if not getattr(connection.platform.adapter.gateway_runner, "_startup_restore_in_progress", False):
            for path in events.read_by_hermes(event):
                self._intake.media.released(path)

    async def _around_disconnect(
        self, connection: Connection, disconnect: _Method, *args: Any, **kwargs: Any
    ) -> Any:
        # The gateway ends with os._exit, which waits for no thread, and gives this only a few seconds.
        await asyncio.to_thread(self._intake.flush, 1)
        try:
            return await disconnect(*args, **kwargs)
        finally:
            self._catch_ups.pop(connection.name, lambda: None)()
            self._intake.ended(connection.name)
            await asyncio.to_thread(self._intake.flush, 1)

    async def _around_clip(self, transcribe: _Method, path: str, *args: Any, **kwargs: Any) -> Any:
        result = await transcribe(path, *args, **kwargs)
        self._quietly(self._take_transcript, path, result)
        return result

    async def _around_images(self, enrich: _Method, *args: Any, **kwargs: Any) -> Any:
        prompt = await enrich(*args, **kwargs)
        self._quietly(self._take_descriptions, prompt, kwargs.get("image_paths") or args[-1])
        return prompt

    def _take_transcript(self, path: str, result: tuple[str | None, str]) -> None:
        self._intake.media.released(path, prompts.clip_result(path, *result))

    def _take_descriptions(self, prompt: str, paths: list[str]) -> None:
        descriptions = prompts.descriptions_in(prompt)
        for path in paths:
            self._intake.media.released(path, descriptions.get(Path(path).name))


def _trigger(connection: Connection, event: Event) -> Trigger:
    source, command = event.source, event.get_command() or ""
    if alias := command and config_value("quick_commands", command, "target"):
        command = str(alias).strip().lstrip("/").partition(" ")[0].lower()
    chat_id = str(source.chat_id)
    is_authorized = partial(
        connection.platform.admits, str(source.user_id or ""), str(source.chat_type), chat_id
    )
    return Trigger(
        chat_id,
        connection.place_of(event)[1],
        command,
        (lambda: True) if event.internal or getattr(source, "role_authorized", False) else is_authorized,
        asyncio.current_task(),
    )
