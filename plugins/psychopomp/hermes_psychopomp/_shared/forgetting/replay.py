# Generated from shared/runtime/forgetting/replay.py by `nox -s vendor`. Do not edit.
"""A running Hermes holds conversations in memory, and would go on sending what its history has lost.

A file tells every process which sentences to leave out of which sessions. It holds only their digests, and
only the processes that were already running need it.
"""

import hashlib
import time
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal

import psutil
from pydantic import BaseModel

from ..hermes.host import hermes_home
from ..storage.state import StateFile
from .sentences import rewritten, sentences, without

_KEPT_SECONDS = 30 * 24 * 3600
_CONVERSATION = ("messages", "input", "system", "instructions")
_TEXTS_REMEMBERED = 4096


class _Erasure(BaseModel):
    at: float
    digests: dict[str, list[str]]
    """By session."""


class _Erasures(BaseModel):
    format: Literal[1] = 1
    erasures: list[_Erasure] = []


def withhold(by_session: Mapping[str, Collection[str]]) -> None:
    """From now on, no request of a session holds these sentences."""
    digests = {session: [_digest(session, each) for each in held] for session, held in by_session.items()}
    with StateFile(_path(), _Erasures).changing() as state:
        recent = (each for each in state.erasures if each.at > time.time() - _KEPT_SECONDS)
        state.erasures = [*recent, _Erasure(at=time.time(), digests=digests)]


class Replay:
    def __init__(self) -> None:
        self._seen: tuple[int, int] | None = None
        self._read_until = psutil.Process().create_time() - 2  # It is known only to the second.
        self._digests: dict[str, set[str]] = {}
        self._without = lru_cache(_TEXTS_REMEMBERED)(self._rewrite)

    def screened(self, request: dict[str, Any], session: str, *, opens_turn: bool) -> dict[str, Any]:
        self._catch_up()
        if not self._digests.get(session):
            return request
        if opens_turn:  # What the person says anew is theirs to say.
            latest = (request.get("messages") or request.get("input") or [{}])[-1]
            rewritten(latest if latest.get("role") == "user" else "", partial(self._allow, session))
        change: Callable[[str], str] = partial(self._without, session)
        return request | {key: rewritten(request[key], change) for key in _CONVERSATION if key in request}

    def _catch_up(self) -> None:
        try:
            stat = _path().stat()
        except FileNotFoundError:
            return
        if (stat.st_ino, stat.st_mtime_ns) != self._seen:
            for erasure in StateFile(_path(), _Erasures).read().erasures:
                if erasure.at > self._read_until:
                    for session, digests in erasure.digests.items():
                        self._digests.setdefault(session, set()).update(digests)
                    self._read_until = erasure.at
            self._without.cache_clear()
            self._seen = stat.st_ino, stat.st_mtime_ns

    def _allow(self, session: str, text: str) -> str:
        if again := self._digests[session].intersection(_digest(session, each) for each in sentences(text)):
            self._digests[session] -= again
            self._without.cache_clear()
        return text

    def _rewrite(self, session: str, text: str) -> str:
        return without(
            text, {each for each in sentences(text) if _digest(session, each) in self._digests[session]}
        )


def _path() -> Path:
    return hermes_home() / "plugin-data" / "forgetting" / "withheld.json"


def _digest(session: str, sentence: str) -> str:
    return hashlib.sha256(f"{session} {sentence}".encode(errors="replace")).hexdigest()[:16]
