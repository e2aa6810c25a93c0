"""Telegram's rich messages, which are a tree of blocks. A type that we do not know gives its words."""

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
    "url": "link",
    "pre": "pre",
    "heading": "heading",
    "divider": "rule",
    "blockquote": "quote",
    "expandable_blockquote": "quote",
    "pullquote": "quote",
}
_INLINE_PARTS = ("text", "expression", "alternative_text", "button")
_BLOCK_PARTS = ("summary", "blocks", "buttons", "caption", "credit")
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
    if rows := value.get("cells"):
        cells = ([Span("cell", (read(cell, depth + 1),)) for cell in row] for row in rows)
        parts.append(Span("table", tuple(Span("row", tuple(row)) for row in cells)))
    for key in filter(value.__contains__, _BLOCK_PARTS):
        blocks = value[key] if key in ("blocks", "buttons") else [value[key]]
        parts += (Span("paragraph", (read(block, depth + 1),)) for block in blocks)
    if name == "text_mention":
        return Span("link", tuple(parts), f"tg://user?id={value['user']['id']}")
    kind = _KINDS.get(name) if depth < DEEPEST else None
    detail = value.get("size") if kind == "heading" else value.get("url") or value.get("language")
    return Span(kind, tuple(parts), str(detail or "")) if kind else group(*parts)


def _list(items: list[Mapping[str, Any]], depth: int) -> Span:
    def box(item: Mapping[str, Any]) -> str:
        return "x" if item.get("is_checked") else " " if item.get("has_checkbox") else ""

    label = str(items[0].get("label", "")).rstrip(".)")
    first = label if label.isdecimal() else str(items[0].get("value") or "")
    return Span("list", tuple(Span("item", (read(item, depth + 1),), box(item)) for item in items), first)
