"""Screenpipe's JSON, read into captures and meetings. What is not Screenpipe's raises a built-in error."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from .._shared.text.folding import UNSPACED
from .captures import AUDIO, Capture, Meeting

_LONGEST_TEXT = 50_000
_SPACED_RUN = re.compile(f"(?<![{UNSPACED}])[{UNSPACED}]++(?: [{UNSPACED}]++)+")
_IDEOGRAPHS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff ]+")


@dataclass(frozen=True)
class Batch:
    captures: list[Capture]
    next_offset: int | None
    total: int = 0
    """Screenpipe's count, which includes the frames of its own windows, though it never gives those."""


def mapping(reply: Any) -> Mapping[str, Any]:
    if not isinstance(reply, dict):
        raise TypeError
    return reply


def found(reply: Any, limit: int, offset: int) -> Batch:
    rows = _rows(reply["data"])
    captures = [_capture(_content(row)) for row in rows[:limit] if row["type"] in ("OCR", "UI", "Audio")]
    # Screenpipe drops rows after it has paged, so a short page, or an empty one, need not be the last.
    reached = offset + (len(rows[:limit]) or limit)
    total = reply.get("pagination", {}).get("total", 0)
    return Batch(captures, reached if reached < total or len(rows) >= limit else None, total)


def by_keyword(reply: Any, limit: int, offset: int) -> Batch:
    rows = _rows(reply)[:limit]
    return Batch(list(map(_capture, rows)), offset + limit if len(rows) > limit // 2 else None)


def meetings(reply: Any, now: datetime) -> list[Meeting]:
    listed = (
        Meeting(
            _moment(row["meeting_start"]),
            _moment(row["meeting_end"]) if row.get("meeting_end") else now,
            _text(row.get("meeting_app")),
            _text(row.get("title")),
            is_open=not row.get("meeting_end"),
        )
        for row in _rows(reply)
    )
    return sorted(listed, key=lambda meeting: meeting.start)


def exported(reply: Any) -> tuple[str, int]:
    return _text(reply["output_path"]), int(reply["file_size_bytes"])


def _rows(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _content(row: Mapping[str, Any]) -> Any:
    """A row of chosen fields is flat, and has no text."""
    return row.get("content") or {"text": "", **{path.removeprefix("content."): row[path] for path in row}}


def _moment(text: str) -> datetime:
    at = datetime.fromisoformat(text)
    return (at if at.tzinfo else at.replace(tzinfo=UTC)).astimezone(UTC)


def _capture(row: Mapping[str, Any]) -> Capture:
    if "transcription" in row:
        return _utterance(row)
    frame_id = row.get("frame_id", row.get("id"))
    text = _text(row["text"])
    return Capture(
        _moment(row["timestamp"]),
        text if text.isascii() else _SPACED_RUN.sub(_closed_up, text),
        app=_text(row.get("app_name")) or "screen",
        window=_text(row.get("window_name")),
        url=_text(row.get("browser_url") or row.get("url")),
        frame_id=None if frame_id is None else int(frame_id),
        is_focused=row.get("focused") is not False,
    )


def _utterance(row: Mapping[str, Any]) -> Capture:
    # The segments of a chunk share its timestamp. Without times of their own, their numbers keep the order.
    begins, ends = (timedelta(seconds=round(row.get(name) or 0, 3)) for name in ("start_time", "end_time"))
    return Capture(
        _moment(row["timestamp"]) + begins + timedelta(microseconds=row.get("offset_index") or 0),
        _text(row["transcription"]),
        AUDIO,
        speaker=_text((row.get("speaker") or {}).get("name") or row.get("speaker_label")),
        is_playback=str(row.get("device_type")).lower() == "output",
        length=max(ends - begins, timedelta()),
        chunk=None if row.get("chunk_id") is None else int(row["chunk_id"]),
    )


def _closed_up(run: re.Match[str]) -> str:
    """OCR puts spaces between the letters of scripts that have none. Korean and Thai have a few."""
    pieces = run[0].split()
    mean = sum(map(len, pieces)) / len(pieces)
    is_broken = mean <= 2 if _IDEOGRAPHS.fullmatch(run[0]) else mean < 1.7
    return "".join(pieces) if is_broken else run[0]


def _text(value: object) -> str:
    if not isinstance(value, str | None):
        raise TypeError
    text = value or ""
    # The last word is dropped with the rest, since it may be the start of a secret.
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT].rpartition(" ")[0]
