"""One connected platform: reading its activities as messages, and asking it things from other threads."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

from .._shared.hermes.protocols import Adapter, Event, Undo
from .._shared.platforms.base import Activity, Platform
from ..messages import Attachment, Chat, Fetch, FileEdit, Kind, Message, kind_of, privacy, real_title
from ..recording.intake import Intake
from ..recording.timers import Timers

Record: TypeAlias = Callable[[Callable[[], list[Message]]], None]
"""Takes a way to read some messages, and records them. It never raises, and does not wait."""
Takers: TypeAlias = dict[str, Callable[[Any], None]]
T = TypeVar("T")

_LOOKUP_SECONDS = 3
_TITLE_SECONDS = 20
"""A title names the folder and may be excluded, so it is worth outlasting a busy gateway for."""
PATIENCE = 8.0
"""Hermes downloads a file at the same time as the recorder, and then at once shows that it wants it."""


class Connection:
    """This class serves any platform. A module of the platform's name holds one that reads it better."""

    is_native: ClassVar[bool] = False
    """Whether ``listen`` hears every message. Hermes's event for a message it has heard is passed over."""
    file_edits: ClassVar[FileEdit] = ""
    """What a new file in an edit does to the message's files. Empty means that there is no such edit."""

    def __init__(self, platform: Platform, loop: asyncio.AbstractEventLoop | None) -> None:
        self.platform, self.name, self.loop = platform, platform.name, loop

    def listen(self, record: Record, intake: Intake) -> list[Undo]:
        return self.platform.listen(lambda each: record(partial(self.heard, each))) if self.is_native else []

    def relay(self, record: Record) -> tuple[list[Undo], Takers]:
        """Listen through the ``handover``, where nothing else keeps what comes during a reload.

        Returns the undos, and what takes each kind of fact.
        """
        return [], {}

    def watch_timers(self, timers: Timers) -> list[Undo]:
        """Have ``timers`` know which chats make messages disappear, on a platform that tells a bot."""
        return []

    def _answer_about_timers(
        self, timers: Timers, has_timer: Callable[[str], Coroutine[Any, Any, bool]]
    ) -> None:
        ask = partial(self._wait_for, has_timer, seconds=_TITLE_SECONDS)
        timers.watch(self.name, ask)
        self.platform.on_missed.append(lambda *_: timers.watch(self.name, ask))

    def heard(self, activity: Activity) -> list[Message]:
        """What the vault is to hold of an activity."""
        if activity.kind in ("gesture", "other"):
            return []
        if not activity.chat_id:
            raise ValueError("an event of an unknown shape")
        if not self.is_open(activity):
            return []
        if activity.kind == "message":
            return self.read(activity)
        if activity.kind == "unreadable":
            text = "A message here could not be decrypted. It is added below if its key arrives."
            return [replace(self.envelope(activity), id=f"gap:{activity.id}", kind="gap", text=text)]
        if activity.kind == "deletion":
            gone = replace(self.envelope(activity), text="", needs_original=True)
            return [replace(gone, change="deleted", change_id=activity.change_id)]
        parts = self.read(activity)
        left = " ".join(part.attachment.fields.get("file_id", "") for part in parts if part.attachment)
        words = [
            replace(
                first,
                change="edited",
                change_id=activity.change_id,
                kind=first.kind if first.is_live else "text",
                attachment=None,
                files_left=left if self.file_edits == "adds" else None,
            )
            for first in parts[:1]
        ]
        files = [
            replace(
                part,
                id=f"{activity.id}:{activity.at:.3f}:{number}",
                album=activity.id,
                text="",
                quote="",
                formatting=None,
                attachment=replace(part.attachment, patience=0),
                from_edit=self.file_edits,
            )
            for number, part in enumerate(parts, 1)
            if self.file_edits and part.attachment and not privacy.holds_private_words(f"{activity.text} …")
        ]
        return words + files

    def is_open(self, activity: Activity) -> bool:
        return self.platform.is_open(activity.chat_id)

    def read(self, activity: Activity) -> list[Message]:
        """A message or the new version of one, and one more for each file after the first."""
        return [self.envelope(activity)]

    def envelope(self, activity: Activity) -> Message:
        chat_id, sender, is_direct = activity.chat_id, activity.sender_id, bool(activity.is_direct)
        return Message(
            replace(self.chat(chat_id), is_direct=is_direct),
            activity.id,
            datetime.fromtimestamp(activity.at, UTC),
            text=activity.text,
            sender_id=sender,
            find_sender=partial(self.name_of, sender, chat_id) if sender else str,
            is_authorized=partial(self.platform.admits, sender, "dm" if is_direct else "group", chat_id),
        )

    def refine(self, event: Event, messages: list[Message]) -> list[Message]:
        """Improve on the messages that ``events.messages_of`` has read from one of Hermes's events."""
        return messages

    def place_of(self, event: Event) -> tuple[str, str]:
        """The ids under which the vault knows the chat and the message of one of Hermes's events."""
        return str(event.source.chat_id), self.platform.message_id(event)

    def chat(self, chat_id: str) -> Chat:
        return Chat(
            self.name, chat_id, find_title=partial(self.look_up, self.title, chat_id, seconds=_TITLE_SECONDS)
        )

    async def title(self, chat_id: str) -> str:
        return real_title(await self.platform.title(chat_id), chat_id)

    def name_of(self, user_id: str, chat_id: str) -> str:
        """Without ``user_id``, the bot's."""
        return self.look_up(self.platform.name_of, user_id, chat_id)

    def look_up(
        self, question: Callable[..., Coroutine[Any, Any, str]], *about: str, seconds: int = _LOOKUP_SECONDS
    ) -> str:
        """Wait for a name from the gateway's loop. No name is worth losing a message for."""
        return self._wait_for(question, *about, seconds=seconds) or ""

    def _wait_for(
        self, question: Callable[..., Coroutine[Any, Any, T]], *about: str, seconds: int
    ) -> T | None:
        if self.loop and self.loop.is_running():
            answer = asyncio.run_coroutine_threadsafe(question(*about), self.loop)
            with suppress(Exception):
                return answer.result(seconds)
            answer.cancel()
        return None

    def file(
        self,
        file_id: str,
        name: str | None,
        mime: str | None,
        size: int | None,
        seconds: float | None = 0,
        fetch: Fetch | None = None,
    ) -> tuple[Kind, Attachment]:
        """A file that is still on the platform. ``fetch`` is a shorter way to it than its id."""
        kind = kind_of(mime := (mime or "").partition(";")[0])
        name = name or kind + (mimetypes.guess_extension(mime) or "")
        fields = {"mime": mime, "duration_sec": str(round(seconds)) if seconds else "", "file_id": file_id}
        return kind, Attachment(name, fetch or self.refetch(fields), size or 0, fields, patience=PATIENCE)

    def refetch(self, fields: Mapping[str, str]) -> Fetch | None:
        """How to download a file, given its section's fields."""
        return self.fetch(self.platform.download, fields["file_id"]) if "file_id" in fields else None

    def fetch(self, download: Callable[..., Coroutine[Any, Any, bytes]], *about: object) -> Fetch:
        """A platform's client works only on the gateway's loop."""

        def on_gateway_loop() -> Awaitable[bytes]:
            assert self.loop
            return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(download(*about), self.loop))

        return on_gateway_loop


def connect(platform: Platform, loop: asyncio.AbstractEventLoop) -> Connection:
    if type(platform) is Platform or not find_spec(module := f"{__package__}.{platform.name}"):
        return Connection(platform, loop)
    kind: type[Connection] = getattr(import_module(module), f"{type(platform).__name__}Connection")
    return kind(platform, loop)


def detached(name: str) -> Connection:
    """For a platform whose adapter no plugin is given, as under isolation. Every answer is unknown."""
    return Connection(Platform(name, cast(Adapter, None)), None)
