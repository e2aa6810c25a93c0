"""When each platform was being recorded, how far each chat has got, and the holes in between.

It lies in the data folder and holds ids and times, but no words. Only the writer's thread uses it.
"""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from .._shared.storage.files import private, write_atomically
from .saved import read_or_set_aside

_SAVE_SECONDS = 10
_HEARTBEAT_SECONDS = 60
_ASLEEP_SECONDS = 150
_GAPS_KEPT = 200
_CHATS_KEPT = 5000
_NUMBER_BYTES = 64
_HOLE_SECONDS = 30 * 24 * 3600
# Telegram holds far fewer updates. A longer jump is its renumbering after a quiet week, or another bot.
_LONGEST_JUMP = 1_000_000

Gap = tuple[float, float]


@dataclass
class Position:
    """A chat's last incoming message, whether or not the settings let it be recorded."""

    id: str
    at: float
    told: float
    """The chat's notes tell of every gap that ended before this."""


@dataclass
class Hole:
    """What is yet to be read of a chat's history: all that follows a message or a time, up to ``until``."""

    id: str
    at: float
    until: float


@dataclass
class Replied:
    """Every reply from before ``until`` is on disk. A later one of these processes may not be."""

    until: float
    pids: list[int]


@dataclass
class Covered:
    alive: float
    """When the platform was last known to be recorded."""
    complete: float
    """A chat without a position has had no message since this."""
    down: float = 0.0
    """The start of the first break since the platform's last numbered update."""
    gaps: list[Gap] = field(default_factory=list)
    chats: dict[str, Position] = field(default_factory=dict)
    holes: dict[str, Hole] = field(default_factory=dict)
    replied: Replied | None = None
    """None after an orderly end."""


class _Saved(BaseModel):
    version: Literal[1]
    platforms: dict[str, Covered]


