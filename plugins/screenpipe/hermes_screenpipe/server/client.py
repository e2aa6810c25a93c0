"""Screenpipe's HTTP API, one request at a time, and never past a deadline."""

import json
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection, HTTPException, HTTPSConnection, InvalidURL
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlencode, urlsplit

from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_fixed

from . import replies
from .captures import Capture, Meeting
from .faults import Fault, fault_of_status
from .replies import Batch

T = TypeVar("T")

LARGEST_REPLY = 16 * 2**20
_RETRY_AFTER = 1.0
_NOTICEABLE_SECONDS = 0.5
_SECOND = timedelta(seconds=1)
_LONGEST_CHUNK = timedelta(minutes=1)
_LONGEST_MEETING = timedelta(hours=12)
_MOST_MEETINGS = 2000
_ROWS, _LABELS, _FEWEST_ROWS = 1000, 4000, 20
_LABEL_FIELDS = ("frame_id", "timestamp", "app_name", "window_name", "browser_url", "focused")


@dataclass(eq=False)
class Server:
    """One computer's Screenpipe. It lasts from one question to the next."""

    url: str
    key: str = field(repr=False)
    name: str = ""
    """Empty while there is only one."""
    is_asleep: bool = field(default=False, repr=False)
    """It kept its last caller waiting, and answered nothing."""
    turnstile: threading.Lock = field(default_factory=threading.Lock, repr=False)


@dataclass(frozen=True)
class Lookup:
    words: str = ""
    """All must match. With ``prefixes``, any may, as the start of a word."""
    speech: bool = False
    prefixes: bool = False
    speaker: str = ""
    oldest_first: bool = False
    offset: int = 0
    title: str = ""
    """A word of the window's title."""
    labels_only: bool = False
    """Frames without their text, which is nearly all of their size."""


