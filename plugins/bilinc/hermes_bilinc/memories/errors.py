"""The ways in which a store fails, sorted by what should happen next.

No message quotes the server, whose words might quote a memory, so all of them are fit for a log.
"""

import re

from .records import Json


class BilincError(Exception):
    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Unavailable(BilincError):
    """No usable answer came. A write may or may not have happened, and is worth repeating."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Choked(Unavailable):
    """The server failed in a way that may concern this request alone."""


class Barred(BilincError):
    """The key or the plan allows no billed call until someone mends it."""


class Refused(BilincError):
    """This request will never succeed, though others may."""


class FileError(OSError):
    """One of the plugin's files cannot be used. A precious one is left as it is."""


class Moved(FileError):
    def __init__(self) -> None:
        super().__init__("the memories have just moved to another store. Try again in the next turn")


_REFUSALS = {
    "memory_exists": "a memory with this key already exists",
    "memory_not_found": "there is no memory with this key",
    "version_conflict": "the memory has changed since it was read",
    "secret_detected": "Bilinc found a credential in it",
    "purge_disabled": "purging is turned off for this Bilinc project",
}


def refusal(code: str) -> Refused:
    return Refused(_REFUSALS.get(code, f"Bilinc refused it ({code})"), code)


def error_of(status: int, body: Json, retry_after: str) -> BilincError:
    """The meaning of an answer that is not a success."""
    code = str(body.get("error") or "")
    code = code if re.fullmatch(r"\w{1,60}", code) else ""
    details = body["details"] if isinstance(body.get("details"), dict) else {}
    if status == 401:
        return Barred("Bilinc rejected the API key. Run `hermes memory setup bilinc`")
    if status == 402:
        return Barred("the Bilinc plan has no credits left")
    if code == "entitlement_inactive":
        return Barred("the Bilinc plan is not active")
    if 300 <= status < 400:
        return Unavailable("Bilinc answered with a redirect, which is never followed. Check BILINC_BASE_URL")
    if details.get("reason") == "response_too_large":
        return refusal("response_too_large")
    answered = f"Bilinc answered HTTP {status}" + (f" ({code})" if code else "")
    if status == 500 or details.get("inFlight"):
        return Choked(answered)
    is_final = status < 500 or code in ("capability_unavailable", "purge_unsupported")
    if status == 413 or (code and is_final and status not in (408, 429)):
        return refusal(code or "too_large")
    # An error without Bilinc's code comes from a proxy or a wrong address, and is no verdict on the request.
    return Unavailable(answered, int(retry_after) if re.fullmatch(r"[0-9]{1,9}", retry_after) else 0)
