"""A stand-in for Screenpipe's local API on real SQLite FTS5, with the quirks its source documents.

Every piece of a query must match exactly, rows are whole frames in order of time, one search runs at once,
``/health`` needs no key, and keyword search picks its best matches before it looks at the time range.
"""

import re
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

from .servers import Request, Response, StandIn

BEST_MATCHES = 5000
_SERVER_ZONE = timezone(timedelta(hours=5, minutes=30))
_SCHEMA = """
    CREATE TABLE frames (id INTEGER PRIMARY KEY, at REAL, text, app, title, url);
    CREATE INDEX frames_at ON frames (at);
    CREATE VIRTUAL TABLE frames_fts USING fts5(text, app, title, url, content=frames, content_rowid=id);
    CREATE TRIGGER frame_added AFTER INSERT ON frames BEGIN
        INSERT INTO frames_fts (rowid, text, app, title, url)
        VALUES (new.id, new.text, new.app, new.title, new.url);
    END;
    CREATE TABLE speech (id INTEGER PRIMARY KEY, at REAL, text, speaker, chunk, device);
    CREATE VIRTUAL TABLE speech_fts USING fts5(text, content=speech, content_rowid=id);
    CREATE TRIGGER speech_added AFTER INSERT ON speech BEGIN
        INSERT INTO speech_fts (rowid, text) VALUES (new.id, new.text);
    END;
"""

Row = dict[str, Any]


class Frame(NamedTuple):
    at: datetime
    text: str
    app: str = "Terminal"
    window: str = ""
    url: str | None = None


