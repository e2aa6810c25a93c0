"""Formatted text, whichever platform it came from."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

Style: TypeAlias = Literal["bold", "italic", "underline", "strike", "spoiler", "code", "link"]
Block: TypeAlias = Literal[
    "paragraph", "heading", "quote", "pre", "list", "item", "table", "row", "cell", "rule"
]

STYLES: tuple[Style, ...] = ("spoiler", "link", "bold", "italic", "underline", "strike", "code")
"""From the outermost to the innermost."""
DEEPEST = 24
"""Readers drop formatting that is nested deeper, and keep its words."""

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_LINE_ENDS = re.compile(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]")
# Any other scheme could open a local file, run a script or command an app.
_SAFE_ADDRESS = re.compile(r"(?:https?|ftp)://|(?:mailto|tel|geo|matrix):|tg://user\?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Span:
    kind: Style | Block | Literal["group"]
    children: "tuple[Node, ...]" = ()
    value: str = ""
    """A link's address, code's language, a heading's level, a list's first number, or a task's x or space."""


Node: TypeAlias = Span | str
"""A string is plain text, in which a line end is a line end."""
Reader: TypeAlias = Callable[[str], Node]


def group(*children: Node) -> Span:
    return Span("group", children)


def clean(text: str) -> str:
    """Valid Unicode, with plain line ends and no control characters."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _CONTROLS.sub("\ufffd", _LINE_ENDS.sub("\n", text))


def is_safe(address: str) -> bool:
    return bool(_SAFE_ADDRESS.match(address))


def spans_in(node: Node) -> Iterator[Span]:
    if isinstance(node, Span):
        yield node
        for child in node.children:
            yield from spans_in(child)


def characters(node: Node) -> str:
    """The text exactly, with nothing between its blocks."""
    return node if isinstance(node, str) else "".join(map(characters, node.children))


def plain(node: Node) -> str:
    """The words without their formatting. Each block starts a line."""
    return re.sub(r"\n*\0[\0\n]*", "\n", _marked(node)).strip("\n")


def _marked(node: Node) -> str:
    if isinstance(node, str):
        return node.replace("\0", "\ufffd")
    words = "".join(map(_marked, node.children))
    if node.kind == "cell":
        return f"{words}\t"
    return words if node.kind in (*STYLES, "group") else f"\0{words}\0"


def only_for(source: str, read: Callable[[], Node]) -> Reader:
    """A reader of formatting that lies beside a text. It must not bring back words since taken out of it."""
    return lambda text: read() if text == source else text
