"""Making one write happen exactly once, however often it is tried."""

import time
import uuid
from dataclasses import dataclass, replace

from .client import Api
from .errors import BilincError, Refused, refusal
from .outbox import Outbox, Write
from .records import PINNED, Json, Memory, text_of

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
        # The service may ignore ifAbsent, so a repeat looks again at what is there.
        if verb == "commit" and write.request and (receipt := _overtaken(write, api)):
            return receipt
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
    if verb == "commit" and write.origin == "request":
        _undo_any_overwrite(write, api)
    return Receipt(was_masked=bool(reply.get("warnings")))


def _overtaken(write: Write, api: Api) -> Receipt | None:
    """None if the commit can be repeated, a receipt if it landed and was changed since, or else a refusal."""
    if write.origin == "capture" or not (stored := api.find(write.key)) or _is_done(write, stored):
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
    if _is_done(write, stored):
        return None
    if not stored:
        if write.action != "create" and write.origin != "mirror":
            raise refusal("memory_not_found")
        return commit
    # The mirror's files are the truth, whatever Bilinc holds, and a pin suits any text.
    if write.origin != "mirror" and write.action not in ("pin", "unpin"):
        _check_unchanged(write, stored)
    body: Json = {"key": stored.key, "reason": write.reason}
    if stored.version:
        body["expectedVersion"] = stored.version
    if write.action == "forget":
        return "forget", body
    if (importance := importance_after(write, stored)) is not None:
        body["importance"] = importance  # Left out, it would jump to 1.
    value = write.value if write.action == "change" else stored.fields["value"]
    return "revise", body | {"value": value, "strategy": "recency"}


def importance_after(write: Write, stored: Memory | None) -> float | None:
    kept = write.options.get("importance", stored and stored.importance)
    return {"pin": PINNED, "unpin": 1.0}.get(write.action, kept)


def _is_done(write: Write, stored: Memory | None) -> bool:
    if write.action == "forget":
        return stored is None
    if write.action in ("pin", "unpin"):
        return stored is not None and stored.is_pinned == (write.action == "pin")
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
