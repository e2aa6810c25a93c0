"""Calling ``heartbeat_url``, so that a service elsewhere notices when this machine stops."""

import hashlib
from base64 import b64encode
from contextlib import closing
from typing import Literal
from urllib.request import getproxies, proxy_bypass

import httpx
from pydantic import BaseModel

from ..model.pages import has_passed
from ..storage.profile import Profile
from ..storage.progress import ProgressFile

GAP = 300
_PATIENCE = 20


class Calls(BaseModel):
    format: Literal[1] = 1
    address: str = ""
    """A hash, since whoever knows the address can say that the machine runs."""
    tried_at: float | None = None
    succeeded_at: float | None = None
    failure: str = ""


def _file(profile: Profile) -> ProgressFile[Calls]:
    return ProgressFile(profile.folder / "heartbeat.json", Calls)


def calls(profile: Profile) -> Calls:
    """Those to the address that is set now."""
    address = hashlib.sha256(profile.settings.heartbeat_url.encode()).hexdigest()
    known = _file(profile).read()
    return known if known.address == address else Calls(address=address)


def beat(profile: Profile) -> None:
    before, now = calls(profile), profile.clock()
    if not has_passed(GAP, before.tried_at, now):
        return
    failure = _call(profile.settings.heartbeat_url)
    with _file(profile).changing() as after:
        after.address, after.tried_at, after.failure = before.address, now, failure
        after.succeeded_at = before.succeeded_at if failure else now


def _call(address: str) -> str:
    """Why it did not count, or nothing. A bare transport follows no redirect, and logs no address."""
    try:
        url, headers = httpx.URL(address), {"User-Agent": "heartbeat"}
        if url.userinfo:
            headers["Authorization"] = (
                f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}"
            )
        timeouts = {"timeout": httpx.Timeout(_PATIENCE).as_dict()}
        request = httpx.Request("GET", url, headers=headers, extensions=timeouts)
        proxy = None if proxy_bypass(url.host) else getproxies().get(url.scheme)
        with (
            httpx.HTTPTransport(proxy=proxy) as transport,
            closing(transport.handle_request(request)) as answer,
        ):
            beginning = next(answer.iter_raw(100), b"")
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        return f"it could not be reached ({type(error).__name__})"
    if 300 <= answer.status_code < 400:
        return "it redirects, and only the final address is called"
    if not answer.is_success:
        return f"it answered {answer.status_code} {httpx.codes.get_reason_phrase(answer.status_code)}"
    # Healthchecks answers 200 even for a check that it does not know.
    for fault in ("not found", "rate limited"):
        if beginning.startswith(f"OK ({fault})".encode()):
            return f"it answered “{fault}”"
    return ""
