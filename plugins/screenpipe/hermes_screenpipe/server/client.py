"""Screenpipe's HTTP API, read-only, one request at a time, and never past a deadline."""

import json
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

import httpx

from .captures import AUDIO, Capture
from .faults import Fault, fault_of_status

LARGEST_REPLY = 16 * 2**20
_LONGEST_TEXT = 50_000
_RETRY_AFTER = 1.0


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)


@dataclass(frozen=True)
class Query:
    words: str = ""
    """All must match. With ``prefixes``, any may, as the start of a word."""
    speech: bool = False
    prefixes: bool = False
    speaker: str = ""
    oldest_first: bool = False
    offset: int = 0
    title: str = ""
    """A word of the window's title."""


@dataclass(frozen=True)
class Page:
    captures: list[Capture]
    next_offset: int | None


class Client:
    """For one ``with`` block, whose requests share ``seconds``. Every failure is a ``Fault``."""

    def __init__(self, server: Server, seconds: float, turnstile: threading.Lock) -> None:
        if not (server.key.isascii() and server.key.isprintable()):
            raise Fault("key_refused")
        self._deadline = time.monotonic() + seconds
        self._server, self._turnstile = server, turnstile
        self._has_retried = False
        self._socket: socket.socket | None = None
        self._worker = ThreadPoolExecutor(1, "screenpipe")
        # A bare transport follows no redirect, uses no proxy and logs no address, so the key and the
        # person's words go to this server alone. Loading certificates is slow, and only https needs them.
        is_https = server.url.startswith("https:")
        trust = ssl.create_default_context() if is_https else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._transport = httpx.HTTPTransport(verify=trust)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.submit(self._transport.close)
        self._worker.shutdown(wait=False)

    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def health(self) -> Mapping[str, Any]:
        if not isinstance(reply := self._get("/health", {}), dict):
            raise Fault("malformed")
        return reply

    def search(self, query: Query, start: datetime, end: datetime, limit: int) -> Page:
        params: dict[str, Any] = {"start_time": _utc(start), "end_time": _utc(end), "limit": limit}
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
        params = {name: value for name, value in (params | {"offset": query.offset}).items() if value}
        reply = self._get("/search/keyword" if query.prefixes else "/search", params)
        try:
            page = (_keyword_page if query.prefixes else _search_page)(reply, limit, query.offset)
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise Fault("malformed") from None
        return Page([capture for capture in page.captures if start <= capture.at <= end], page.next_offset)

    def _get(self, path: str, params: Mapping[str, Any]) -> Any:
        try:
            return self._get_in_turn(path, params)
        except Fault as fault:
            if fault.kind != "busy" or self._has_retried or self.seconds_left() < _RETRY_AFTER + 0.2:
                raise
        self._has_retried = True
        time.sleep(_RETRY_AFTER)
        return self._get_in_turn(path, params)

    def _get_in_turn(self, path: str, params: Mapping[str, Any]) -> Any:
        if not self.seconds_left():
            raise Fault("slow")
        if not self._turnstile.acquire(timeout=self.seconds_left()):
            raise Fault("busy")
        try:
            # httpx times each read, and a server that drips bytes satisfies every one. Hence the worker.
            return self._worker.submit(self._fetch, path, params).result(self.seconds_left())
        except (TimeoutError, httpx.TimeoutException):
            self._hang_up()
            raise Fault("slow") from None
        except (httpx.NetworkError, httpx.InvalidURL, OSError, UnicodeError):
            raise Fault("down", self._server.url) from None
        except (httpx.HTTPError, ValueError, RecursionError):
            raise Fault("malformed") from None
        finally:
            self._turnstile.release()

    def _fetch(self, path: str, params: Mapping[str, Any]) -> Any:
        request = httpx.Request(
            "GET",
            self._server.url + path,
            params=params,
            headers={"Authorization": f"Bearer {self._server.key}"} if self._server.key else {},
            extensions={"timeout": httpx.Timeout(self.seconds_left() + 0.1).as_dict(), "trace": self._trace},
        )
        response = self._transport.handle_request(request)
        body = bytearray()
        try:
            for piece in response.iter_raw():
                body += piece
                if len(body) > LARGEST_REPLY:
                    raise Fault("oversized")
        finally:
            response.close()
        if response.status_code != 200:
            raise fault_of_status(response.status_code, bytes(body))
        return json.loads(body.decode(errors="replace"))

    def _trace(self, event: str, details: Mapping[str, Any]) -> None:
        if event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
            self._socket = details["return_value"].get_extra_info("socket")
            if not self.seconds_left():
                self._hang_up()

    def _hang_up(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _search_page(reply: Any, limit: int, offset: int) -> Page:
    rows = _rows(reply["data"])
    captures = [_capture(row["content"]) for row in rows[:limit] if row["type"] in ("OCR", "UI", "Audio")]
    # Screenpipe drops rows after it has paged, so a short page, or an empty one, need not be the last.
    reached = offset + (len(rows[:limit]) or limit)
    total = reply.get("pagination", {}).get("total", 0)
    return Page(captures, reached if reached < total or len(rows) >= limit else None)


def _keyword_page(reply: Any, limit: int, offset: int) -> Page:
    rows = _rows(reply)[:limit]
    return Page(list(map(_capture, rows)), offset + limit if len(rows) > limit // 2 else None)


def _rows(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _capture(row: Mapping[str, Any]) -> Capture:
    at = datetime.fromisoformat(row["timestamp"])
    at = at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
    if "transcription" in row:
        speaker = (row.get("speaker") or {}).get("name") or row.get("speaker_label")
        is_playback = str(row.get("device_type")).lower() == "output"
        return Capture(
            at, _text(row["transcription"]), AUDIO, speaker=_text(speaker), is_playback=is_playback
        )
    frame_id = row.get("frame_id", row.get("id"))
    return Capture(
        at,
        _text(row["text"]),
        app=_text(row.get("app_name")) or "screen",
        window=_text(row.get("window_name")),
        url=_text(row.get("browser_url") or row.get("url")),
        frame_id=None if frame_id is None else int(frame_id),
    )


def _text(value: object) -> str:
    if not isinstance(value, str | None):
        raise TypeError
    text = value or ""
    # The last word is dropped with the rest, since it may be the start of a secret.
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT].rpartition(" ")[0]
