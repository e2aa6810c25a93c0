"""A stand-in that serves a WebSocket beside its HTTP routes, on one loopback port."""

import asyncio
import json
import re
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from email.message import Message
from typing import Any, TypeAlias, TypeVar

from aiohttp import WSMsgType, web

from ..servers import Request, Response, StandIn

Socket: TypeAlias = web.WebSocketResponse
T = TypeVar("T")


def route(request: Request, routes: dict[str, Callable[..., T]], prefix: str = "") -> T | None:
    """Call the first route such as ``GET /posts/*`` that fits, with the request and what each star took."""
    for pattern, handler in routes.items():
        spelled = re.escape(pattern.replace(" ", f" {prefix}")).replace(r"\*", "([^/]+)")
        if match := re.fullmatch(spelled, f"{request.method} {request.path}"):
            return handler(request, *match.groups())
    return None


class SocketStandIn(StandIn):
    """An event reaches the sockets that are subscribed when it happens. For anyone else it is lost."""

    def __init__(self) -> None:
        super().__init__()
        self.subscribed: set[Socket] = set()
        self._open: set[Socket] = set()
        self._is_away = False
        self.refuses: Callable[[Request], bool] = lambda _: False
        """It sees each HTTP request, and says which ones fail."""

    async def greet(self, socket: Socket) -> None:
        """A client has connected."""

    async def answer(self, socket: Socket, frame: Any) -> None:
        """A client has sent some JSON."""

    def broadcast(self, frame: object) -> None:
        text = json.dumps(frame)
        for socket in list(self.subscribed):
            asyncio.run_coroutine_threadsafe(socket.send_str(text), self._loop)

    def hang_up(self) -> None:
        """Close every socket, as the service does when it restarts."""
        self.subscribed.clear()
        for socket in list(self._open):
            self._run(socket.close(code=1001))

    @contextmanager
    def away(self) -> Iterator[None]:
        """Hang up, and let no client subscribe again until the end."""
        self._is_away = True
        self.hang_up()
        try:
            yield
        finally:
            self._is_away = False

    def start(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._listen())

    def stop(self) -> None:
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    async def _listen(self) -> None:
        app = web.Application(client_max_size=2**27)
        app.router.add_route("*", "/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        socket = Socket()
        if socket.can_prepare(request):
            while self._is_away:
                await asyncio.sleep(0.02)
            await socket.prepare(request)
            await self._converse(socket)
            return socket
        headers = Message()
        for name, value in request.headers.items():
            headers[name] = value
        asked = Request(request.method, request.path, dict(request.query), headers, await request.read())
        response = Response(status=403) if self.refuses(asked) else self.respond(asked)
        return web.Response(body=response.body, status=response.status, headers=response.headers)

    async def _converse(self, socket: Socket) -> None:
        self._open.add(socket)
        try:
            with suppress(ConnectionError):
                await self.greet(socket)
                async for frame in socket:
                    if frame.type is WSMsgType.TEXT:
                        await self.answer(socket, frame.json())
        finally:
            self._open.discard(socket)
            self.subscribed.discard(socket)


NO_CONTENT = Response(status=204)
