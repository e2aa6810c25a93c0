"""Rich text as Markdown that shows it and does nothing else. All of a note's Markdown is written here."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from . import inline
from .inline import Run
from .model import STYLES, Node, Span, Style, characters, clean, is_safe

HARD_BREAK = "  \n"

# Obsidian's plugins run blocks by their language, so only these keep theirs.
_LANGUAGES = re.compile(
    r"bash|sh|shell|zsh|console|powershell|c|cpp|c\+\+|csharp|css|diff|dockerfile|go|haskell|html|ini|java"
    r"|javascript|js|json|kotlin|lua|makefile|perl|php|python|py|r|ruby|rust|scala|sql|swift|text|toml|ts"
    r"|typescript|xml|yaml|yml"
)
_LIKE_A_SECTION = re.compile(r"^(?:\ufeff|<!--|###|---|\*\*|```|!?\[|\()", re.MULTILINE)
_FENCE = re.compile(r" ?(`{3,})([^`]*)")
_ORDINARY = re.compile(r"[^\W\d_][^\W_]*(?:[ ,.?!'’-]+[^\W_]+)*[.?!]*")
_SECTION_LEVEL = 3
_DEEPEST_INDENT = 6

_Styles = dict[Style, str]


def write(node: Node, line_end: str = HARD_BREAK) -> str:
    if isinstance(node, str) and _ORDINARY.fullmatch(node):
        return node
    return "\n\n".join(_blocks([node], {}, line_end, 0))


def line(node: Node, always_escaped: str = "") -> str:
    """All of it on one line, without blocks."""
    return _line([node], {}, always_escaped)


def left_open(note: str) -> str:
    """What would close the code block in which a note ends, if it ends in one."""
    fence, lines = "", note.splitlines()
    for found in filter(None, map(_FENCE.fullmatch, lines if "```" in note else ())):
        if not fence:
            fence = found[1]
        elif found[1].startswith(fence) and not found[2].strip():
            fence = ""
    if fence:
        return f"{fence}\n"
    return "</pre>\n" if lines and lines[-1].startswith("<pre") and "</pre>" not in lines[-1] else ""


def _flattened(nodes: Sequence[Node], styles: _Styles) -> Iterator[Run | tuple[Span, _Styles]]:
    """The runs of text and the blocks among them, each with the styles that lie over it."""
    for node in nodes:
        if isinstance(node, str):
            yield Run(clean(node), styles)
        elif node.kind == "group":
            yield from _flattened(node.children, styles)
        elif node.kind == "link" and not is_safe(node.value):
            address = f" ({node.value})" if node.value and node.value != characters(node) else ""
            yield from _flattened([*node.children, address], styles)
        elif node.kind in STYLES:
            yield from _flattened(node.children, {**styles, node.kind: node.value * (node.kind == "link")})
        else:
            yield node, styles


def _blocks(nodes: Sequence[Node], styles: _Styles, line_end: str, depth: int) -> Iterator[str]:
    runs: list[Run] = []
    for part in _flattened(nodes, styles):
        if isinstance(part, Run):
            runs.append(part)
        else:
            yield from _paragraphs(runs, line_end)
            yield from filter(None, [_block(*part, line_end, depth)])
            runs = []
    yield from _paragraphs(runs, line_end)


def _paragraphs(runs: list[Run], line_end: str) -> Iterator[str]:
    lines: list[list[Run]] = [[]]
    for text, styles in runs:
        first, *others = text.split("\n")
        lines[-1].append(Run(first, styles))
        lines += ([Run(other, styles)] for other in others)
    for has_words, same in groupby(lines, lambda each: any(run.text.strip() for run in each)):
        if has_words:
            yield inline.paragraph([[run for run in each if run.text] for each in same], line_end)


def _block(block: Span, styles: _Styles, line_end: str, depth: int) -> str:
    match block.kind:
        case "pre":
            return _code(clean(characters(block)), block.value.lower())
        case "rule":
            return "___"  # Three dashes end a section.
        case "heading":
            words = _line(block.children, styles, "#")
            return words and f"{'#' * min(6, _SECTION_LEVEL + max(1, int(block.value or 1) - 1))} {words}"
        case "table":
            return _table(block, styles)
        case "list" if depth < _DEEPEST_INDENT:
            return "\n".join(_items(block, styles, line_end, depth + 1))
        case "quote" if depth < _DEEPEST_INDENT:
            quoted = "\n\n".join(_blocks(block.children, styles, line_end, depth + 1))
            return quoted and _indented(quoted, "> ", "> ")
    return "\n\n".join(_blocks(block.children, styles, line_end, depth))


def _indented(text: str, first: str, others: str) -> str:
    lines = enumerate(text.split("\n"))
    return "\n".join(
        (others if n else first) + each if each else (others if n else first).rstrip() for n, each in lines
    )


def _items(block: Span, styles: _Styles, line_end: str, depth: int) -> Iterator[str]:
    items = [child for child in block.children if characters(child).strip()]
    for number, item in enumerate(items, int(block.value or 0)):
        marker = f"{number}. " if block.value else "- "
        box = f"[{item.value}] " if isinstance(item, Span) and item.kind == "item" and item.value else ""
        content = item.children if isinstance(item, Span) and item.kind == "item" else [item]
        text = ""
        for part in _blocks(content, styles, line_end, depth):
            is_sublist = part.startswith(("- ", "1. ")) and "\n" not in text
            text += part if not text else f"\n{part}" if is_sublist else f"\n\n{part}"
        yield _indented(text, marker + box, " " * len(marker))


def _code(code: str, language: str) -> str:
    if not code.strip():
        return ""
    if inline.would_run(code):
        tag = "samp" if code.lstrip().startswith(("=", "$=")) else "code"
        exact = re.sub(r"[\n%$`\[]", lambda m: f"&#{ord(m[0])};", html.escape(code, quote=False))
        return f"<pre><{tag}>{exact}</{tag}></pre>"
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    fenced = f"{fence}{language if _LANGUAGES.fullmatch(language) else ''}\n{code}\n{fence}"
    # A parser takes a fence's indentation off its lines, and to a script they no longer look like ours.
    return _indented(fenced, " ", " ") if _LIKE_A_SECTION.search(code) else fenced


def _table(table: Span, styles: _Styles) -> str:
    rows = [
        [_line([cell], styles, "|") for cell in (row.children if isinstance(row, Span) else [row])]
        for row in table.children
        if characters(row).strip()
    ]
    if not rows:
        return ""
    width = max(map(len, rows))
    head = rows[0] + [""] * (width - len(rows[0]))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * width, *rows[1:]))


def _line(nodes: Sequence[Node], styles: _Styles, always_escaped: str) -> str:
    runs = [Run(run.text.replace("\n", " "), run.styles) for run in _runs(nodes, styles) if run.text]
    while runs and not runs[0].text.strip():
        del runs[0]
    return inline.paragraph([runs], "", always_escaped)


def _runs(nodes: Sequence[Node], styles: _Styles) -> Iterator[Run]:
    for part in _flattened(nodes, styles):
        if isinstance(part, Run):
            yield part
        else:
            yield from (Run(" ", {}), *_runs(part[0].children, part[1]), Run(" ", {}))
