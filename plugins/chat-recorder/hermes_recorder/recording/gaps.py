"""Noticing where messages may be missing, and saying so in the notes."""

from collections.abc import Callable
from concurrent.futures import Future
from copy import deepcopy
from datetime import UTC, datetime
from functools import partial

from ..messages import Chat, Message
from . import coverage
from .archive import Archive
from .coverage import Coverage, Covered, Gap, Hole
from .rules import Rules
from .writer import Writer

_LATELY_SECONDS = 24 * 3600
_LETTER_SECONDS = 600
"""A message is read again with those before it, one of which may show that it is part of a letter."""


class Gaps:
    """Any thread may call it, but for ``passing`` and ``beat``. The writer's thread does the work."""

    def __init__(self, archive: Archive, writer: Writer, covered: Coverage) -> None:
        self._archive, self._writer, self._coverage = archive, writer, covered
        self._after_sleep: dict[str, Callable[[], object] | None] = {}

    def began(self, platform: str, recover: Callable[[], object] | None, *, was_heard: bool = False) -> None:
        """A platform has connected. A break is a gap, unless it was heard or ``recover`` can get it."""

        def begin() -> None:
            self._after_sleep[platform] = recover
            if (gap := self._coverage.began(platform)) and not (recover or was_heard):
                self._add(platform, gap)

        self._writer.ask(begin)

    def ended(self, *platforms: str) -> None:
        """Without ``platforms``, all have."""

        def end() -> None:
            self.beat()
            for platform in platforms or self._after_sleep:
                self._coverage.ended(platform)

        self._writer.ask(end)

    def add(self, platform: str, gap: Gap) -> None:
        self._writer.ask(partial(self._add, platform, gap))

    def numbered(self, platform: str, numbers: list[int]) -> None:
        """A platform that numbers its updates is about to bring these. A jump before them is a gap."""
        self._writer.ask(lambda: self._add(platform, self._coverage.skipped(platform, numbers)))

    def covered(self, platform: str) -> Future[Covered]:
        return self._writer.ask(lambda: deepcopy(self._coverage.of(platform)))

    def caught_up(self, platform: str, until: float) -> None:
        self._writer.ask(partial(self._coverage.caught_up, platform, until), when_saved=True)

    def postpone(self, chat: Chat, hole: Hole) -> None:
        """A chat's history cannot be had now."""
        is_new = self._writer.ask(partial(self._coverage.open_hole, chat.platform, chat.id, hole))
        self._writer.submit(
            chat.address, lambda: self._tell(chat, [(hole.at, hole.until)]) if is_new.result() else None
        )

    def filled(self, platform: str, chat_id: str, hole: Hole) -> None:
        self._writer.ask(partial(self._coverage.close_hole, platform, chat_id, hole), when_saved=True)

    def passing(self, message: Message, record: Callable[[], None]) -> None:
        """Tell a message's chat of any gap before it, have it recorded, and note how far the chat has got."""
        chat, at = message.chat, message.time.timestamp()
        self._tell_untold(chat)
        record()
        is_part = message.album and message.id.startswith(f"{message.album}:")
        if message.kind == "gap":
            self._coverage.open_hole(chat.platform, chat.id, Hole("", at - _LETTER_SECONDS, at))
        elif not (message.is_outbound or message.change or is_part):
            self._coverage.reached(chat.platform, chat.id, message.id, at)

    def beat(self) -> None:
        for platform, gap in self._coverage.beat(is_writing=not self._writer.unsaved).items():
            if recover := self._after_sleep.get(platform):
                recover()
            else:
                self._add(platform, gap)

    def _add(self, platform: str, gap: Gap | None) -> None:
        """Chats that spoke lately are told now, and the others before their next message."""
        if gap:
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
        def notice(settings: Rules, chat: Chat) -> Message:
            end = datetime.fromtimestamp(gaps[-1][1], UTC).astimezone(settings.zone)
            text = coverage.wording(gaps, settings.zone)
            return Message(chat, f"gap:{gaps[-1][1]:.3f}", end, "gap", text, sender="chat-recorder")

        self._archive.note(chat, notice)
