"""One paragraph of Markdown, from runs of styled text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from . import escapes
from .model import STYLES, Style

_MARKS = {"bold": "**", "italic": "*", "strike": "~~"}
_TAGS = {"bold": "b", "italic": "i", "strike": "s", "underline": "u", "spoiler": "span"}
_SPOILER = ' class="spoiler" style="background:currentColor"'
_ADDRESS = re.compile(r"\bhttps?://(?:(?!%%|\[\[|\$\$)[^\s<>`|\\])*(?:(?![%\[$])[\w/=\]#&+-])")
_SPECIAL_IN_ADDRESS = re.compile(r"[\[\]$*_~]|==|&#?\w+;")
# Templater reads the file as it is, and Dataview runs code that starts with an equals sign.
_RUNS_AS_CODE = re.compile(r"<%|<!-- event:|\A\s*\$?=")
_INDENT = str.maketrans({" ": "&nbsp;", "\t": "&emsp;"})
_LIKE_A_FIELD = re.compile(r"[a-z_]+:")


class Run(NamedTuple):
    text: str
    styles: dict[Style, str]
    """Each with its value."""


class _Piece(NamedTuple):
    text: str
    is_markup: bool = False
    always_escaped: str = ""


def would_run(code: str) -> bool:
    return bool(_RUNS_AS_CODE.search(code))


def paragraph(lines: Sequence[Sequence[Run]], line_end: str, always_escaped: str = "") -> str:
    """No style reaches over a line's end, so each line can be read alone."""
    pieces = []
    for line in lines:
        pieces += [*_styled(_merged(line), STYLES, always_escaped, " ", " "), _Piece("\n", is_markup=True)]
    # Code and addresses are not read for markup, so they count as mere punctuation.
    seen = "".join(re.sub(r"[^\n*~`\[\]<@]", ".", p.text) if p.is_markup else p.text for p in pieces)
    active, start, written = escapes.active_in(seen), 0, []
    for text, is_markup, always in pieces:
        if is_markup or not (active or always):
            written.append(text)
        else:
            written += (
                escapes.escaped(c) if n in active or c in always else c for n, c in enumerate(text, start)
            )
        start += len(text)
    return line_end.join(map(_with_indent, "".join(written).split("\n")[:-1]))


def _with_indent(line: str) -> str:
    words = line.lstrip()
    indent = line[: len(line) - len(words)].translate(_INDENT)
    return re.sub(r"\s", lambda space: f"&#{ord(space[0])};", indent) + words.rstrip()


def _merged(line: Sequence[Run]) -> list[Run]:
    """Markdown's delimiters must touch their words, so the spaces at a style's ends lose that style."""
    joined = [
        Run("".join(r.text for r in same), styles) for styles, same in groupby(line, lambda r: r.styles)
    ]
    runs = []
    for index, (text, styles) in enumerate(joined):
        words = text if "code" in styles and text.strip() else text.strip()
        lead, _, trail = text.partition(words) if words else (text, "", "")
        before, after = (joined[n].styles if 0 <= n < len(joined) else {} for n in (index - 1, index + 1))
        inside = dict(styles.items() & before.items() & (styles if words else after).items())
        runs += [Run(lead, inside), Run(words, styles), Run(trail, dict(styles.items() & after.items()))]
    return [run for run in runs if run.text]


def _styled(
    runs: list[Run], styles: Sequence[Style], always: str, before: str, after: str
) -> Iterator[_Piece]:
    """``before`` and ``after`` are the characters around the runs."""
    styles = [style for style in styles if any(style in run.styles for run in runs)]
    if not styles:
        yield from _words("".join(run.text for run in runs), always)
        return
    style, *inner = styles
    groups = [(value, list(same)) for value, same in groupby(runs, lambda run: run.styles.get(style))]
    for index, (value, same) in enumerate(groups):
        left = _edge(groups[index - 1][1][-1], styles, -1) if index else before
        right = _edge(groups[index + 1][1][0], styles, 0) if index + 1 < len(groups) else after
        words = "".join(run.text for run in same)
        if value is None:
            yield from _styled(same, inner, always, left, right)
        elif style == "code":
            yield from _code(words, always)
        else:
            is_bare = not any(name in run.styles for run in same for name in inner)
            opening, closing = _around(style, value, words, left, right, is_bare=is_bare)
            yield _Piece(opening, is_markup=True)
            yield from _styled(same, inner, always + "[]" * (style == "link"), "<", ">")
            yield _Piece(closing, is_markup=True)


def _edge(run: Run, styles: Sequence[Style], side: int) -> str:
    return "<" if any(style in run.styles for style in styles) else run.text[side]


def _around(style: Style, value: str, words: str, left: str, right: str, *, is_bare: bool) -> tuple[str, str]:
    if style == "link":
        return "[", f"]({_destination(value)})"

    def holds(outside: str, inside: str) -> bool:
        is_apart = outside == " " or outside in ".,:;?\"'()"
        return not inside.isspace() and inside not in "*~" and (is_apart or (inside + outside).isalnum())

    mark = _MARKS.get(style)
    is_sure = holds(left, words[0]) and holds(right, words[-1]) and (is_bare or left == right == " ")
    # Where parsers differ on a delimiter, they agree on a tag.
    if mark and is_sure and not _LIKE_A_FIELD.fullmatch(words):
        return mark, mark
    return f"<{_TAGS[style]}{_SPOILER * (style == 'spoiler')}>", f"</{_TAGS[style]}>"


def _destination(address: str) -> str:
    encoded = quote(address, safe="%/:?#[]@!$&'+,;=*", errors="replace")
    return re.sub(r"%(?![0-9A-Fa-f]{2})|\[(?=\[)|\$(?=\$)|(?<=&)#|;(?<=\w;)", lambda m: quote(m[0]), encoded)


def _words(text: str, always: str) -> Iterator[_Piece]:
    """An address cannot hold escapes, so one that might need them is written in angle brackets."""
    start = 0
    for address in () if "[" in always else _ADDRESS.finditer(text):
        if _SPECIAL_IN_ADDRESS.search(address[0]):
            yield _Piece(text[start : address.start()], always_escaped=always)
            yield _Piece(f"<{address[0]}>", is_markup=True)
            start = address.end()
    yield _Piece(text[start:], always_escaped=always)


def _code(code: str, always: str) -> Iterator[_Piece]:
    if would_run(code) or "``" in code or set(always) & set(code):
        yield from (_Piece("<samp>", True), _Piece(code, always_escaped=always), _Piece("</samp>", True))
        return
    ticks = "``" if "`" in code else "`"
    padding = " " if "`" in code or code[0] == code[-1] == " " else ""
    yield _Piece(f"{ticks}{padding}{code}{padding}{ticks}", is_markup=True)
