"""A stand-in for Bilinc's hosted API: one project, with versions, history, credits and faults."""

import hashlib
import json
import math
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeAlias

from .servers import Request, Response, StandIn

Json: TypeAlias = dict[str, Any]
Fault: TypeAlias = Callable[[Callable[[], Response]], Response]
"""Is handed the honest answer as a function, and so decides whether the call takes effect."""

WRITES = ("commit", "revise", "forget")
BILLED = ("recall", *WRITES)
_LONGEST = {"key": 512, "query": 4096, "reason": 512, "source": 256, "sessionId": 256, "expectedVersion": 128}
_CHOICES = {
    "memoryType": ("semantic", "episodic", "procedural", "working", "spatial"),
    "profile": ("fast", "balanced"),
    "strategy": ("entrenchment", "recency", "verification", "importance"),
    "values": ("full", "preview", "none"),
}
_REQUIRED = {
    "commit": ("key", "value"),
    "revise": ("key", "value"),
    "forget": ("key", "reason"),
    "recall": ("query",),
    "history": ("key",),
    "list": (),
    "status": (),
}
_VENDOR_SECRET = re.compile(r"bil_live_\w{8}|ghp_\w{20}|AKIA[A-Z\d]{16}")


class Refusal(Exception):
    def __init__(self, status: int, code: str, **details: object) -> None:
        body = {"error": code, "message": code.replace("_", " "), "requestId": "req", "details": details}
        self.response = Response.json({**body, "retryable": status in (429, 503)}, status)


def refuse(status: int, code: str, **details: object) -> Fault:
    return lambda _: Refusal(status, code, **details).response


def lose_reply(answer: Callable[[], Response]) -> Response:
    """The call takes effect, and the connection drops."""
    answer()
    raise ConnectionError


def maintenance(_: Callable[[], Response]) -> Response:
    return Response(b"<h1>Back soon</h1>", 503, {"Retry-After": "120"})


def stall(until: threading.Event) -> Fault:
    """The call takes effect, and its answer waits."""

    def fault(answer: Callable[[], Response]) -> Response:
        response = answer()
        until.wait(120)
        return response

    return fault


@dataclass(frozen=True)
class Received:
    name: str
    body: Json
    headers: dict[str, str]


@dataclass
class Entry:
    value: Any
    memory_type: str = "semantic"
    importance: float = 1.0
    source: str = "bilinc_cloud"
    created_at: float = field(default_factory=time.time)
    updated_at: float = field(default_factory=time.time)
    expires_at: float = float("inf")

    @property
    def version(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:24]


