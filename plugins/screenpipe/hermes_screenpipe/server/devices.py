"""Asking several computers side by side, without waiting for one that sleeps."""

import contextvars
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Generic, TypeVar

from .client import Client, Server
from .faults import Fault

T = TypeVar("T")


@dataclass(frozen=True)
class Replies(Generic[T]):
    given: dict[Server, T]
    faults: dict[Server, Fault]

    @property
    def complaints(self) -> list[str]:
        return [named(server, fault) for server, fault in self.faults.items()]

    def require_one(self) -> None:
        if not self.given:
            raise Fault.of_several(next(iter(self.faults.values())).kind, self.complaints)


def named(server: Server, said: object) -> str:
    return f"{server.name}: {said}" if server.name else str(said)


def ask_all(
    servers: Sequence[Server], seconds: float, work: Callable[[Client], T], grace: float
) -> Replies[T]:
    """A sleeping server is asked too, but is waited for only if it gives a sign of life within ``grace``."""

    def ask(server: Server) -> T:
        with Client(server, seconds) as client:
            return work(client)

    began = time.monotonic()
    awake = [server for server in servers if not server.is_asleep]
    pool = ThreadPoolExecutor(len(servers), "screenpipe-device")
    asked = {server: pool.submit(contextvars.copy_context().run, ask, server) for server in servers}
    pool.shutdown(wait=False)
    wait([asked[server] for server in awake])
    wait(asked.values(), max(0, began + grace - time.monotonic()))
    replies = Replies[T]({}, {})
    for server, future in asked.items():
        try:
            if server.is_asleep and not future.done():
                raise Fault("asleep")
            replies.given[server] = future.result()
        except Fault as fault:
            replies.faults[server] = fault
    return replies
