"""Reading HTML, such as a Matrix message's formatted body. A tag that we do not know gives its words."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from .model import DEEPEST, STYLES, Block, Node, Reader, Span, Style, characters, group, only_for

_KINDS: dict[str, Style | Block] = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **dict.fromkeys(("code", "samp", "tt", "kbd"), "code"),
    **dict.fromkeys(("p", "div", "details", "summary", "caption", "dt", "dd"), "paragraph"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("ul", "ol"), "list"),
    **dict.fromkeys(("td", "th"), "cell"),
    "a": "link",
    "blockquote": "quote",
    "pre": "pre",
    "li": "item",
    "table": "table",
    "tr": "row",
}
# mx-reply holds a copy of the message that is answered.
_UNSEEN = ("mx-reply", "script", "style", "head", "title")
_LINE_END = re.compile(r"(?<![ \t])[ \t]*+(?:\r?\n[ \t]*)+")
_TASK = re.compile(r"\[([ xX])\] ")


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str | None]
    children: list[Node] = field(default_factory=list)

    @property
    def is_at_line_start(self) -> bool:
        if not self.children:
            return _KINDS.get(self.tag, "bold") not in STYLES or not self.tag
        last = self.children[-1]
        return last == "\n" if isinstance(last, str) else last.kind not in (*STYLES, "group")

    def nodes(self) -> list[Node]:
        kind, children = _KINDS.get(self.tag), self.children
        if self.tag in _UNSEEN:
            return []
        if "data-mx-spoiler" in self.attributes or self.attributes.get("class") == "spoiler":
            kind = "spoiler"
        if kind == "pre":
            language = next((child.value for child in children if isinstance(child, Span)), "")
            return [Span("pre", (characters(group(*children)).removesuffix("\n"),), language)]
        if kind == "item":
            return [_item(children)]
        return [Span(kind, tuple(children), self._value())] if kind else children

    def _value(self) -> str:
        if self.tag == "ol":
            start = self.attributes.get("start") or ""
            return start if re.fullmatch(r"[0-9]{1,8}", start) else "1"
        if self.tag == "code":
            return (self.attributes.get("class") or "").removeprefix("language-")
        return self.tag[1] if _KINDS.get(self.tag) == "heading" else self.attributes.get("href") or ""


def _item(children: list[Node]) -> Span:
    if children and isinstance(children[0], Span) and children[0].kind == "paragraph":
        children = [*children[0].children, Span("paragraph"), *children[1:]]
    if children and isinstance(children[0], str) and (task := _TASK.match(children[0])):
        return Span("item", (children[0][task.end() :], *children[1:]), task[1].lower())
    return Span("item", tuple(children))


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == self.open[-1].tag and tag in ("li", "p", "td", "th", "tr"):
            self.handle_endtag(tag)
        children = self.open[-1].children
        if tag == "br":
            children.append("\n")
        elif tag == "hr":
            children.append(Span("rule"))
        elif tag == "img":
            # A note must load nothing, so a picture becomes a link to it.
            source = attributes.get("src") or ""
            label = attributes.get("alt") or attributes.get("title") or "image"
            children.append(
                label if source.startswith(("mxc:", "cid:", "data:")) else Span("link", (label,), source)
            )
        elif len(self.open) < DEEPEST or (tag in _UNSEEN and len(self.open) == DEEPEST):
            self.open.append(_Element(tag, attributes))

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self.open):
            while self.close_innermost() != tag:
                pass

    def close_innermost(self) -> str:
        element = self.open.pop()
        self.open[-1].children += element.nodes()
        return element.tag

    def handle_data(self, data: str) -> None:
        element = self.open[-1]
        if not any(each.tag == "pre" for each in self.open):
            data = _LINE_END.sub(" ", data)
            if element.is_at_line_start or element.tag in ("table", "thead", "tbody", "tr"):
                data = data.lstrip(" ")
        if data:
            element.children.append(data)


def read(html: str) -> Node:
    parser = _Parser()
    parser.feed(
        html.replace("<![", "&lt;![")
    )  # Python's parser raises on a marked section that it does not know.
    parser.close()
    while len(parser.open) > 1:
        parser.close_innermost()
    return group(*parser.open[0].children)


def reader(text: str, html: str) -> Reader:
    """For a message that comes both as ``text`` and as ``html``."""

    def formatted() -> Node:
        node = read(html)
        return node if characters(node).strip() else text

    return only_for(text, formatted)