class Bilinc(StandIn):
    def __init__(self, key: str = "stand-in-key") -> None:
        super().__init__()
        self.key = key
        self.credits = 2000
        self.entries: dict[str, Entry] = {}
        self.changes: dict[str, list[Json]] = {}
        self.receipts: dict[str, tuple[Json, Json]] = {}
        """Clear it to let the idempotency keys expire."""
        self.received: list[Received] = []
        self.masked_word = ""
        """A word that the server takes for a generic secret, and masks with a warning."""
        self.largest_page = 1_000_000
        self.honours_if_absent = True
        """Neither of the makers' clients sends ``ifAbsent``, so the service may not know it."""
        self.rank: Callable[[str], list[str]] = self._by_shared_words
        """The keys that match a query, best first. A deployment may search by meaning too."""
        self._faults: list[tuple[tuple[str, ...], str, list[Fault] | Fault]] = []
        self._lock = threading.RLock()

    def fail(self, fault: Fault, *names: str, holding: str = "", times: int | None = None) -> None:
        """Spoil the calls so named (or all) whose body holds some text, so many times or until ``heal``."""
        self._faults.append((names, holding, fault if times is None else [fault] * times))

    def heal(self) -> None:
        self._faults = []

    def put(self, key: str, value: object, **fields: Any) -> None:
        """Store a memory as another client would."""
        with self._lock:
            self._store(key, Entry(value, **fields), None)

    def values(self, key_holding: str = "") -> list[Any]:
        with self._lock:
            return [entry.value for key, entry in self.entries.items() if key_holding in key]

    def key_of(self, value: object) -> str:
        with self._lock:
            [key] = (key for key, entry in self.entries.items() if entry.value == value)
            return key

    def calls(self, *names: str) -> list[Received]:
        return [call for call in self.received if call.name in names]

    @property
    def everything_received(self) -> str:
        return json.dumps([call.body for call in self.received], ensure_ascii=False)

    def respond(self, request: Request) -> Response:
        if (request.method, request.path) == ("GET", "/api/cloud/health"):
            return Response.json({"status": "ok"})
        name = request.path.rpartition("/")[2]
        route = ("GET", "/api/cloud/status") if name == "status" else ("POST", f"/api/cloud/memory/{name}")
        if name not in _REQUIRED or (request.method, request.path) != route:
            return Response(b"Not found", 404)
        headers = {header.lower(): value for header, value in request.headers.items()}
        call = Received(name, request.json() if request.body else {}, headers)
        with self._lock:
            self.received.append(call)
            fault = self._fault_for(call)
        return fault(lambda: self._answer(call)) if fault else self._answer(call)

    def _fault_for(self, call: Received) -> Fault | None:
        for names, holding, faults in self._faults:
            if faults and (not names or call.name in names) and holding in json.dumps(call.body):
                return faults.pop() if isinstance(faults, list) else faults
        return None

    def _answer(self, call: Received) -> Response:
        try:
            with self._lock:
                reply = self._run(call)
        except Refusal as refusal:
            return refusal.response
        meta = {"requestId": f"req-{len(self.received)}", "apiVersion": "2026-07-30", "projectId": "project"}
        return Response.json({**reply, "_meta": meta}, 201 if call.name == "commit" else 200)

    def _run(self, call: Received) -> Json:
        if call.headers.get("authorization") != f"Bearer {self.key}":
            raise Refusal(401, "invalid_api_key" if "authorization" in call.headers else "missing_api_key")
        _validate(call)
        ticket = call.headers.get("idempotency-key") if call.name in WRITES else None
        if ticket in self.receipts:
            payload, receipt = self.receipts[ticket]
            if payload != call.body:
                raise Refusal(409, "idempotency_conflict")
            return receipt
        if call.name in BILLED and self.credits < 1:
            raise Refusal(402, "payment_required")
        reply: Json = getattr(self, f"_{call.name}")(call.body)
        self.credits -= call.name in BILLED
        if ticket:
            self.receipts[ticket] = (call.body, reply)
        return reply

    def _status(self, _: Json) -> Json:
        return {
            "workspace": {"projectId": "project"},
            "plan": {"key": "free"},
            "capabilities": dict.fromkeys(_REQUIRED, True),
            "recallProfiles": _CHOICES["profile"],
            "limits": {},
            "credits": {"monthlyRemainingCredits": self.credits, "availableTotalCredits": self.credits},
        }

    def _commit(self, body: Json) -> Json:
        key, old = body["key"], self.entries.get(body["key"])
        if old and body.get("ifAbsent") and self.honours_if_absent:
            raise Refusal(409, "memory_exists")
        if old and body.get("importance", 1) < old.importance:
            raise Refusal(409, "commit_rejected")
        entry = Entry(body["value"], body.get("memoryType", "semantic"), body.get("importance", 1.0))
        entry.source = body.get("source", entry.source)
        entry.expires_at = time.time() + body.get("ttl", float("inf"))
        return {"operation": "commit", "affected_keys": [key], **self._store(key, entry, None)}

    def _revise(self, body: Json) -> Json:
        old, importance = self._current(body), body.get("importance", 1.0)
        if importance < old.importance and body.get("strategy") != "recency":
            return {"success": False, "key": body["key"]}
        entry = Entry(body["value"], old.memory_type, importance, old.source, old.created_at)
        entry.expires_at = old.expires_at
        return {"key": body["key"], **self._store(body["key"], entry, body.get("reason"))}

    def _forget(self, body: Json) -> Json:
        key = body["key"]
        reply: Json = {"success": True, "key": key, "removed": key in self.entries}
        if reply["removed"] or not (body.get("purge") and key in self.changes):
            source = self._current(body).source
            del self.entries[key]
            self.changes[key].append(_change("forget", body["reason"], source))
        for change in self.changes[key]:
            change.pop("before", None)
            change.pop("after", None)
        return reply | ({"purged": {"auditEntries": len(self.changes[key])}} if body.get("purge") else {})

    def _by_shared_words(self, query: str) -> list[str]:
        wanted = _words(query)
        matches = [
            (shared, entry.updated_at, key)
            for key, entry in self.entries.items()
            if (shared := len(wanted & _words(f"{key} {_spelled(entry.value)}")))
        ]
        return [key for *_, key in sorted(matches, reverse=True)]

    @property
    def _state(self) -> str:
        return f"{hash(tuple((key, e.updated_at, id(e.value)) for key, e in self.entries.items())):x}"

    def _recall(self, body: Json) -> Json:
        types, now = body.get("memoryTypes", _CHOICES["memoryType"]), time.time()
        ranked = ((key, self.entries[key]) for key in self.rank(body["query"]))
        keys = [key for key, entry in ranked if entry.expires_at > now and entry.memory_type in types]
        results = []
        for rank, key in enumerate(keys[: body.get("limit", 10)]):
            entry = self.entries[key]
            fields = {name: value for name, value in vars(entry).items() if name != "expires_at"}
            score = 1 / (61 + rank)  # Like the real one, it tells the rank and nothing of the match.
            results.append({"key": key, **fields, "entry_version": entry.version, "score": score})
        return {"results": results, "state_version": self._state}

    def _history(self, body: Json) -> Json:
        changes, limit = self.changes.get(body["key"], [])[::-1], body.get("limit", 20)
        page = {"entries": changes[:limit], "truncated": len(changes) > limit}
        return self._fitting({"key": body["key"], "exists": body["key"] in self.entries, **page})

    def _list(self, body: Json) -> Json:
        """Like the service's, it goes on listing what has expired, and does not say so."""
        after, before = (
            datetime.fromisoformat(body[name]).timestamp() if name in body else default
            for name, default in (("updatedAfter", -math.inf), ("updatedBefore", math.inf))
        )
        keys = sorted(
            key
            for key, entry in self.entries.items()
            if key.startswith(body.get("prefix", "")) and after < round(entry.updated_at, 6) < before
        )
        rest, limit = [key for key in keys if key > body.get("cursor", "")], body.get("limit", 50)
        entries = [_listed(key, self.entries[key], body.get("values", "preview")) for key in rest[:limit]]
        cursor = rest[limit - 1] if len(rest) > limit else None
        page = {"entries": entries, "nextCursor": cursor, "total": len(keys), "order": "key"}
        return self._fitting(page | {"stateVersion": self._state})

    def _fitting(self, page: Json) -> Json:
        if len(page["entries"]) > 1 and len(json.dumps(page)) > self.largest_page:
            raise Refusal(400, "invalid_request", reason="response_too_large")
        return page

    def _current(self, body: Json) -> Entry:
        if not (entry := self.entries.get(body["key"])):
            raise Refusal(404, "memory_not_found")
        if body.get("expectedVersion", entry.version) != entry.version:
            raise Refusal(409, "version_conflict")
        return entry

    def _store(self, key: str, entry: Entry, reason: str | None) -> Json:
        reply: Json = {"success": True}
        if self.masked_word and self.masked_word in str(entry.value):
            entry.value = entry.value.replace(self.masked_word, "[REDACTED]")
            reply["warnings"] = [{"code": "secret_redacted", "rule": "generic", "field": "value"}]
        old = self.entries.get(key)
        change = _change("update" if old else "create", reason, entry.source) | {"after": entry.value}
        self.changes.setdefault(key, []).append(change | ({"before": old.value} if old else {}))
        self.entries[key] = entry
        return reply | {"entryVersion": entry.version}


