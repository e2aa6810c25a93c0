"""Formatting given as ranges over a text, counted in UTF-16 units, as on Telegram and Signal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from .model import STYLES, Block, Node, Span, Style, group

_TELEGRAM: dict[str, Style | Block] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strike",
    "spoiler": "spoiler",
    "code": "code",
    "pre": "pre",
    "blockquote": "quote",
    "expandable_blockquote": "quote",
    "text_link": "link",
    "text_mention": "link",
}
_SIGNAL: dict[str, Style] = {
    "BOLD": "bold",
    "ITALIC": "italic",
    "STRIKETHROUGH": "strike",
    "SPOILER": "spoiler",
    "MONOSPACE": "code",
}
_NESTING: tuple[Style | Block, ...] = ("quote", "pre", *STYLES)


class Range(NamedTuple):
    start: int
    length: int
    kind: Style | Block | None
    """None for a range that ``value`` takes the place of."""
    value: str = ""


class _Segment(NamedTuple):
    text: str
    ranges: dict[Style | Block | None, Range]


@dataclass(frozen=True)
class Ranges:
    """A reader. The ranges may overlap in any way, and hold only for the text that they came with."""

    source: str
    ranges: tuple[Range, ...]

    def __call__(self, text: str) -> Node:
        return (
            group(*_nested(list(self._segments()), _NESTING)) if text == self.source and self.ranges else text
        )

    @property
    def meaning(self) -> list[str]:
        """What an edit can change of a message's sense without changing its text."""
        return [repr(tuple(each)) for each in self.ranges if each.kind in ("strike", "spoiler", "link")]

    def _segments(self) -> Iterator[_Segment]:
        units = self.source.encode("utf-16-le", "surrogatepass")

        def cut(unit: int) -> int:
            byte = min(max(2 * unit, 0), len(units))
            is_inside_pair = 0 < byte < len(units) and 0xDC <= units[byte + 1] <= 0xDF
            return byte + 2 * is_inside_pair

        placed = [(cut(each.start), cut(each.start + each.length), each) for each in self.ranges]
        cuts = sorted({0, len(units), *(byte for start, end, _ in placed for byte in (start, end))})
        for start, end in pairwise(cuts):
            over = {each.kind: each for first, last, each in placed if first <= start < last}
            text = units[start:end].decode("utf-16-le", "surrogatepass")
            if stand_in := over.get(None):
                text = stand_in.value if cut(stand_in.start) == start else ""
            yield _Segment(text, over)


def _nested(segments: list[_Segment], kinds: Sequence[Style | Block]) -> Iterator[Node]:
    if not kinds:
        yield "".join(segment.text for segment in segments)
        return
    for over, same in groupby(segments, lambda segment: segment.ranges.get(kinds[0])):
        inner = tuple(_nested(list(same), kinds[1:]))
        yield from [Span(kinds[0], inner, over.value)] if over else inner


def length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def telegram(text: str, entities: Iterable[Mapping[str, Any]]) -> Ranges:
    def value(entity: Mapping[str, Any]) -> str:
        if user := entity.get("user"):
            return f"tg://user?id={user['id']}"
        return str(entity.get("url") or entity.get("language") or "")

    known = (entity for entity in entities if entity["type"] in _TELEGRAM)
    return Ranges(
        text,
        tuple(
            _as_block(text, Range(e["offset"], e["length"], _TELEGRAM[e["type"]], value(e))) for e in known
        ),
    )


def signal(
    text: str, styles: Iterable[Mapping[str, Any]] | None, mentions: Iterable[Mapping[str, Any]] | None = None
) -> Ranges:
    """A mention stands in the text as one placeholder character."""
    styled = (
        Range(s["start"], s["length"], _SIGNAL[s["style"]]) for s in styles or () if s["style"] in _SIGNAL
    )
    named = (
        Range(m["start"], m["length"], None, f"@{m.get('name') or m.get('number') or m.get('uuid')}")
        for m in mentions or ()
    )
    return Ranges(text, (*(_as_block(text, each) for each in styled), *named))


def _as_block(text: str, over: Range) -> Range:
    """Code of several lines keeps its indentation only as a block."""
    if over.kind != "code":
        return over
    code = text.encode("utf-16-le", "surrogatepass")[2 * over.start : 2 * (over.start + over.length)]
    return over._replace(kind="pre") if "\n" in code.decode("utf-16-le", "replace").strip() else over
