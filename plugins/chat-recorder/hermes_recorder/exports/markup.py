"""Rich text as HTML. People's words are escaped here, and nothing else in a page is left unescaped."""

import re

from markupsafe import Markup, escape

from ..text.model import Node, Span, clean, is_safe

_TAGS = {
    "bold": "b",
    "italic": "i",
    "underline": "u",
    "strike": "s",
    "code": "code",
    "paragraph": "p",
    "heading": "h3",
    "quote": "blockquote",
    "pre": "pre",
    "item": "li",
    "table": "table",
    "row": "tr",
    "cell": "td",
}
# Without www, only endings that are not also those of files or ordinary words.
_ENDINGS = "com|org|net|edu|gov|info|io|eu|uk|de|fr|es|it|nl|ch|at|pt|br|ru|se|dk|fi|cz|tr|jp|kr|cn|ca|au"
_ADDRESS = re.compile(
    r"(\bhttps?://[^\s<>]*[\w/=#]|(?<![\w.@/+-])(?:[\w.+-]{1,64}@[a-z\d.-]{1,200}\.[a-z]{2,20}\b"
    rf"|(?:[Ww]ww\.[a-z\d.-]{{1,200}}\.[a-z]{{2,20}}|(?:[A-Za-z\d-]{{1,63}}\.){{1,4}}"
    rf"(?:{_ENDINGS}|[a-z]{{2,3}}(?=/\w)))"
    r"\b(?![.@-]\w)(?:/[^\s<>]*[\w/=#])?))"
)
_LINK = Markup('<a href="{}" rel="noreferrer">{}</a>')
_BOXES = {"x": "☑ ", " ": "☐ "}


def html(node: Node, *, finds_links: bool = True) -> Markup:
    if isinstance(node, str):
        parts = _ADDRESS.split(clean(node)) if finds_links else [clean(node)]
        return Markup().join(
            _LINK.format(_target_of(part), part) if n % 2 else escape(part) for n, part in enumerate(parts)
        )
    finds_links = finds_links and node.kind not in ("link", "code", "pre")
    return _element(node, Markup().join(html(child, finds_links=finds_links) for child in node.children))


def _target_of(address: str) -> str:
    if "://" in address.partition(".")[0]:
        return address
    return f"mailto:{address}" if "@" in address.partition("/")[0] else f"https://{address}"


def _element(span: Span, inner: Markup) -> Markup:
    match span.kind:
        case "link":
            return _LINK.format(span.value, inner) if is_safe(span.value) else inner
        case "spoiler":
            return Markup('<span class="spoiler" tabindex="0" title="Spoiler">{}</span>').format(inner)
        case "rule":
            return Markup("<hr>")
        case "list":
            return Markup('<ol start="{0}">{1}</ol>' if span.value else "<ul>{1}</ul>").format(
                span.value, inner
            )
        case "item" if span.value:
            return Markup('<li class="task">{}{}</li>').format(_BOXES[span.value], inner)
    return Markup("<{0}>{1}</{0}>").format(_TAGS[span.kind], inner) if span.kind in _TAGS else inner