class Client:
    """For one ``with`` block, whose requests share ``seconds``. Every failure is a ``Fault``."""

    def __init__(self, server: Server, seconds: float) -> None:
        if not (server.key.isascii() and server.key.isprintable()):
            raise Fault("key_refused")
        self._began = time.monotonic()
        self._deadline = self._began + seconds
        self.server = server
        self._has_retried = self._was_answered = False
        self._socket: socket.socket | None = None
        self._worker = ThreadPoolExecutor(1, "screenpipe")
        self._connection: HTTPConnection | None = None
        self._retrying = Retrying(
            retry=retry_if_exception(self._is_worth_retrying),
            stop=stop_after_attempt(2),
            wait=wait_fixed(_RETRY_AFTER),
            before_sleep=lambda _: setattr(self, "_has_retried", True),
            reraise=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.submit(self._close)
        self._worker.shutdown(wait=False)

    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def health(self) -> Mapping[str, Any]:
        return self._get("/health", {}, replies.mapping)

    def search(self, query: Lookup, start: datetime, end: datetime, limit: int) -> Batch:
        # Screenpipe goes by the time at which a segment's chunk began.
        earliest = start - _LONGEST_CHUNK if query.speech else start
        params: dict[str, Any] = {"start_time": _utc(earliest), "end_time": _utc(end), "limit": limit}
        if query.prefixes:
            params |= {"query": query.words, "fuzzy_match": "true"}
        else:
            params |= {
                "content_type": "audio" if query.speech else "ocr",
                "q": query.words,
                "speaker_name": query.speaker,
                "window_name": query.title,
                "order": query.oldest_first and "ascending",
            }
        if query.labels_only:  # Older servers know only the first of these, or neither.
            fields = ",".join(["type", *(f"content.{name}" for name in _LABEL_FIELDS)])
            params |= {"max_content_length": 1, "fields": fields}
        params = {name: value for name, value in (params | {"offset": query.offset}).items() if value}
        path, read = ("/search/keyword", replies.by_keyword) if query.prefixes else ("/search", replies.found)
        batch = self._get(path, params, lambda reply: read(reply, limit, query.offset))
        return replace(batch, captures=[capture for capture in batch.captures if start <= capture.at <= end])

    def everything(self, query: Lookup, start: datetime, end: datetime) -> Iterator[list[Capture]]:
        """Every match, a batch at a time and the newest first. Batches may overlap."""
        limit = _LABELS if query.labels_only else _ROWS
        while True:
            try:
                batch = self.search(query, start, end, limit)
            except Fault as fault:
                if fault.kind != "oversized" or (limit := limit // 4) < _FEWEST_ROWS:
                    raise
                continue
            yield batch.captures
            if not batch.next_offset:
                return
            # A large offset costs Screenpipe every row before it, and an earlier end costs nothing.
            reached = min((capture.at for capture in batch.captures), default=end).replace(microsecond=0)
            if query.speech or reached + 2 * _SECOND > end:
                query = replace(query, offset=batch.next_offset)
            else:
                query, end = replace(query, offset=0), reached + _SECOND

    def meetings(self, start: datetime, end: datetime, now: datetime) -> list[Meeting]:
        """Those that Screenpipe has detected, in order. An older server knows none."""
        # It goes by their starts alone.
        params = {
            "start_time": _utc(start - _LONGEST_MEETING),
            "end_time": _utc(end),
            "limit": _MOST_MEETINGS,
        }
        try:
            listed = self._get("/meetings", params, lambda reply: replies.meetings(reply, now))
        except Fault as fault:
            if fault.status != 404:
                raise
            return []
        return [meeting for meeting in listed if meeting.start < end and meeting.end > start]

    def touch_frame(self, frame_id: int) -> None:
        """Raises the fault that says why this frame cannot be had."""
        self._get(f"/frames/{frame_id}/metadata", {}, replies.mapping)

    def export(self, start: datetime, end: datetime) -> tuple[str, int]:
        """Have a video made, on Screenpipe's own computer. It gives the path there, and the size."""
        body = {"start": _utc(start), "end": _utc(end)}
        return self._ask("/export", {}, json.dumps(body), replies.exported)

    def _get(self, path: str, params: Mapping[str, Any], read: Callable[[Any], T]) -> T:
        return self._retrying(lambda: self._ask_in_turn(path, params, read))

    def _is_worth_retrying(self, error: BaseException) -> bool:
        is_busy = isinstance(error, Fault) and error.kind == "busy"
        return is_busy and not self._has_retried and self.seconds_left() > _RETRY_AFTER + 0.2

    def _ask_in_turn(self, path: str, params: Mapping[str, Any], read: Callable[[Any], T]) -> T:
        if not self.seconds_left():
            raise Fault("slow")
        if not self.server.turnstile.acquire(timeout=self.seconds_left()):
            raise Fault("busy")
        try:
            return self._ask(path, params, None, read)
        finally:
            self.server.turnstile.release()

    def _ask(self, path: str, params: Mapping[str, Any], posted: str | None, read: Callable[[Any], T]) -> T:
        try:
            # A socket times each read, and a server that drips bytes satisfies every one. Hence the worker.
            return read(self._worker.submit(self._fetch, path, params, posted).result(self.seconds_left()))
        except TimeoutError:
            self._hang_up()
            raise self._unanswered(Fault("slow")) from None
        except (InvalidURL, OSError, UnicodeError):
            raise self._unanswered(Fault("down", self.server.url)) from None
        except (
            HTTPException,
            ValueError,
            RecursionError,
            KeyError,
            TypeError,
            AttributeError,
            OverflowError,
        ):
            raise Fault("malformed") from None

    def _unanswered(self, fault: Fault) -> Fault:
        if not self._was_answered and time.monotonic() - self._began > _NOTICEABLE_SECONDS:
            self.server.is_asleep = True
        return fault

    def _fetch(self, path: str, params: Mapping[str, Any], posted: str | None) -> Any:
        target = quote(urlsplit(self.server.url).path, safe="/%") + path
        target += f"?{urlencode(params, quote_via=quote)}" if params else ""
        headers = {"Authorization": f"Bearer {self.server.key}"} if self.server.key else {}
        headers |= {"Content-Type": "application/json"} if posted else {}
        try:
            connection = self._connect()
            connection.request("POST" if posted else "GET", target, posted, headers)
            with connection.getresponse() as response:
                self._was_answered, self.server.is_asleep = True, False
                body = bytearray()
                while piece := response.read(2**16):
                    body += piece
                    if len(body) > LARGEST_REPLY:
                        raise Fault("oversized")
        except BaseException:
            self._close()
            raise
        if response.status != 200:
            raise fault_of_status(response.status, bytes(body))
        return json.loads(body.decode(errors="replace"))

    def _connect(self) -> HTTPConnection:
        """It follows no redirect and uses no proxy, so the key and the words go to this server alone."""
        if not (self._connection and self._connection.sock):
            address = urlsplit(self.server.url)
            kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
            self._connection = self._connection or kind(address.netloc, timeout=self.seconds_left() + 0.1)
            self._connection.connect()
            self._socket = self._connection.sock
        if not self.seconds_left():
            raise TimeoutError
        return self._connection

    def _close(self) -> None:
        if self._connection:
            self._connection.close()

    def _hang_up(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