class Coverage:
    def __init__(self, data: Path | None, clock: Callable[[], float] = time.time) -> None:
        self._data, self._clock = data, clock
        self._platforms: dict[str, Covered] = {}
        self._listening: set[str] = set()
        self._numbers: dict[str, tuple[int, float]] = {}
        self._skipping: set[str] = set()
        self._is_loaded = self._has_changed = False
        self._saved_at = self._beat_at = 0.0

    def of(self, platform: str) -> Covered:
        if not self._is_loaded:
            self._is_loaded = True
            self._platforms = _read(self._data / "coverage.json") if self._data else {}
        if platform not in self._platforms:
            self._platforms[platform] = Covered(self._clock(), self._clock())
        return self._platforms[platform]

    def began(self, platform: str) -> Gap | None:
        """Recording has begun. Returns the break before it, unless this is the first time."""
        now = self._clock()
        covered = self.of(platform)
        before, covered.alive = covered.alive, max(now, covered.alive)
        is_break = platform not in self._listening and before < now
        if is_break:
            covered.down = covered.down or before
        self._listening.add(platform)
        self.save()
        return (before, now) if is_break else None

    def ended(self, platform: str) -> None:
        self._listening.discard(platform)
        self.save()

    def beat(self, *, is_writing: bool) -> dict[str, Gap]:
        """Call it at least twice a minute. Returns each platform's break if the machine has been asleep."""
        now = self._clock()
        before, self._beat_at = self._beat_at or now, now
        slept = dict.fromkeys(self._listening, (before, now)) if now - before > _ASLEEP_SECONDS else {}
        for platform in self._listening:
            covered = self.of(platform)
            covered.alive = now if is_writing else covered.alive
            covered.down = covered.down or (before if slept else 0.0)
        pause = _SAVE_SECONDS if self._has_changed else _HEARTBEAT_SECONDS
        if self._platforms and now - self._saved_at >= pause:
            self.save()
        return slept

    def reached(self, platform: str, chat_id: str, message_id: str, at: float) -> None:
        chats = self.of(platform).chats
        position = chats.pop(chat_id, None)
        is_new = position is None
        if position is None or at >= position.at:
            position = Position(message_id, at, position.told if position else self._clock())
        chats[chat_id] = position
        if len(chats) > _CHATS_KEPT:
            del chats[next(iter(chats))]
        self._has_changed = True
        if is_new:  # After a kill, a chat that is not known would be neither caught up nor told of the gap.
            self.save()

    def caught_up(self, platform: str, until: float) -> None:
        covered = self.of(platform)
        covered.complete = until
        for chat_id in [chat for chat, hole in covered.holes.items() if until - hole.until > _HOLE_SECONDS]:
            del covered.holes[chat_id]
        self.save()

    def open_hole(self, platform: str, chat_id: str, hole: Hole) -> bool:
        """Whether it is the chat's only one. Else the two become one."""
        holes = self.of(platform).holes
        earlier = holes.get(chat_id, hole)
        first = min(earlier, hole, key=lambda each: each.at)
        holes[chat_id] = Hole(first.id, first.at, max(earlier.until, hole.until))
        self.save()
        return earlier is hole

    def close_hole(self, platform: str, chat_id: str, hole: Hole) -> None:
        if (holes := self.of(platform).holes).get(chat_id) == hole:
            del holes[chat_id]
            self.save()

    def add_gap(self, platform: str, gap: Gap) -> None:
        covered = self.of(platform)
        covered.gaps = [*covered.gaps, gap][-_GAPS_KEPT:]
        self.save()

    def untold(self, platform: str, chat_id: str) -> list[Gap]:
        covered = self.of(platform)
        position = covered.chats.get(chat_id)
        return [gap for gap in covered.gaps if gap[1] > position.told] if position else []

    def told(self, platform: str, chat_id: str) -> None:
        covered = self.of(platform)
        covered.chats[chat_id].told = max(end for _, end in covered.gaps)
        self._has_changed = True

    def skipped(self, platform: str, numbers: list[int]) -> Gap | None:
        """Take the numbers of a platform's next updates. Returns the gap if some were dropped."""
        covered, now = self.of(platform), self._clock()
        last, heard_at = self._numbers.get(platform) or self._saved_number(platform)
        down, covered.down = covered.down, 0.0
        self._numbers[platform] = numbers[-1], now
        self._has_changed |= bool(down)
        is_jump = bool(last) and 1 < numbers[0] - last < _LONGEST_JUMP
        # A server that skips numbers in full view loses nothing by it.
        if numbers[-1] - numbers[0] >= len(numbers) or (is_jump and not down and now - heard_at < 3600):
            self._skipping.add(platform)
        return (max(down, heard_at), now) if is_jump and platform not in self._skipping else None

    def save_number(self, platform: str) -> None:
        """Call it before the updates are acknowledged, once they are all on disk."""
        if self._data and platform in self._numbers:
            number = (0, 0.0) if platform in self._skipping else self._numbers[platform]
            # Written over in place, so that neither a kill nor a full disk leaves the file empty.
            with suppress(OSError):
                file = self._data / f"{platform}.number"
                with os.fdopen(private(str(file), os.O_WRONLY | os.O_CREAT), "wb") as opened:
                    opened.write(json.dumps(number).encode().ljust(_NUMBER_BYTES))

    def save(self) -> None:
        self._saved_at, self._has_changed = self._clock(), False
        if self._data and self._is_loaded:
            content = _Saved(version=1, platforms=self._platforms).model_dump_json().encode()
            with suppress(OSError):  # An older state only makes the next start look further back.
                write_atomically(self._data / "coverage.json", content)

    def _saved_number(self, platform: str) -> tuple[int, float]:
        with suppress(OSError, ValueError, TypeError):
            if self._data:
                number, at = json.loads((self._data / f"{platform}.number").read_bytes())
                return int(number), float(at)
        return 0, 0.0


def _read(file: Path) -> dict[str, Covered]:
    saved = read_or_set_aside(file, _Saved, "a gap may go unmarked")
    return saved.platforms if saved else {}


def wording(gaps: list[Gap], zone: tzinfo | None) -> str:
    start, end = (datetime.fromtimestamp(at, zone) for at in (gaps[0][0], gaps[-1][1]))
    clock = "%H:%M" if start.date() == end.date() else "%Y-%m-%d %H:%M"
    if len(gaps) > 1:
        when = f"{len(gaps)} times between {start:{clock}} and {end:{clock}}"
    else:
        when = f"from {start:{clock}} to {end:{clock}}"
    return f"The recorder was not recording {when}, so messages may be missing here."
