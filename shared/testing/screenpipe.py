"""A stand-in for Screenpipe's local API on real SQLite FTS5, with the quirks its source documents.

Every piece of a query must match exactly, rows are whole frames in order of time, one search runs at once,
``/health`` needs no key, and keyword search picks its best matches before it looks at the time range.
Speech is stored in chunks of 30 seconds, whose segments share a timestamp and differ by ``start_time``.
"""

import re
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

from .servers import Request, Response, StandIn

BEST_MATCHES = 5000
_CHUNK_SECONDS, _SECONDS_PER_WORD = 30, 0.3
_SERVER_ZONE = timezone(timedelta(hours=5, minutes=30))
_SCHEMA = """
    CREATE TABLE frames (id INTEGER PRIMARY KEY, at REAL, text, app, title, url, focused);
    CREATE INDEX frames_at ON frames (at);
    CREATE VIRTUAL TABLE frames_fts USING fts5(text, app, title, url, content=frames, content_rowid=id);
    CREATE TRIGGER frame_added AFTER INSERT ON frames BEGIN
        INSERT INTO frames_fts (rowid, text, app, title, url)
        VALUES (new.id, new.text, new.app, new.title, new.url);
    END;
    CREATE TABLE speech (id INTEGER PRIMARY KEY, at REAL, text, speaker, chunk, device, begins, ends);
    CREATE INDEX speech_at ON speech (at);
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
    focused: bool = True


class Screenpipe(StandIn):
    keeps_alive = True

    def __init__(self, key: str = "stand-in-key") -> None:
        super().__init__()
        self.key = key
        self.now: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.free_plan = False
        """Silently clamps every search to the last 24 hours."""
        self.has_only_search = False
        """As an old server: no other route but ``/health``, and no ``order``, ``fields`` or cut text."""
        self.exports: list[Row] = []
        """What ``/export`` was asked for."""
        self._meetings: list[Row] = []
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
            self._database.executemany("INSERT INTO frames VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)

    def hear(
        self, at: datetime, text: str, speaker: str | None = None, device: str = "Input", seconds: float = 0
    ) -> None:
        """``device`` is "Input" for the microphone, and "Output" for the other end of a call."""
        number, begins = divmod(at.timestamp(), _CHUNK_SECONDS)
        ends = begins + (seconds or _SECONDS_PER_WORD * len(text.split()))
        chunk = 2 * int(number) + (device == "Output")
        row = (number * _CHUNK_SECONDS, text, speaker, chunk, device, begins, ends)
        with self._database_lock, self._database:
            self._database.execute("INSERT INTO speech VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)

    def meet(
        self, start: datetime, end: datetime | None, app: str = "Zoom", title: str | None = None
    ) -> None:
        """A meeting that Screenpipe has detected. One that is still going on has no end."""
        times = {"meeting_start": start, "meeting_end": end}
        self._meetings.append(
            {"id": len(self._meetings) + 1, "meeting_app": app, "title": title, "attendees": None}
            | {name: at and _spell(at.timestamp(), {}) for name, at in times.items()}
        )

    def forget(self) -> None:
        """Delete the whole history."""
        self._meetings.clear()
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
                unknown = ("order", "fields", "max_content_length") if self.has_only_search else ()
                return self._gated_search({k: v for k, v in request.query.items() if k not in unknown})
            if self.has_only_search:
                return Response(status=404)
            if request.path == "/search/keyword":
                return Response.json(self._keyword_search(request.query))
            if request.path == "/meetings":
                return Response.json(self._list_meetings(request.query))
            if (request.method, request.path) == ("POST", "/export"):
                return self._export(request.json())
            if frame := re.fullmatch(r"/frames/(\d+)/metadata", request.path):
                return self._metadata(int(frame[1]))
        except (KeyError, ValueError) as error:
            return Response.json({"error": f"bad parameter: {error}"}, 400)
        except sqlite3.Error as error:
            return Response.json({"error": str(error)}, 500)
        return Response(status=404)

    def _list_meetings(self, query: Mapping[str, str]) -> list[Row]:
        """By their starts alone, so one that began before the range is left out."""
        page = self._page(query)
        begun = ((_parse(meeting["meeting_start"]), meeting) for meeting in self._meetings)
        latest = sorted(begun, key=lambda pair: -pair[0])
        return [row for at, row in latest if page["start"] <= at <= page["end"]][
            page["offset"] : page["reach"]
        ]

    def _export(self, body: Row) -> Response:
        span = {name: _parse(body[name]) for name in ("start", "end")}
        [(count,)] = self._select("SELECT count(*) FROM frames WHERE at BETWEEN :start AND :end", span)
        if not count:
            return Response.json({"error": f"no frames found in {body['start']} .. {body['end']}"}, 500)
        self.exports.append(body)
        path = f"/home/ada/.screenpipe/exports/export_{self.now():%Y%m%d_%H%M%S}.mp4"
        sizes = {"frame_count": count, "audio_chunk_count": 0, "file_size_bytes": 40_000 * count}
        return Response.json({"output_path": path, "duration_secs": span["end"] - span["start"], **sizes})

    def _metadata(self, frame_id: int) -> Response:
        if not (rows := self._select("SELECT at FROM frames WHERE id = :id", {"id": frame_id})):
            return Response.json({"error": "Frame not found", "frame_id": frame_id}, 404)
        if rows[0][0] < self._page({})["start"]:
            return Response.json({"error": "outside your plan", "code": "history_access_limited"}, 403)
        return Response.json({"frame_id": frame_id, "timestamp": _spell(rows[0][0], {})})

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
        # Each kind is paged by itself, and both together only after they are merged.
        paged = {**query, "offset": "0", "limit": str(page["reach"])} if kind == "all" else query
        found = [self._frames(paged)] if kind != "audio" else []
        if kind != "ocr" and not query.keys() & {"app_name", "window_name", "browser_url"}:
            found.append(self._speech(paged))
        rows = [row for part, _ in found for row in part]
        if kind == "all":
            rows.sort(key=lambda row: row["content"]["timestamp"], reverse=_order(query) == "DESC")
            rows = rows[page["offset"] : page["reach"]]
        shown = (row for row in rows if "screenpipe" not in row["content"].get("app_name", "").lower())
        return {
            "data": [_projected(row, query) for row in shown],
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
        contents = ({**_frame(row, query), "browser_url": row[5], "focused": bool(row[6])} for row in rows)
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
                "start_time": begins,
                "end_time": ends,
                "speaker": speaker and {"id": 1, "name": speaker},
            }
            for _, at, text, speaker, chunk, device, begins, ends in rows
        )
        return [{"type": "Audio", "content": content} for content in contents], total

    def _newest(
        self, table: str, matching: str, query: Mapping[str, str], **values: object
    ) -> tuple[list[Any], int]:
        source = f"FROM {table} WHERE at BETWEEN :start AND :end {matching}"
        values |= self._page(query)
        [(total,)] = self._select(f"SELECT count(*) {source}", values)
        columns = ("at", "id") if table == "frames" else ("at", "chunk", "begins", "id")
        order = ", ".join(f"{column} {_order(query)}" for column in columns)
        return self._select(f"SELECT * {source} ORDER BY {order} LIMIT :limit OFFSET :offset", values), total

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
    text = spelled.isoformat(timespec="microseconds")
    return f"{text[:26]}000{text[26:]}"


def _projected(row: Row, query: Mapping[str, str]) -> Row:
    """``fields`` keeps only the dotted paths that it names, and makes them the keys."""
    if "fields" not in query:
        return row
    flat = {"type": row["type"], **{f"content.{name}": value for name, value in row["content"].items()}}
    return {path: flat[path] for path in query["fields"].split(",") if path in flat}


def _frame(row: Any, query: Mapping[str, str]) -> Row:
    frame_id, at, text, app, title, *_ = row
    if 0 < (most := int(query.get("max_content_length", 0))) < len(text):
        text = f"{text[: most // 2]}...(truncated {len(text) - most} chars)...{text[most // 2 - most :]}"
    return {
        "frame_id": frame_id,
        "timestamp": _spell(at, query),
        "text": text,
        "app_name": app,
        "window_name": title,
    }
