"""Telegram's rich messages, as the Bot API and Desktop give them. An unknown type gives its words."""

from collections.abc import Mapping
from typing import Any

from .model import DEEPEST, Block, Node, Span, Style, group

_KINDS: dict[str, Style | Block] = {
    "bold": "bold",
    "marked": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strike",
    "spoiler": "spoiler",
    "code": "code",
    "mathematical_expression": "code",
    "math": "code",
    "url": "link",
    "text_link": "link",
    "quote": "quote",
    "pre": "pre",
    "heading": "heading",
    "divider": "rule",
    "blockquote": "quote",
    "expandable_blockquote": "quote",
    "pullquote": "quote",
}
_INLINE_PARTS = ("text", "expression", "source", "formula", "alternative_text", "button")
_BLOCK_PARTS = (
    "title",
    "summary",
    "author",
    "description",
    "block",
    "blocks",
    "buttons",
    "articles",
    "caption",
    "credit",
)
_MEDIA = ("photo", "video", "animation", "audio", "voice_note", "document", "map")


def read(value: Any, depth: int = 0) -> Node:
    if isinstance(value, list):
        return group(*(read(each, depth) for each in value))
    if not isinstance(value, Mapping):
        return value if isinstance(value, str) else ""
    name = str(value.get("type"))
    parts = [read(value[key], depth + 1) for key in _INLINE_PARTS if key in value]
    if name in _MEDIA:
        parts.append(f"({name.replace('_', ' ')})")
    if items := value.get("items"):
        parts.append(_list(items, depth))
    if rows := value.get("cells") or [row["cells"] for row in value.get("rows", ())]:
        cells = ([Span("cell", (read(cell, depth + 1),)) for cell in row] for row in rows)
        parts.append(Span("table", tuple(Span("row", tuple(row)) for row in cells)))
    for key in filter(value.__contains__, _BLOCK_PARTS):
        blocks = value[key] if isinstance(value[key], list) and key.endswith("s") else [value[key]]
        parts += (Span("paragraph", (read(block, depth + 1),)) for block in blocks)
    if name == "text_mention":
        return Span("link", tuple(parts), f"tg://user?id={value['user']['id']}")
    kind = _KINDS.get(name) if depth < DEEPEST else None
    detail = next(
        filter(None, map(value.get, ("size", "level") if kind == "heading" else ("url", "href", "language"))),
        "",
    )
    return Span(kind, tuple(parts), str(detail)) if kind else group(*parts)


def _list(items: list[Mapping[str, Any]], depth: int) -> Span:
    def box(item: Mapping[str, Any]) -> str:
        if item.get("is_checked") or item.get("task_state") == "checked":
            return "x"
        return " " if item.get("has_checkbox") or item.get("task_state") == "unchecked" else ""

    label = str(items[0].get("label") or items[0].get("num", "")).rstrip(".)")
    first = label if label.isdecimal() else str(items[0].get("value") or "")
    return Span("list", tuple(Span("item", (read(item, depth + 1),), box(item)) for item in items), first)
