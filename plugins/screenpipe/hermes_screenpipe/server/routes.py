"""Whether what is sent to an address can be read on its way."""

import socket
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

_TAILSCALE = (ip_network("100.64.0.0/10"), ip_network("fd7a:115c:a1e0::/48"))
_SAFE_NAMES = (".localhost", ".ts.net", ".host.docker.internal", ".host.containers.internal")


def is_in_the_clear(url: str) -> bool:
    """False of https, of this machine (where an SSH tunnel begins), and of Tailscale. A LAN is open."""
    parts = urlsplit(url)
    name = (parts.hostname or "").rstrip(".")
    if parts.scheme == "https" or f".{name}".endswith(_SAFE_NAMES):
        return False
    try:
        addresses = [ip_address(name)]
    except ValueError:
        addresses = []
        with suppress(OSError, UnicodeError):
            addresses = [ip_address(found[4][0]) for found in socket.getaddrinfo(name, None)]
    return not addresses or not all(
        address.is_loopback or address.is_unspecified or any(address in net for net in _TAILSCALE)
        for address in addresses
    )
