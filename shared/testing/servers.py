"""The base of every stand-in: an HTTP server on a loopback port, and a way to wait for things."""

import json
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLContext
from typing import Any, Self, TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit

T = TypeVar("T")


def wait_for(probe: Callable[[], T | None], what: str, timeout: float = 90, interval: float = 0.02) -> T:
    """The first truthy result of ``probe``. The limit is generous: it ends a hang, and measures nothing."""
    deadline = time.monotonic() + timeout
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(interval)
    return result


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def form(self) -> dict[str, Any]:
        """The fields of a JSON, URL-encoded or multipart body. A file is an ``Upload``."""
        kind = self.headers.get_content_type()
        if kind == "application/json":
            return dict(self.json())
        if kind != "multipart/form-data":
            return dict(parse_qsl(self.body.decode()))
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        fields: dict[str, Any] = {}
        for part in BytesParser(policy=HTTP).parsebytes(head + self.body).iter_parts():
            content: Any = part.get_payload(decode=True)
            name, filename = str(part.get_param("name", header="content-disposition")), part.get_filename()
            fields[name] = Upload(filename, content) if filename else content.decode()
        return fields


@dataclass(frozen=True)
class Response:
    body: bytes | Iterable[bytes] = b""
    """An iterable is sent piece by piece, as it yields."""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Self:
        return cls(
            json.dumps(value).encode(), status, {"Content-Type": "application/json", **(headers or {})}
        )


class StandIn:
    """Serves ``respond`` while open. ``stop`` closes its port, and ``start`` opens the same one again."""

    keeps_alive = False
    """Whether a connection serves more than one request."""

    def __init__(self, tls: SSLContext | None = None) -> None:
        self.port = 0
        self._tls = tls
        self._server: ThreadingHTTPServer | None = None

    @property
    def url(self) -> str:
        return f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}"

    def respond(self, request: Request) -> Response:
        """Raise ConnectionError to hang up without an answer."""
        raise NotImplementedError

    def start(self) -> None:
        self._server = _Server(self)
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, stand_in: StandIn) -> None:
        super().__init__(("127.0.0.1", stand_in.port), _Handler)
        self.stand_in = stand_in


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def _serve(self) -> None:
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        self.close_connection = True
        with suppress(ConnectionError):
            if len(body := self.rfile.read(length)) < length:
                return  # The client was killed while it sent.
            query = dict(parse_qsl(url.query, keep_blank_values=True))
            response = self.server.stand_in.respond(
                Request(self.command, unquote(url.path), query, self.headers, body)
            )
            keeps_alive = self.server.stand_in.keeps_alive and isinstance(response.body, bytes)
            self.protocol_version = "HTTP/1.1" if keeps_alive else "HTTP/1.0"
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            if isinstance(response.body, bytes):
                self.send_header("Content-Length", str(len(response.body)))
            self.end_headers()
            for piece in [response.body] if isinstance(response.body, bytes) else response.body:
                self.wfile.write(piece)
            self.close_connection = not keeps_alive

    def handle(self) -> None:
        with suppress(ConnectionError):  # The client may hang up between two requests.
            super().handle()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *_: Any, **__: Any) -> None:
        pass
