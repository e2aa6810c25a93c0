"""Stops, and notes down, every connection or name look-up that would leave this machine.

It uses the standard library alone, because it also runs inside each Hermes that a test starts.
"""

import ipaddress
import socket
import sys
from collections.abc import Callable
from typing import Any

_ADDRESSED = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_NAMED = frozenset({"socket.getaddrinfo", "socket.gethostbyname"})


def is_local(host: object) -> bool:
    name = host.decode() if isinstance(host, bytes) else str(host or "localhost")
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name in ("localhost", socket.gethostname())


def install(note: Callable[[str], object]) -> None:
    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _NAMED:
            host = args[0]
        elif event in _ADDRESSED and isinstance(args[1], tuple):
            host = args[1][0]
        else:
            return
        if not is_local(host):
            note(f"{event} {host}")
            raise ConnectionRefusedError(f"tests stay on loopback, and {host} is not on it")

    sys.addaudithook(audit)
