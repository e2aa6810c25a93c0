"""Making one write happen exactly once, however often it is tried."""

import time
import uuid
from dataclasses import replace

from ..memories.errors import BilincError, Refused, refusal
from ..memories.records import Json
from ..memories.writes import Receipt, Write
from .client import Api
from .outbox import Outbox

_CONFLICTS = ("memory_exists", "memory_not_found", "version_conflict")


def deliver(write: Write, api: Api, outbox: Outbox) -> Receipt | None:
    """Send a write, or raise why not. None means that it was queued afresh, in the same place."""
    if not (request := write.request):
        if not (request := _request(write, api)):
            return Receipt(was_needed=False)
        outbox.replace(write, replace(write, request=request))
    verb, body = request
    try:
        # The service may ignore ifAbsent, so a repeat looks again at what is there.
        if verb == "commit" and write.request and (receipt := _overtaken(write, api)):
            return receipt
        reply = api.write(verb, body, write.id)
    except Refused as error:
        if error.code.startswith("purge_"):  # Forgetting is the next best.
            outbox.replace(write, replace(write, id=str(uuid.uuid4()), request=None, options={}))
            return None
        if error.code not in _CONFLICTS:
            raise
        # An earlier try may have landed, and the server's receipt for it have expired.
        if write.is_done(api.find(body["key"])):
            return Receipt()
        if write.origin != "mirror":
            raise
        outbox.replace(write, replace(write, id=str(uuid.uuid4()), request=None))
        return None
    if verb == "commit" and write.origin == "request":
        _undo_any_overwrite(write, api)
    return Receipt(was_masked=bool(reply.get("warnings")))


def _overtaken(write: Write, api: Api) -> Receipt | None:
    """None if the commit can be repeated, a receipt if it landed and was changed since, or else a refusal."""
    if write.origin == "capture" or not (stored := api.find(write.key)) or write.is_done(stored):
        return None
    if "redacted" in stored.text.lower():
        return Receipt(was_masked=True)
    if write.origin == "mirror" or write.value not in [c.after for c in api.history(write.key).changes]:
        raise refusal("memory_exists")
    return Receipt()


def _undo_any_overwrite(write: Write, api: Api) -> None:
    """Put back what another client stored in the moment between the look and the commit."""
    try:
        [latest] = api.history(write.key, 1).changes
    except (BilincError, ValueError):
        return
    if latest.after == write.value and latest.before not in (None, write.value):
        body = {"key": write.key, "value": latest.before, "strategy": "recency"}
        api.write("revise", body | {"reason": "Put back after an overwrite"}, f"{write.id}-undo")
        raise refusal("memory_exists")


def _request(write: Write, api: Api) -> tuple[str, Json] | None:
    """The call that the write needs, given what Bilinc holds now."""
    commit = "commit", {"key": write.key, "value": write.value, "ifAbsent": True, **write.options}
    if write.origin == "capture":
        ttl = round(write.options["ttl"] - (time.time() - write.queued_at))
        return ("commit", commit[1] | {"ttl": ttl}) if ttl > 0 else None
    stored = next(filter(None, map(api.find, write.keys)), None)
    if write.is_done(stored):
        return None
    write.check(stored)
    if not stored:
        return commit
    body: Json = {"key": stored.key, "reason": write.reason}
    if stored.version:
        body["expectedVersion"] = stored.version
    if write.action == "forget":
        return "forget", body | write.options
    if (importance := write.importance_after(stored)) is not None:
        body["importance"] = importance  # Left out, it would jump to 1.
    return "revise", body | {"value": write.value_after(stored), "strategy": "recency"}
