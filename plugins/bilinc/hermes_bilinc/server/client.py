"""Bilinc's HTTP API. It knows nothing of Hermes, repeats no call and follows no redirect."""

import json
import ssl
import time
import weakref
from collections.abc import Callable, Iterator
from typing import TypeVar

import httpx

from ..memories.errors import Refused, Unavailable, error_of, refusal
from ..memories.records import Batch, Change, History, Json, Memory, Plan
from .account import API_PATH, Account

T = TypeVar("T")

VERSION = "2.0.0"
TIMEOUT = 10.0
_WRITE_TIMEOUT = 45.0
PAGE = 100
_LARGEST_REPLY = 32 * 2**20


class Api:
    def __init__(self, account: Account) -> None:
        self.account = account
        is_encrypted = account.url.startswith("https:")
        self._http = httpx.Client(
            base_url=account.url + API_PATH,
            headers={
                "Authorization": f"Bearer {account.key}",
                "User-Agent": f"bilinc-hermes/{VERSION}",
                "Content-Type": "application/json",
                "X-Bilinc-Client": "hermes-plugin",
            },
            timeout=TIMEOUT,
            trust_env=is_encrypted,  # A proxy would see a plain request's key.
            verify=is_encrypted or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),  # Loading certificates is slow.
        )
        weakref.finalize(self, self._http.close).atexit = False  # At exit, the sender may be using it.

    def plan(self) -> Plan:
        return self._call("status", None, Plan.of)

    def recall(self, query: str) -> list[Memory]:
        return self.search(query).memories

    def search(self, query: str) -> Batch:
        """As many matches as one credit buys, since the server cannot leave out other people's."""
        body = {"query": query, "profile": "balanced", "limit": PAGE}
        return self._call("memory/recall", body, lambda reply: Batch.of(reply, "results"))

    def write(self, verb: str, body: Json, idempotency_key: str) -> Json:
        """Commit, revise or forget. It returns only if the server says that it did so."""

        def confirmed(reply: Json) -> Json:
            if reply["success"] is not True:
                raise refusal("not_applied")
            return reply

        return self._call(
            f"memory/{verb}", body, confirmed, {"Idempotency-Key": idempotency_key}, _WRITE_TIMEOUT
        )

    def history(self, key: str, limit: int = PAGE) -> History:
        def read(reply: Json) -> History:
            return History(list(map(Change.of, reply["entries"])), bool(reply.get("truncated")))

        return self._page("memory/history", {"key": key}, limit, read)

    def find(self, key: str) -> Memory | None:
        # There is no call for one key, but a key sorts before all that begin with it.
        first = next(self.memories(key, page=1), None)
        return first if first and first.key == key else None

    def memories(self, prefix: str = "", page: int = PAGE) -> Iterator[Memory]:
        for listed in self.pages({"prefix": prefix} if prefix else {}, page):
            yield from listed.memories

    def pages(self, filters: Json, size: int = PAGE) -> Iterator[Batch]:
        query, cursors = dict(filters), set()
        while True:
            yield (page := self._page("memory/list", query, size, lambda reply: Batch.of(reply, "entries")))
            if not page.cursor:
                return
            if page.cursor in cursors:
                raise Unavailable("Bilinc's list goes round in a circle")
            cursors.add(page.cursor)
            query["cursor"] = page.cursor

    def _page(self, path: str, query: Json, limit: int, read: Callable[[Json], T]) -> T:
        try:
            return self._call(path, {**query, "limit": limit, "values": "full"}, read)
        except Refused as error:
            if error.code != "response_too_large" or limit == 1:
                raise
        return self._page(path, query, max(1, limit // 4), read)

    def _call(
        self,
        path: str,
        body: Json | None,
        read: Callable[[Json], T],
        headers: dict[str, str] | None = None,
        patience: float = 0,
    ) -> T:
        method, content = ("POST", json.dumps(body)) if body else ("GET", None)
        timeout = httpx.Timeout(TIMEOUT, read=patience or TIMEOUT)
        try:
            with self._http.stream(
                method, path, content=content, headers=headers, timeout=timeout
            ) as response:
                reply = _read_object(response)
        except httpx.HTTPError as error:
            raise Unavailable(f"Bilinc cannot be reached ({type(error).__name__})") from None
        if not response.is_success:
            raise error_of(response.status_code, reply, response.headers.get("Retry-After", ""))
        try:
            return read(reply)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Unavailable("the server's answer is not one of Bilinc's") from None


def _read_object(response: httpx.Response) -> Json:
    """The body's JSON object, or an empty one. The client's timeout alone would let a trickle go on."""
    deadline, content = time.monotonic() + TIMEOUT, bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > _LARGEST_REPLY or time.monotonic() > deadline:
            raise Unavailable("Bilinc's answer does not end")
    try:
        reply = json.loads(content)
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}