def _validate(call: Received) -> None:
    body = call.body
    faults = [
        *(name for name in _REQUIRED[call.name] if body.get(name) in (None, "")),
        *(name for name, most in _LONGEST.items() if len(body.get(name, "").encode("utf-16-le")) > 2 * most),
        *(name for name, choices in _CHOICES.items() if body.get(name, choices[0]) not in choices),
        *(name for name, most in (("limit", 100), ("importance", 1)) if not 0 <= body.get(name, 1) <= most),
        *(["reason"] if body.get("reason", "").startswith("dream:") else []),
    ]
    if faults:
        raise Refusal(400, "invalid_request", field=faults[0])
    if call.name in WRITES and _VENDOR_SECRET.search(json.dumps(body)):
        raise Refusal(422, "secret_detected")


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@lru_cache(maxsize=50_000)
def _words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.casefold()))


def _iso(epoch: float) -> str:
    return datetime.fromtimestamp(epoch, UTC).isoformat().replace("+00:00", "Z")


def _change(op: str, reason: str | None, source: str) -> Json:
    return {"op": op, "at": _iso(time.time()), "reason": reason, "source": source}


def _listed(key: str, entry: Entry, values: str) -> Json:
    shown = {"full": {"value": entry.value}, "preview": {"value": str(entry.value)[:200]}, "none": {}}
    return {
        "key": key,
        "memoryType": entry.memory_type,
        "importance": entry.importance,
        "source": entry.source,
        "createdAt": _iso(entry.created_at),
        "updatedAt": _iso(entry.updated_at),
        "entryVersion": entry.version,
        **shown[values],
    }