class Screenpipe(StandIn):
    def __init__(self, key: str = "stand-in-key") -> None:
        super().__init__()
        self.key = key
        self.now: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.free_plan = False
        """Silently clamps every search to the last 24 hours."""
        self.health: Row = {
            "status": "healthy",
            "frame_status": "ok",
            "audio_status": "ok",
            "version": "0.4.44",
        }
        self.intercept: Callable[[Request], Response | None] = lambda _: None
        """Answers a request in the server's place, when it returns a response."""
        self.requests: list[Request] = []
        self._searching = threading.Lock()
        self._database_lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.executescript(_SCHEMA)

    def show(self, frames: Iterable[Frame]) -> None:
        rows = ((frame.at.timestamp(), *frame[1:]) for frame in frames)
        with self._database_lock, self._database:
            self._database.executemany("INSERT INTO frames VALUES (NULL, ?, ?, ?, ?, ?)", rows)

    def hear(self, at: datetime, text: str, speaker: str | None = None, device: str = "Input") -> None:
        """``device`` is "Input" for the microphone, and "Output" for the other end of a call."""
        row = (at.timestamp(), text, speaker, int(at.timestamp() // 30), device)
        with self._database_lock, self._database:
            self._database.execute("INSERT INTO speech VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def forget(self) -> None:
        """Delete the whole history."""
        with self._database_lock, self._database:
            for table in ("frames", "speech"):
                self._database.execute(f"DELETE FROM {table}")
                self._database.execute(f"INSERT INTO {table}_fts ({table}_fts) VALUES ('delete-all')")

    def respond(self, request: Request) -> Response:
        self.requests.append(request)
        if response := self.intercept(request):
            return response
        if request.path == "/health":
            [(latest,)] = self._select("SELECT max(at) FROM frames", {})
            return Response.json({"last_frame_timestamp": latest and _spell(latest, {}), **self.health})
        if self.key and request.headers.get("Authorization") != f"Bearer {self.key}":
            return Response.json({"error": "unauthorized"}, 403)
        try:
            if request.path == "/search":
                return self._gated_search(request.query)
            if request.path == "/search/keyword":
                return Response.json(self._keyword_search(request.query))
        except (KeyError, ValueError) as error:
            return Response.json({"error": f"bad parameter: {error}"}, 400)
        except sqlite3.Error as error:
            return Response.json({"error": str(error)}, 500)
        return Response(status=404)

    def _gated_search(self, query: Mapping[str, str]) -> Response:
        if not self._searching.acquire(blocking=False):
            return Response.json({"error": "busy", "retry_after_ms": 1000}, 503, {"Retry-After": "1"})
        try:
            return Response.json(self._search(query))
        finally:
            self._searching.release()

    def _search(self, query: Mapping[str, str]) -> Row:
        kind, page = query.get("content_type", "all"), self._page(query)
        if kind not in ("all", "ocr", "audio"):
            raise ValueError(kind)
        found = [self._frames(query)] if kind != "audio" else []
        if kind != "ocr" and not query.keys() & {"app_name", "window_name", "browser_url"}:
            found.append(self._speech(query))
        rows = sorted(
            (row for part, _ in found for row in part),
            key=lambda row: row["content"]["timestamp"],
            reverse=_order(query) == "DESC",
        )[page["offset"] : page["reach"]]
        return {
            "data": [row for row in rows if "screenpipe" not in row["content"].get("app_name", "").lower()],
            "pagination": {
                "limit": page["limit"],
                "offset": page["offset"],
                "total": sum(total for _, total in found),
            },
        }

    def _frames(self, query: Mapping[str, str]) -> tuple[list[Row], int]:
        filters = {"app": "app_name", "title": "window_name", "url": "browser_url"}
        parts = [f"{column}:{_quoted(query[name])}" for column, name in filters.items() if name in query]
        match = " ".join([_quoted(query.get("q", "")), *parts]).strip()
        matching = "AND +id IN (SELECT rowid FROM frames_fts(:match))" if match else ""
        rows, total = self._newest("frames", matching, query, match=match)
        contents = ({**_frame(row, query), "browser_url": row[5], "tags": []} for row in rows)
        return [{"type": "OCR", "content": content} for content in contents], total

    def _speech(self, query: Mapping[str, str]) -> tuple[list[Row], int]:
        best = f"SELECT rowid FROM speech_fts(:match) ORDER BY rank LIMIT {BEST_MATCHES}"
        matching = f"AND chunk IN (SELECT chunk FROM speech WHERE id IN ({best}))" if query.get("q") else ""
        if "speaker_name" in query:
            matching += " AND speaker LIKE '%' || :speaker || '%'"
        rows, total = self._newest(
            "speech", matching, query, match=_quoted(query.get("q", "")), speaker=query.get("speaker_name")
        )
        contents = (
            {
                "chunk_id": chunk,
                "transcription": text,
                "timestamp": _spell(at, query),
                "device_name": "Microphone" if device == "Input" else "Speakers",
                "device_type": device,
                "speaker": speaker and {"id": 1, "name": speaker},
            }
            for _, at, text, speaker, chunk, device in rows
        )
        return [{"type": "Audio", "content": content} for content in contents], total

    def _newest(
        self, table: str, matching: str, query: Mapping[str, str], **values: object
    ) -> tuple[list[Any], int]:
        source = f"FROM {table} WHERE at BETWEEN :start AND :end {matching}"
        values |= self._page(query)
        [(total,)] = self._select(f"SELECT count(*) {source}", values)
        return self._select(f"SELECT * {source} ORDER BY at {_order(query)} LIMIT :reach", values), total

    def _keyword_search(self, query: Mapping[str, str]) -> list[Row]:
        words = query["query"]
        if query.get("fuzzy_match") == "true":
            pieces = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words).split()
            match = " OR ".join(f"{_quoted(piece)}*" for piece in pieces)
        else:
            match = _quoted(words)
        rows = self._select(
            f"""SELECT * FROM frames WHERE at BETWEEN :start AND :end
                AND +id IN (SELECT rowid FROM frames_fts(:match) ORDER BY rank LIMIT {BEST_MATCHES})
                ORDER BY at {_order(query)} LIMIT :limit OFFSET :offset""",
            {"match": match, **self._page(query)},
        )
        return [{**_frame(row, query), "url": row[5] or "", "text_positions": []} for row in rows]

    def _page(self, query: Mapping[str, str]) -> Row:
        start = _parse(query.get("start_time", "1970-01-01T00:00:00Z"))
        if self.free_plan:
            start = max(start, (self.now() - timedelta(hours=24)).timestamp())
        limit, offset = int(query.get("limit", 20)), int(query.get("offset", 0))
        end = _parse(query.get("end_time", "9999-01-01T00:00:00Z"))
        return {"start": start, "end": end, "limit": limit, "offset": offset, "reach": offset + limit}

    def _select(self, statement: str, values: Mapping[str, object]) -> list[Any]:
        with self._database_lock:
            return self._database.execute(statement, values).fetchall()


def _quoted(words: str) -> str:
    return " ".join(f'"{piece}"' for piece in re.sub(r'["\\]', "", words).split())


def _order(query: Mapping[str, str]) -> str:
    return {"ascending": "ASC", "descending": "DESC"}[query.get("order", "descending")]


def _parse(time: str) -> float:
    moment = datetime.fromisoformat(time)
    if not moment.tzinfo:
        raise ValueError(f"{time} has no offset")
    return moment.timestamp()


def _spell(at: float, query: Mapping[str, str]) -> str:
    spelled = datetime.fromtimestamp(at, UTC if query.get("timezone") == "utc" else _SERVER_ZONE)
    return re.sub(r"\.\d{6}", r"\g<0>000", spelled.isoformat(timespec="microseconds"))


def _frame(row: Any, query: Mapping[str, str]) -> Row:
    frame_id, at, text, app, title, _ = row
    return {
        "frame_id": frame_id,
        "timestamp": _spell(at, query),
        "text": text,
        "app_name": app,
        "window_name": title,
    }
