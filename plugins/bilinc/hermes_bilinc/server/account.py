"""Where Bilinc is, and the key to it."""

import ipaddress
import re
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urlsplit

from .._shared.settings.parsers import SettingsError

KEY_VARIABLE = "BILINC_API_KEY"
URL_VARIABLE = "BILINC_BASE_URL"
HOSTED_URL = "https://bilinc.space"
API_PATH = "/api/cloud"


@dataclass(frozen=True)
class Account:
    url: str
    key: str = field(repr=False)


def api_key(typed: str) -> str:
    key = re.sub(rf"(?i)^(bearer\s+|{KEY_VARIABLE}\s*=\s*)", "", typed.strip()).strip("\"'")
    if not key:
        raise SettingsError(f"{KEY_VARIABLE} is not set. Run `hermes memory setup bilinc`.")
    if not re.fullmatch(r"[!-~]+", key):
        raise SettingsError(f"{KEY_VARIABLE} holds a space or a character that no key has. Paste it again.")
    return key


@lru_cache(maxsize=8)
def base_url(typed: str) -> str:
    """The server's address, without the API's path. Only a blank one means the hosted service."""
    address = typed.strip() or HOSTED_URL
    try:
        url = urlsplit(address)
        is_safe = url.scheme == "https" or (url.scheme == "http" and _is_loopback(url.hostname or ""))
        is_plain = url.hostname and url.port != 0 and not re.search(r"[\s@?#]", address)
    except ValueError:
        is_safe = is_plain = False
    if not (is_safe and is_plain):
        # The address is not quoted, because it may hold a password.
        raise SettingsError(
            f"{URL_VARIABLE} must be an https:// address (or http:// for localhost), "
            "with no user name, query or fragment."
        )
    return f"{url.scheme}://{url.netloc.lower()}{url.path.rstrip('/').removesuffix(API_PATH)}"


def _is_loopback(host: str) -> bool:
    return host == "localhost" or ipaddress.ip_address(host).is_loopback
