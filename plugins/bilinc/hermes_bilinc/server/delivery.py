"""Making one write happen exactly once, however often it is tried."""

import time
import uuid
from dataclasses import dataclass, replace

from .client import Api
from .errors import Refused, refusal
from .outbox import Outbox, Write
from .records import Json, Memory, text_of

_CONFLICTS = ("memory_exists", "memory_not_found", "version_conflict")


@dataclass(frozen=True)
class Receipt:
    was_needed: bool = True
    """False when Bilinc already held what the write says."""
    was_masked: bool = False
    """Whether Bilinc replaced something that it took for a secret."""


def deliver(write: Write, api: Api, outbox: Outbox) -> Receipt | None:
    """Send a write, or raise why not. None means that it was queued afresh, in the same place."""
    if not (request := write.request):
        if not (request := _request(write, api)):
            return Receipt(was_needed=False)
        outbox.replace(write, replace(write, request=request))
    verb, body = request
    try:
        reply = api.write(verb, body, write.id)
    except Refused as error:
        if error.code not in _CONFLICTS:
            raise
        # An earlier try may have landed, and the server's receipt for it have expired.
        if _is_done(write, api.find(body["key"])):
            return Receipt()
        if write.origin != "mirror":
            raise
        outbox.replace(write, replace(write, id=str(uuid.uuid4()), request=None))
        return None
    return Receipt(was_masked=bool(reply.get("warnings")))


def _request(write: Write, api: Api) -> tuple[str, Json] | None:
    """The call that the write needs, given what Bilinc holds now."""
    commit = "commit", {"key": write.key, "value": write.value, "ifAbsent": True, **write.options}
    if write.origin == "capture":
        ttl = round(write.options["ttl"] - (time.time() - write.queued_at))
        return ("commit", commit[1] | {"ttl": ttl}) if ttl > 0 else None
    stored = next(filter(None, map(api.find, write.keys)), None)
    if _is_done(write, stored):
        return None
    if not stored:
        if write.action == "change" and write.origin != "mirror":
            raise refusal("memory_not_found")
        return commit
    if write.origin != "mirror":  # The mirror's files are the truth, whatever Bilinc holds.
        _check_unchanged(write, stored)
    body: Json = {"key": stored.key, "reason": write.reason}
    if stored.version:
        body["expectedVersion"] = stored.version
    if write.action == "forget":
        return "forget", body
    if stored.importance is not None:
        body["importance"] = stored.importance  # Left out, it would jump to 1.
    return "revise", body | {"value": write.value, "strategy": "recency"}


def _is_done(write: Write, stored: Memory | None) -> bool:
    if write.action == "forget":
        return stored is None
    return stored is not None and stored.text == text_of(write.value)


def _check_unchanged(write: Write, stored: Memory) -> None:
    if write.action == "create":
        raise refusal("memory_exists")
    if write.seen is not None:
        has_changed = stored.text != write.seen
    else:
        has_changed = stored.updated is not None and stored.updated.timestamp() > write.queued_at
    if has_changed:
        raise refusal("version_conflict")
